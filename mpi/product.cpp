#include "mpi/product.hpp"

#include <algorithm>
#include <utility>

#include "core/base/instantiate.hpp"
#include "core/base/operands.hpp"
#include "core/kernels/halo.hpp"
#include "core/matrix/optimize.hpp"

namespace rowan::detail::distributed {
namespace {

/// The columns outside `own` alone.
template <class V>
Numbering ghosts_in(IndexRange own, const Entries<V>& entries) {
  return {{}, Numbering::of_columns(own, entries).others};
}

template <class V>
Numbering rows_with_ghosts(IndexRange own_cols, const Entries<V>& entries) {
  Entries<V> border;
  for (const Triplet<V>& entry : entries) {
    if (!holds(own_cols, entry.col)) border.push_back({entry.col, entry.row, V{}});
  }
  return Numbering::of_columns({}, border);
}

Array<std::int32_t> places_of(const Executor& exec, const Numbering& rows, Size first) {
  std::vector<std::int32_t> places;
  places.reserve(rows.others.size());
  for (const Size row : rows.others) places.push_back(static_cast<std::int32_t>(row - first));
  return Array<std::int32_t>::from_host(exec, places);
}

template <class V>
LinOp<V> fastest(const Csr<V>& block, bool may_copy) {
  if (const auto copy = may_copy ? optimize_if_faster<V>(block) : std::nullopt) return *copy;
  return block;
}

}  // namespace

template <class V>
Product<V>::Product(const Executor& exec, std::shared_ptr<const Shares> rows,
                    std::shared_ptr<const Shares> cols, const Entries<V>& own,
                    const mpi::MatrixOptions& options)
    : Operator<V>(exec, rows->own().count, cols->own().count),
      rows_(std::move(rows)),
      cols_(std::move(cols)),
      options_(options),
      ghosts_(ghosts_in(cols_->own(), own)),
      border_rows_(rows_with_ghosts(cols_->own(), own)),
      block_(numbered(exec, own, {rows_->own()}, {cols_->own()})),
      border_(numbered(exec, own, border_rows_, ghosts_)),
      fast_block_(fastest(block_, options.optimize)),
      border_places_(places_of(exec, border_rows_, rows_->own().first)),
      halo_(exec, *cols_, ghosts_.others, options.transport),
      terms_(exec, border_.rows()),
      all_nonzeros_(rows_->ranks().total(block_.nonzeros() + border_.nonzeros())) {}

template <class V>
void Product<V>::reserve(Size cols) {
  halo_.reserve(checked_product("apply", cols, sizeof(V)));
  terms_.reserve(cols);
}

template <class V>
void Product<V>::apply_scaled(V alpha, const Dense<const V>& x, V beta, const Dense<V>& y) {
  using N = Plain<V>;
  const Executor& exec = this->executor();
  Ranks& ranks = rows_->ranks();
  const Size cols = x.cols(), row_bytes = cols * Size{sizeof(V)};
  ranks.attempt([&] {
    const Array<std::int32_t>& sent = halo_.sent_rows();
    map(exec, sent.size(), cols,
        halo::Pack<N>{sent.data(), input(x), {static_cast<N*>(halo_.outgoing())}});
  });
  halo_.begin(row_bytes);
  ranks.attempt([&] {
    alpha == V{1} && beta == V{} ? fast_block_.apply(x, y) : fast_block_.apply(alpha, x, beta, y);
  });
  halo_.finish(row_bytes);
  ranks.attempt([&] {
    const Dense<V> terms = terms_(cols);
    border_.apply(packed_dense(exec, static_cast<V*>(halo_.incoming()), border_.cols(), cols),
                  terms);
    map(exec, terms.rows(), cols,
        halo::AddRows<N>{border_places_.data(), plain(alpha), {plain(terms.data())}, output(y)});
  });
}

template <class V>
Entries<V> Product<V>::entries() const {
  const Entries<V> inside = entries_of(block_, {rows_->own()}, {cols_->own()});
  const Entries<V> outside = entries_of(border_, border_rows_, ghosts_);
  Entries<V> all(inside.size() + outside.size());
  std::merge(inside.begin(), inside.end(), outside.begin(), outside.end(), all.begin(),
             [](const Triplet<V>& a, const Triplet<V>& b) { return a.row < b.row; });
  return all;
}

template <class V>
void Product<V>::admit(std::string_view operation, std::string_view in_name,
                       const mpi::Vector<const V>& in, std::string_view out_name,
                       const mpi::Vector<const V>& out) {
  rows_->check_same(operation, in_name, shares_of(in.partition()));
  rows_->check_same(operation, out_name, shares_of(out.partition()));
  if (in.cols() != out.cols()) {
    throw DimensionError(message(operation, ": ", in_name, " is ", shape_of(in), ", but ", out_name,
                                 " is ", shape_of(out)));
  }
  const Borrowed input(operation, this->executor(), in_name, in.local().executor());
  const Borrowed output(operation, this->executor(), out_name, out.local().executor());
  check_disjoint(operation, "the vectors", footprint(in.local()), footprint(out.local()));
  reserve(in.cols());
  rows_->check_columns(operation, in.cols());
}

#define ROWAN_INSTANTIATE(V) template class Product<V>;
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan::detail::distributed
