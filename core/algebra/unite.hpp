// The union of two patterns: the symbolic phase of a sum.
#pragma once

#include <string_view>

#include "core/algebra/same_pattern.hpp"

namespace rowan::detail {

/// For each entry of the pattern, the entry of A and that of B at its position, or -1.
template <class I>
struct Union {
  SparsePattern<I> pattern;
  Array<const I> from_a;
  Array<const I> from_b;
};

/// Works on the executor of A, with one index for each entry of B as scratch. Throws
/// DimensionError, MemorySpaceError, OverflowError and AllocationError.
template <class I>
ROWAN_API Union<I> unite(std::string_view operation, const SparsePattern<I>& a,
                         const SparsePattern<I>& b);

}  // namespace rowan::detail
