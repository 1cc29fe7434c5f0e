// The tuning constants of Csr's column panels, and of the products with several vectors.
#pragma once

#include "cuda/tuning.hpp"
#include "rowan/types.hpp"

namespace rowan::detail::cuda::tuning {

/// 16 MiB of doubles: a part of the L2 cache, through which the matrix streams as well.
inline constexpr Size panel_columns = Size{1} << 21;

/// A smaller product does not pay for the second launch.
inline constexpr Size min_panel_nonzeros = Size{1} << 23;

/// A warp takes a row's part of a panel, so the average part must fill its lanes, and the longest
/// row must be one of very many.
inline constexpr Size min_panel_entries = 48;
inline constexpr Size min_panel_rows = 4096;

/// The lanes of a part, and the entries that each has in flight. A block lasts as long as its
/// longest part, so it is small. On an H200, a batch of 4 in blocks of 64 takes a fifth longer.
inline constexpr int panel_lanes = 32;
inline constexpr int panel_batch = 3;
inline constexpr int panel_threads = 128;

/// One thread adds up a row's parts.
inline constexpr Size max_panels = 64;

/// The rows of x that a lane fetches at once, where the rows of the matrix differ in length.
inline constexpr int run_batch = 4;

}  // namespace rowan::detail::cuda::tuning
