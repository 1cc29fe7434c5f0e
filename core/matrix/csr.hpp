// What the library's own code needs to make a Csr.
#pragma once

#include <limits>
#include <string_view>

#include "core/base/message.hpp"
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
template <class V, class I>
Csr<V, I> make_csr(const Executor& exec, Size rows, Size cols, Array<const I> row_offsets,
                   Array<const I> col_indices, Array<V> values);

}  // namespace rowan::detail
