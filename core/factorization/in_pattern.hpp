// The numeric LU factorization within a given pattern, on an executor.
#pragma once

#include "core/factorization/substitution.hpp"

namespace rowan::detail {

/// Overwrites `values`, one for each entry of the plan's pattern, with U and the part of a unit L
/// below its diagonal. It does not pivot, and drops what falls outside the pattern: with all the
/// fill there, as zeros, the factors are complete. `lower` is the plan of the lower triangle.
///
/// Returns the first row without a diagonal entry, or else the first whose pivot has no finite
/// inverse or that has an entry that is not finite. The values are then of no use. Waits for the
/// stream.
template <class V>
[[nodiscard]] FirstRow factor_in_pattern(const SubstitutionPlan& lower, const Array<V>& values);

}  // namespace rowan::detail
