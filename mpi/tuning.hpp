// The constants of the coarse correction.
#pragma once

#include "rowan/types.hpp"

namespace rowan::detail::distributed::tuning {

/// A level with no more rows than this, or than a few for each rank, lies on rank 0 and is the
/// last.
inline constexpr Size most_gathered_rows = 1024;
inline constexpr Size most_gathered_rows_per_rank = 4;

/// The damping of the Jacobi step that smooths the prolongation, times the bound on its radius.
inline constexpr double damping = 4.0 / 3;

/// A row with this many times the mean number of entries is not smoothed. It would tie every
/// aggregate that it reaches to every other.
inline constexpr Size longest_smoothed_row = 20;

/// The weights of the smoother's steps of l1-Jacobi: the inverse roots of Chebyshev's polynomial on
/// the eigenvalues from 1/5 to 1.
inline constexpr double step_weights[] = {1.1327, 3.1530};

}  // namespace rowan::detail::distributed::tuning
