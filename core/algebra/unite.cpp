#include "core/algebra/unite.hpp"

#include <cstdint>

#include "core/algebra/rearrange.hpp"
#include "core/base/primitives.hpp"

namespace rowan::detail {

template <class I>
Union<I> unite(std::string_view operation, const SparsePattern<I>& a, const SparsePattern<I>& b) {
  const Executor& exec = a.executor();
  const Shape shape = a.shape;
  if (b.shape.rows != shape.rows || b.shape.cols != shape.cols) {
    throw DimensionError(message(operation, ": A is ", shape, ", but B is ", b.shape));
  }
  const Borrowed second(operation, exec, "B", b.executor());
  const csr::Pattern<I> left = pattern_of(a);
  const csr::Pattern<I> right = pattern_of(b);

  const auto extra = Array<I>::uninitialized(exec, right.nonzeros + 1);
  map_entries(exec, right, structure::MarkExtra<I>{left, right.col_indices, extra.data()});
  const Size nonzeros = left.nonzeros + counts_to_offsets(extra);
  check_sparse_sizes<I>(operation, shape.rows, shape.cols, nonzeros);
  check_room(operation, exec, shape, bytes_of<I>(shape.rows) + 3 * bytes_of<I>(nonzeros));

  const auto offsets = Array<I>::uninitialized(exec, shape.rows + 1);
  map(exec, offsets.size(), 1,
      structure::UnionOffsets<I>{left.row_offsets, right.row_offsets, extra.data(),
                                 offsets.data()});
  const auto cols = Array<I>::uninitialized(exec, nonzeros);
  const auto place = [&](bool is_a, const csr::Pattern<I>& own, const csr::Pattern<I>& other) {
    Array<I> source = sequence<I>(exec, nonzeros, -1, 0);
    map_entries(exec, own,
                structure::PlaceInUnion<I>{is_a, own.col_indices, other, extra.data(), cols.data(),
                                           source.data()});
    return source;
  };
  return {{shape, offsets, cols}, place(true, left, right), place(false, right, left)};
}

#define ROWAN_INSTANTIATE(I) \
  template Union<I> unite<I>(std::string_view, const SparsePattern<I>&, const SparsePattern<I>&);
ROWAN_INSTANTIATE(std::int32_t)
ROWAN_INSTANTIATE(std::int64_t)
#undef ROWAN_INSTANTIATE

}  // namespace rowan::detail
