#include "core/algebra/rearrange.hpp"

#include <cstdint>

#include "core/base/primitives.hpp"
#include "rowan/error.hpp"

namespace rowan::detail {

void check_room(std::string_view operation, const Executor& exec, Shape result, double bytes) {
  constexpr Size mebibyte = Size{1} << 20;
  // Asking for the capacity may cost more than a small operation does.
  if (bytes < 16 * mebibyte) return;
  const Size capacity = context_of(exec).capacity();
  if (bytes <= static_cast<double>(capacity)) return;
  throw AllocationError(message(operation, ": the ", result, " result needs more than the ",
                                capacity / mebibyte, " MiB of ", memory_name(exec)));
}

template <class I>
Array<I> offsets_of(const Array<const I>& sorted_rows, Size rows) {
  const Executor& exec = sorted_rows.executor();
  const auto offsets = Array<I>::uninitialized(exec, rows + 1);
  map(exec, rows + 1, 1,
      structure::RowOffsets<I>{sorted_rows.data(), sorted_rows.size(), offsets.data()});
  return offsets;
}

// A stable sort by column leaves each column's rows in order.
template <class I>
Rearranged<I> transposed(std::string_view operation, const SparsePattern<I>& a) {
  const Executor& exec = a.executor();
  const Shape shape{a.shape.cols, a.shape.rows};
  check_room(operation, exec, shape, bytes_of<I>(shape.rows) + 4 * bytes_of<I>(a.nonzeros()));
  const Array<I> source = sequence<I>(exec, a.nonzeros());
  const Array<I> indices = a.col_indices.clone();
  sort_pairs(indices, source, a.shape.cols);
  const Array<I> offsets = offsets_of(indices, shape.rows);
  map_entries(exec, pattern_of(a), structure::RowIndices<I>{indices.data()});
  return {{shape, offsets, gather(indices, source)}, source};
}

template <class I>
Rearranged<I> select_rows(std::string_view operation, const SparsePattern<I>& a,
                          const Array<const I>& rows, Size first, Size count) {
  const Executor& exec = a.executor();
  const Shape shape{rows.size(), count};
  check_sparse_sizes<I>(operation, shape.rows, shape.cols, 0);
  const auto starts = Array<I>::uninitialized(exec, shape.rows);
  const auto offsets = Array<I>::uninitialized(exec, shape.rows + 1);
  map(exec, shape.rows, 1,
      structure::MeasureRows<I>{pattern_of(a), rows.data(), first, first + count, starts.data(),
                                offsets.data()});
  const Size nonzeros = counts_to_offsets(offsets);
  check_sparse_sizes<I>(operation, shape.rows, shape.cols, nonzeros);
  check_room(operation, exec, shape, 2 * bytes_of<I>(nonzeros));
  const auto cols = Array<I>::uninitialized(exec, nonzeros);
  const auto source = Array<I>::uninitialized(exec, nonzeros);
  const SparsePattern<I> result{shape, offsets, cols};
  map_entries(exec, pattern_of(result),
              structure::CopyRows<I>{a.col_indices.data(), starts.data(), offsets.data(), first,
                                     cols.data(), source.data()});
  return {result, source};
}

// Columns are the rows of the transpose. Its two sorts cost what one by row and column would.
template <class I>
Rearranged<I> select_columns(std::string_view operation, const SparsePattern<I>& a,
                             const Array<const I>& cols) {
  Rearranged<I> result = transposed(operation, a);
  result = chain(result, select_rows(operation, result.pattern, cols, 0, a.shape.rows));
  return chain(result, transposed(operation, result.pattern));
}

template <class I>
Rearranged<I> select_marked(const SparsePattern<I>& a, const Array<I>& marks) {
  const Executor& exec = a.executor();
  const auto source = Array<I>::uninitialized(exec, counts_to_offsets(marks));
  map(exec, a.nonzeros(), 1, structure::ListMarked<I>{marks.data(), source.data()});
  return {{a.shape, gather(marks, a.row_offsets), gather(a.col_indices, source)}, source};
}

#define ROWAN_INSTANTIATE(I)                                                          \
  template Array<I> offsets_of<I>(const Array<const I>&, Size);                       \
  template Rearranged<I> transposed<I>(std::string_view, const SparsePattern<I>&);    \
  template Rearranged<I> select_rows<I>(std::string_view, const SparsePattern<I>&,    \
                                        const Array<const I>&, Size, Size);           \
  template Rearranged<I> select_columns<I>(std::string_view, const SparsePattern<I>&, \
                                           const Array<const I>&);                    \
  template Rearranged<I> select_marked<I>(const SparsePattern<I>&, const Array<I>&);
ROWAN_INSTANTIATE(std::int32_t)
ROWAN_INSTANTIATE(std::int64_t)
#undef ROWAN_INSTANTIATE

}  // namespace rowan::detail
