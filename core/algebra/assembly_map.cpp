#include <cstdint>
#include <memory>
#include <string_view>

#include "core/algebra/rearrange.hpp"
#include "core/base/instantiate.hpp"
#include "core/base/primitives.hpp"
#include "core/kernels/algebra.hpp"
#include "rowan/assembly.hpp"

namespace rowan {
namespace detail {

template <class I>
struct AssemblyData {
  KeptPattern<I> kept;
  /// The coordinates' numbers, by row, then by column, then as given.
  Array<const I> order;
  /// Where each stored entry's coordinates begin in `order`.
  Array<const I> starts;
};

namespace {

template <class I>
void check_inside(const Executor& exec, Shape shape, const Array<const I>& rows,
                  const Array<const I>& cols) {
  const FirstRow outside =
      find_outside(exec, rows, shape.rows) + find_outside(exec, cols, shape.cols);
  if (!outside.found()) return;
  throw ArgumentError(message(
      "Assembly: entry ", outside.row, ", in row ", read_element(rows, outside.row), " and column ",
      read_element(cols, outside.row), ", lies outside the ", shape, " matrix"));
}

template <class I>
AssemblyData<I> sort_coordinates(const Executor& exec, Shape shape, const Array<const I>& rows,
                                 const Array<const I>& cols) {
  const Size count = rows.size();
  if (cols.size() != count) {
    throw DimensionError(message("Assembly: there are ", count, " row indices, but ", cols.size(),
                                 " column indices"));
  }
  check_sparse_sizes<I>("Assembly", shape.rows, shape.cols, count);
  const Borrowed borrowed_rows("Assembly", exec, "row_indices", rows.executor());
  const Borrowed borrowed_cols("Assembly", exec, "col_indices", cols.executor());
  check_inside(exec, shape, rows, cols);
  check_room("Assembly", exec, shape, 2 * bytes_of<I>(shape.rows) + 6 * bytes_of<I>(count));

  // Two stable sorts, since one key for both indices could need more than 64 bits.
  const Array<I> order = sequence<I>(exec, count);
  const Array<I> keys = cols.to(exec);
  sort_pairs(keys, order, shape.cols);
  gather_into(keys.data(), rows.data(), order);
  sort_pairs(keys, order, shape.rows);

  const SparsePattern<I> sorted{shape, offsets_of(keys, shape.rows), gather(cols, order)};
  const auto marks = Array<I>::uninitialized(exec, count + 1);
  map(exec, count, 1,
      structure::MarkFirst<I>{keys.data(), sorted.col_indices.data(), marks.data()});
  const Rearranged<I> unique = select_marked(sorted, marks);
  return {KeptPattern<I>(unique.pattern), order, unique.source};
}

void check_length(Size coordinates, Size values) {
  if (values != coordinates) {
    throw DimensionError(message("Assembly::assemble: there are ", coordinates,
                                 " coordinates, but ", values, " values"));
  }
}

template <class V, class I>
void sum_duplicates(const AssemblyData<I>& data, const Array<const V>& given,
                    const Array<V>& values) {
  constexpr std::string_view operation = "Assembly::assemble";
  const Executor& exec = data.order.executor();
  check_length(data.order.size(), given.size());
  const Borrowed input(operation, exec, "the array of values", given.executor());
  const Borrowed output(operation, exec, "A", values.executor());
  check_disjoint(operation, "the given values and those of A", footprint(given), footprint(values));
  map(exec, values.size(), 1,
      algebra::SumDuplicates<Plain<V>, I>{plain(given.data()), data.order.data(), given.size(),
                                          data.starts.data(), values.size(), plain(values.data())});
}

}  // namespace
}  // namespace detail

template <class I>
Assembly<I>::Assembly(const Executor& exec, Size rows, Size cols, const Array<const I>& row_indices,
                      const Array<const I>& col_indices)
    : impl_(std::make_shared<const detail::AssemblyData<I>>(
          detail::sort_coordinates(exec, {rows, cols}, row_indices, col_indices))) {}

template <class I>
const Executor& Assembly<I>::executor() const {
  return impl_->order.executor();
}

template <class I>
template <class V>
detail::IfValue<V, Csr<V, I>> Assembly<I>::assemble(const Array<const V>& values) const {
  const auto sums = Array<V>::uninitialized(executor(), impl_->starts.size());
  detail::sum_duplicates(*impl_, values, sums);
  return detail::with_values(impl_->kept.pattern(), sums);
}

template <class I>
template <class V>
detail::IfValue<V, void> Assembly<I>::assemble(const Array<const V>& values,
                                               const Csr<V, I>& a) const {
  impl_->kept.check("Assembly::assemble", "A", a);
  detail::sum_duplicates(*impl_, values, a.mutable_values());
}

template class Assembly<std::int32_t>;
template class Assembly<std::int64_t>;

#define ROWAN_INSTANTIATE(V, I)                                             \
  template Csr<V, I> Assembly<I>::assemble<V>(const Array<const V>&) const; \
  template void Assembly<I>::assemble<V>(const Array<const V>&, const Csr<V, I>&) const;
ROWAN_FOR_EACH_VALUE_AND_INDEX(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan
