// The constants of algebraic multigrid.
#pragma once

#include "rowan/types.hpp"

namespace rowan::detail::amg_tuning {

/// A row whose couplings add up to less than this share of its diagonal is left to the smoother.
inline constexpr double least_share = 0.1;

/// Nodes that are still alone after so many rounds of joining hang on a chain of ever weaker links.
inline constexpr int most_joining_rounds = 16;

/// A level that keeps more than this share of the rows is not worth its work.
inline constexpr double most_rows_kept = 0.75;

/// The weights of a row of classical interpolation. More make the coarse matrices much denser.
inline constexpr int most_weights = 4;

/// A node with very many neighbours spreads its weights over all of theirs. Where a product would
/// take this many multiplications for each entry of its first factor, or the coarse matrix would
/// have this many times the entries, the level falls back on plain aggregation.
inline constexpr Size most_products = 40;
inline constexpr Size most_growth = 3;

/// The damping of the Jacobi step that smooths a prolongation, times the spectral radius. The usual
/// 4/3 is for the radius itself, and the estimate has a margin.
inline constexpr double damping = 1.5;

/// Chebyshev's polynomial damps the eigenvalues from the largest down to this share of it, divided
/// by the degree.
inline constexpr double smoothed_range = 0.32;

/// Aggregates grow from level to level, and each level adds its error. One with this many times
/// fewer entries than the finest can afford the longer polynomial that makes up for both.
inline constexpr Size small_level = 16;
inline constexpr Size small_level_degree = 5;

/// Lanczos's estimate lies below the largest eigenvalue.
inline constexpr double radius_margin = 1.1;

/// A longer polynomial would magnify rounding, since it is applied as a product.
inline constexpr Size most_sweeps = 16;

/// The threads of a GPU that share a row of a restriction, which is long.
inline constexpr Size device_row_lanes = 8;

/// A dense inverse of more rows takes longer to find than the rest of the set-up.
inline constexpr Size most_dense_rows = 512;

}  // namespace rowan::detail::amg_tuning
