// The constants of refinement, Chebyshev's estimate, Precision, LSMR and NullSpace.
#pragma once

#include "rowan/types.hpp"

namespace rowan::detail::driver_tuning {

/// A stationary iteration may swing for a while on its way down. One swing may last this share of
/// the steps that have led somewhere, which bounds the loss where it has really stalled.
inline constexpr double swing_share = 0.5;

/// After this many Lanczos steps, the largest Ritz value is within a tenth of the eigenvalue.
inline constexpr Size fewest_lanczos_steps = 20;

/// Beyond this, Chebyshev would need tens of thousands of iterations anyway.
inline constexpr Size most_lanczos_steps = 2000;

/// On its way down, the smallest Ritz value more than halves while the steps grow by half. If it
/// keeps this share, it has arrived.
inline constexpr double settled_share = 0.9;

/// A Ritz value lies above the smallest eigenvalue. Too high a bound costs more than too low a one.
inline constexpr double smallest_margin = 0.95;

/// An asymmetry above this share of the largest eigenvalue is not rounding, even in single
/// precision, and rules Lanczos out.
inline constexpr double most_asymmetry = 1e-3;

/// The power method finds an eigenvalue that stands out by this margin among a million, in these
/// steps.
inline constexpr double power_margin = 1.2;
inline constexpr Size power_steps = 40;

/// Its estimate of the smallest eigenvalue improves only in proportion to the steps.
inline constexpr Size most_shifted_steps = 400;

/// Entries between 2^-40 and 2^40 leave single precision room for a product of two, and for a
/// solution that the condition number makes larger.
inline constexpr int safe_exponent = 40;

/// Random vectors that give each column's norm to within a factor of about 2.
inline constexpr Size norm_probes = 8;

/// LSMR aims at this share of its tolerance for the normal residual, since it measures another norm
/// than the true test does.
inline constexpr double normal_margin = 0.5;

/// The share of the tolerance that NullSpace gives its method. The rest is for the part of b that
/// is out of reach, and for the rounding of the last projection.
inline constexpr double null_space_share = 0.5;

}  // namespace rowan::detail::driver_tuning
