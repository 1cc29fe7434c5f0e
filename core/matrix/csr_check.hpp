// Checks the arrays that a caller wraps in a Csr.
#pragma once

#include "rowan/array.hpp"

namespace rowan::detail {

/// Throws ArgumentError with the first fault, unless the arrays are a valid, sorted pattern.
/// `row_offsets` is not empty. The work runs on the arrays' executor.
template <class I>
void check_csr_pattern(Size cols, const Array<const I>& row_offsets,
                       const Array<const I>& col_indices);

}  // namespace rowan::detail
