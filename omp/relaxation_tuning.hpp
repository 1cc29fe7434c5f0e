// The OpenMP backend's tuning constants for block Jacobi and approximate inverses. No result
// depends on them.
#pragma once

#include "rowan/types.hpp"

namespace rowan::detail::omp::tuning {

/// Small systems are drawn this many at a time: their costs differ, and a draw is an atomic add.
inline constexpr Size jobs_per_draw = 16;

/// The sums of this many bytes of a block's rows stay in registers, while its columns go by.
inline constexpr int block_strip_bytes = 64;

}  // namespace rowan::detail::omp::tuning
