// The tuning constants of the products with several vectors on OpenMP.
#pragma once

#include "rowan/types.hpp"

namespace rowan::detail::omp::tuning {

/// How far ahead a product prefetches scattered rows of x, in entries. On an EPYC, 24 take up to
/// 1.7 times as long.
inline constexpr Size spmm_lookahead = 64;

/// The rows of a piece that tell whether its columns are scattered. The answer changes no bit.
inline constexpr Size spmm_samples = 8;

}  // namespace rowan::detail::omp::tuning
