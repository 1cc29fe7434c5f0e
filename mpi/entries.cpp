#include "mpi/entries.hpp"

#include <cstdint>
#include <numeric>

#include "core/base/instantiate.hpp"
#include "core/base/message.hpp"
#include "core/matrix/symmetry.hpp"
#include "rowan/error.hpp"

namespace rowan::detail::distributed {

template <class V>
void check_entries(std::span<const Triplet<V>> entries, Size rows, Size cols) {
  for (const Triplet<V>& entry : entries) {
    if (holds({0, rows}, entry.row) && holds({0, cols}, entry.col)) continue;
    throw ArgumentError(message("from_triplets: entry ", &entry - entries.data(), " lies at (",
                                entry.row, ", ", entry.col, "), outside the ", Shape{rows, cols},
                                " matrix"));
  }
}

template <class V>
Entries<V> to_owners(const Shares& rows, std::span<const Triplet<V>> entries) {
  const IndexRange own = rows.own();
  const int rank = rows.ranks().rank();
  std::vector<Size> counts(static_cast<std::size_t>(rows.ranks().size())), next(counts.size());
  for (const Triplet<V>& entry : entries) {
    if (!holds(own, entry.row)) ++counts.data()[rows.owner(entry.row)];
  }
  std::exclusive_scan(counts.begin(), counts.end(), next.begin(), Size{0});
  Entries<V> leaving(static_cast<std::size_t>(next.back() + counts.back()));
  for (const Triplet<V>& entry : entries) {
    if (!holds(own, entry.row)) leaving.data()[next.data()[rows.owner(entry.row)]++] = entry;
  }
  const Entries<V> arrived = rows.ranks().exchange(leaving, counts);

  const auto from_later_ranks =
      arrived.begin() + std::accumulate(counts.begin(), counts.begin() + rank, Size{0});
  Entries<V> all;
  all.reserve(arrived.size() + entries.size() - leaving.size());
  all.insert(all.end(), arrived.begin(), from_later_ranks);
  for (const Triplet<V>& entry : entries) {
    if (holds(own, entry.row)) all.push_back(entry);
  }
  all.insert(all.end(), from_later_ranks, arrived.end());
  return all;
}

std::vector<Size> counts_by_owner(const Shares& shares, const std::vector<Size>& indices) {
  std::vector<Size> counts(static_cast<std::size_t>(shares.ranks().size()));
  for (const Size index : indices) ++counts.data()[shares.owner(index)];
  return counts;
}

std::vector<Size> request(const Shares& shares, const std::vector<Size>& wanted,
                          std::vector<Size>& counts) {
  counts = counts_by_owner(shares, wanted);
  return shares.ranks().exchange(wanted, counts);
}

template <class V>
Entries<V> fetch_rows(const Shares& rows, const Entries<V>& own, const std::vector<Size>& wanted) {
  std::vector<Size> counts;
  const std::vector<Size> asked = request(rows, wanted, counts);
  const auto lies_above = [](const Triplet<V>& entry, Size row) { return entry.row < row; };
  Entries<V> reply;
  auto next = asked.begin();
  for (Size& count : counts) {
    const Size before = std::ssize(reply);
    for (const auto end = next + count; next != end; ++next) {
      auto entry = std::lower_bound(own.begin(), own.end(), *next, lies_above);
      for (; entry != own.end() && entry->row == *next; ++entry) reply.push_back(*entry);
    }
    count = std::ssize(reply) - before;
  }
  return rows.ranks().exchange(reply, counts);
}

template <class V>
Csr<V> numbered(const Executor& exec, const Entries<V>& entries, const Numbering& rows,
                const Numbering& cols) {
  Entries<V> local;
  local.reserve(entries.size());
  for (const Triplet<V>& entry : entries) {
    const Size col = cols.local(entry.col);
    const Size row = col < 0 ? -1 : rows.local(entry.row);
    if (row >= 0) local.push_back({row, col, entry.value});
  }
  return Csr<V>::from_triplets(exec, rows.count(), cols.count(), local);
}

template <class V>
Entries<V> entries_of(const Csr<V>& a, const Numbering& rows, const Numbering& cols) {
  const std::vector<std::int32_t> offsets = a.row_offsets().to_vector();
  const std::vector<std::int32_t> indices = a.col_indices().to_vector();
  const std::vector<V> values = a.values().to_vector();
  Entries<V> entries;
  entries.reserve(values.size());
  for (Size row = 0; row < a.rows(); ++row) {
    for (Size k = offsets.data()[row]; k < offsets.data()[row + 1]; ++k) {
      entries.push_back({rows.global(row), cols.global(indices.data()[k]), values.data()[k]});
    }
  }
  return entries;
}

template <class V>
Entries<V> adjoint_of(Entries<V> entries) {
  for (Triplet<V>& entry : entries) {
    entry = {entry.col, entry.row, mirrored(entry.value, Symmetry::hermitian)};
  }
  return entries;
}

#define ROWAN_INSTANTIATE(V)                                                                     \
  template void check_entries<V>(std::span<const Triplet<V>>, Size, Size);                       \
  template Entries<V> to_owners<V>(const Shares&, std::span<const Triplet<V>>);                  \
  template Entries<V> fetch_rows<V>(const Shares&, const Entries<V>&, const std::vector<Size>&); \
  template Csr<V> numbered<V>(const Executor&, const Entries<V>&, const Numbering&,              \
                              const Numbering&);                                                 \
  template Entries<V> entries_of<V>(const Csr<V>&, const Numbering&, const Numbering&);          \
  template Entries<V> adjoint_of<V>(Entries<V>);
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan::detail::distributed
