// The tuning constants of `optimize` on CUDA.
#pragma once

#include "core/kernels/optimize.hpp"
#include "cuda/tuning.hpp"

namespace rowan::detail::cuda::tuning {

inline constexpr layout::Preferences layouts{
    // A smaller product takes no longer than its launch.
    .min_nonzeros = Size{1} << 19,
    // Three more launches take as long as about half a million entries.
    .min_split_nonzeros = Size{1} << 23,
    // A thread takes its row's entries one batch after the other, so few long rows are slow.
    .min_band_rows = 256,
    .min_slice_rows = 2048,
    .min_slice_nonzeros = Size{1} << 23,
    .min_slice_length = 8,
    // A part of the L2 cache, through which the matrix streams as well.
    .panel_bytes = Size{16} << 20,
    .row_lanes = 8};

/// A block takes this many rows of bands or slices.
inline constexpr int layout_threads = 256;

/// The diagonals that a thread loads at once, and the blocks whose registers that leaves room for.
inline constexpr int band_batch = 8;
inline constexpr int band_blocks = 4;

/// Likewise for the slots of a slice. Single entries gain more from threads than from long batches.
template <int Run>
inline constexpr int slice_batch = Run == 3 ? 3 : 4;
template <int Run>
inline constexpr int slice_blocks = Run == 1 ? 6 : 4;

/// Likewise for both layouts with several vectors, where a load takes up to eight registers.
inline constexpr int vectors_batch = 4;
inline constexpr int vectors_blocks = 4;

}  // namespace rowan::detail::cuda::tuning
