// The work on a row of a sparse product.
#pragma once

#include <algorithm>

#include "core/kernels/spgemm.hpp"
#include "omp/spgemm_short.hpp"

namespace rowan::detail::omp {

/// Calls `body(left, right)` for the pairs of entries of A and B that meet in a row of the product,
/// in the `width` columns from `first` on. Returns the row's next column, or else B's width.
template <class I, class Body>
Size for_each_in_window(const csr::Pattern<I>& a, const csr::Pattern<I>& b, Size row, Size first,
                        Size width, const Body& body) {
  Size next = b.cols;
  for (Size left = a.row_offsets[row]; left < a.row_offsets[row + 1]; ++left) {
    const I* const bounds = b.row_offsets + a.col_indices[left];
    const Size end = bounds[1];
    Size right = csr::lower_bound(b.col_indices, bounds[0], end, first);
    for (; right < end && b.col_indices[right] - first < width; ++right) body(left, right);
    if (right < end) next = (std::min<Size>)(next, b.col_indices[right]);
  }
  return next;
}

/// Adds all of a row's products to `sums`, which starts at the column `first`.
template <class N, class I>
void add_products(const spgemm::Values<N, I>& k, Size row, Size first, N* sums) {
  const I* const cols = k.b.col_indices;
  const N* const values = k.b_values;
  for (Size left = k.a.row_offsets[row], end = k.a.row_offsets[row + 1]; left < end; ++left) {
    const I* const bounds = k.b.row_offsets + k.a.col_indices[left];
    const N factor = k.a_values[left];
    for (Size right = bounds[0], last = bounds[1]; right < last; ++right) {
      sums[cols[right] - first] += factor * values[right];
    }
  }
}

/// `sums` has `width` elements, whose contents do not matter.
template <class N, class I>
void multiply_row(const spgemm::Values<N, I>& k, Size row, N* sums, Size width, bool lists) {
  const I* const cols = k.c.col_indices;
  const Size end = k.c.row_offsets[row + 1];
  for (Size begin = k.c.row_offsets[row], stop = 0; begin < end; begin = stop) {
    const Size first = cols[begin];
    stop = cols[end - 1] - first < width ? end : csr::lower_bound(cols, begin, end, first + width);
    for (Size entry = begin; entry < stop; ++entry) sums[cols[entry] - first] = N{};
    if (stop - begin == spgemm::row_length(k.c, row)) {
      lists ? add_listed_products(k, row, first, sums) : add_products(k, row, first, sums);
    } else {
      for_each_in_window(k.a, k.b, row, first, width, [&](Size left, Size right) {
        sums[k.b.col_indices[right] - first] += k.a_values[left] * k.b_values[right];
      });
    }
    for (Size entry = begin; entry < stop; ++entry) k.c_values[entry] = sums[cols[entry] - first];
  }
}

}  // namespace rowan::detail::omp
