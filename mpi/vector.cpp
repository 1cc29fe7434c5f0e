// Distributed vectors.
#include <cstddef>
#include <vector>

#include "core/base/array.hpp"
#include "core/base/instantiate.hpp"
#include "core/base/message.hpp"
#include "core/kernels/sums.hpp"
#include "mpi/entries.hpp"
#include "rowan/error.hpp"
#include "rowan/io.hpp"

namespace rowan::mpi {

using namespace detail;
using namespace detail::distributed;

namespace {

template <class V>
Dense<V> summed(const Executor& exec, IndexRange rows, Size cols, const Entries<V>& own) {
  if (cols < 0) throw ArgumentError(message("from_triplets: ", cols, " columns are negative"));
  std::vector<V> values(
      static_cast<std::size_t>(checked_product("from_triplets", rows.count, cols)));
  for (const Triplet<V>& entry : own) {
    values.data()[(entry.row - rows.first) * cols + entry.col] += entry.value;
  }
  return Dense<V>::from_host(exec, rows.count, cols, values);
}

}  // namespace

template <class V>
Vector<const V>::Vector(const Partition& partition, const Dense<const V>& local)
    : partition_(partition), local_(local) {
  const Shares& shares = shares_of(partition);
  shares.ranks().together([&] {
    if (local.rows() != shares.own().count) {
      throw DimensionError(message("Vector: it is given ", local.rows(),
                                   " rows, where the partition has ", shares.own().count));
    }
    shares.check_columns("Vector", local.cols());
  });
}

template <class V>
Vector<V> Vector<V>::filled(const Executor& exec, const Partition& partition, Size cols, V value) {
  return shares_of(partition).ranks().together([&] {
    return Vector(partition, Dense<V>::filled(exec, partition.local().count, cols, value));
  });
}

template <class V>
Vector<V> Vector<V>::from_triplets(const Executor& exec, const Partition& partition, Size cols,
                                   std::span<const Triplet<V>> entries) {
  const Shares& shares = shares_of(partition);
  return shares.ranks().together([&] {
    check_entries(entries, shares.rows(), cols);
    shares.check_columns("from_triplets", cols);
    return Vector(partition, summed(exec, shares.own(), cols, to_owners(shares, entries)));
  });
}

template <class V>
V dot(const Vector<const V>& x, const Vector<const V>& y) {
  const Shares& shares = shares_of(y.partition());
  return shares.ranks().together([&] {
    shares.check_same("dot", "x", shares_of(x.partition()));
    const auto own = cast<Wide<Plain<V>>>(plain(rowan::dot(x.local(), y.local())));
    return from_plain<V>(shares.ranks().total(own));
  });
}

template <class V>
Real<V> norm(const Vector<const V>& x) {
  Communicator& ranks = shares_of(x.partition()).ranks();
  return ranks.together([&] {
    return static_cast<Real<V>>(ranks.total(Squares::of(rowan::norm(x.local()))).root());
  });
}

template <class V>
Vector<V> read_vector(const Executor& exec, const Partition& partition, const std::string& path) {
  const Shares& shares = shares_of(partition);
  return shares.ranks().together([&] {
    const MatrixFile file(path);
    const FileHeader& header = file.header();
    if (header.rows != shares.rows()) {
      throw DimensionError(message("read_vector: ", path, " has ", header.rows,
                                   " rows, but the partition has ", shares.rows()));
    }
    return Vector<V>(partition,
                     summed(exec, shares.own(), header.cols, read_rows<V>(file, shares.own())));
  });
}

#define ROWAN_INSTANTIATE(V)                                         \
  template class Vector<const V>;                                    \
  template class Vector<V>;                                          \
  template V dot<V>(const Vector<const V>&, const Vector<const V>&); \
  template Real<V> norm<V>(const Vector<const V>&);                  \
  template Vector<V> read_vector<V>(const Executor&, const Partition&, const std::string&);
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan::mpi
