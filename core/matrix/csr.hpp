// What the library's own code needs to make a Csr.
#pragma once

#include <limits>
#include <string_view>
#include <utility>

#include "core/base/array.hpp"
#include "core/base/message.hpp"
#include "core/kernels/csr.hpp"
#include "rowan/csr.hpp"
#include "rowan/error.hpp"

namespace rowan::detail {

/// Throws ArgumentError for a negative size, and OverflowError for one that I cannot hold.
template <class I>
void check_sparse_sizes(std::string_view operation, Size rows, Size cols, Size nonzeros) {
  if (rows < 0 || cols < 0) {
    throw ArgumentError(message(operation, ": the size ", Shape{rows, cols}, " is negative"));
  }
  // One below the largest index, so that rows + 1 offsets can be counted.
  constexpr Size limit = std::numeric_limits<I>::max() - 1;
  if (rows > limit || cols > limit || nonzeros > limit) {
    throw OverflowError(message(operation, ": a ", Shape{rows, cols}, " matrix with ", nonzeros,
                                " entries does not fit ", 8 * sizeof(I), "-bit indices",
                                sizeof(I) < sizeof(Size) ? "; use Csr<V, std::int64_t>" : ""));
  }
}

/// An executor with host memory and no kernels, for data that host code fills or reads: `exec`
/// itself if it is a host executor, so that the arrays need no copy afterwards.
Executor host_for(const Executor& exec);

/// A Csr on `exec` from valid, sorted arrays, which are not checked. Arrays in the memory of `exec`
/// are adopted; others are copied there.
template <class S, class I>
Csr<S, I> make_csr(const Executor& exec, Size rows, Size cols, Array<const I> row_offsets,
                   Array<const I> col_indices, Array<S> values);

/// A matrix with other values, which shares the pattern and what the backend knows of it.
template <class V>
Csr<V> with_values(const Csr<V>& like, const Array<V>& values);

/// The pattern as kernels see it.
template <class S, class I>
csr::Pattern<I> pattern_of(const Csr<S, I>& a) {
  return {a.rows(), a.cols(), a.nonzeros(), a.row_offsets().data(), a.col_indices().data()};
}

/// The row and the column of a stored entry, for an error's message. Waits for the stream.
template <class I>
std::pair<Size, Size> position_of(Size entry, const Array<const I>& row_offsets,
                                  const Array<const I>& col_indices) {
  Size row = 0;
  for (Size beyond = row_offsets.size() - 1; beyond - row > 1;) {
    const Size middle = row + (beyond - row) / 2;
    (read_element(row_offsets, middle) <= entry ? row : beyond) = middle;
  }
  return {row, read_element(col_indices, entry)};
}

}  // namespace rowan::detail
