// The CUDA backend's tuning constants for block Jacobi, colouring and approximate inverses. No
// result depends on them.
#pragma once

namespace rowan::detail::cuda::tuning {

/// What any device gives a block without being asked. Larger systems lie in global memory.
inline constexpr int job_shared_bytes = 48 * 1024;

/// A block of one warp takes each small system. This is as many as a multiprocessor can hold.
inline constexpr int job_blocks_per_multiprocessor = 32;

/// Fewer where each needs global memory, of up to 260 KiB.
inline constexpr int large_job_blocks_per_multiprocessor = 8;

}  // namespace rowan::detail::cuda::tuning
