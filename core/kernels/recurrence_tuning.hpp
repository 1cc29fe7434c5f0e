// The constants of the Krylov methods that trade iterations for stability.
#pragma once

#include "rowan/types.hpp"

namespace rowan::detail::recurrence_tuning {

/// Pipelined CG recomputes its auxiliary vectors this often, for three products. Without that it
/// stalls on matrices that CG solves. A longer period could not be replayed as graphs.
inline constexpr Size refresh_period = 64;

/// In single precision they drift too far in that time, even on a small Poisson problem.
inline constexpr Size single_refresh_period = 8;

/// Pipelined CG believes a change of sign in the curvature if that many times the error which it
/// can see in it is still smaller. Otherwise it restarts.
inline constexpr double sign_margin = 100;

/// Where the cosine between r and A M r is below this, IDR(s) lengthens its minimal-residual step,
/// since a short one costs the other coefficients their accuracy. The value is that of Sleijpen and
/// van der Vorst (1995).
inline constexpr double least_cosine = 0.7;

}  // namespace rowan::detail::recurrence_tuning
