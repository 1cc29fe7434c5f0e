// The tuning constants of incomplete factorizations.
#pragma once

namespace rowan::detail::incomplete::tuning {

/// The shift after a first breakdown, which doubles with each further one. A smaller shift keeps
/// more of the matrix, and each halving may cost one more factorization.
inline constexpr double first_shift = 1e-3;

/// A pivot of fewer roundings of its diagonal entry than this counts as a breakdown.
inline constexpr double lost_pivot = 64;

}  // namespace rowan::detail::incomplete::tuning
