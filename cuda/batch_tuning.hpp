// The constants of batches.
#pragma once

namespace rowan::detail::cuda::tuning {

/// With more, the sums of GMRES would not have registers enough.
inline constexpr int batch_threads = 256;

/// Fewer threads meet sooner for a sum, and leave room for more systems at a time.
inline constexpr int batch_rows_per_thread = 2;

/// What a thread keeps in registers: with the vectors, these fill all 255. Two rows or eight are
/// slower. Nine entries take the usual stencils, but for 27 points.
inline constexpr int batch_held_rows = 4;
inline constexpr int batch_held_entries = 9;

/// A smaller system would leave most of a warp's registers empty.
inline constexpr int batch_fewest_held_rows = 65;

/// The largest Sum: a batch of complex GMRES's inner products.
inline constexpr int batch_sum_bytes = 272;

inline constexpr int batch_blocks_per_multiprocessor = 32;

/// Where a system's vectors do not fit in shared memory, each block takes global memory for them.
inline constexpr int large_batch_blocks_per_multiprocessor = 2;

}  // namespace rowan::detail::cuda::tuning
