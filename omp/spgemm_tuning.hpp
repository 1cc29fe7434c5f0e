// The tuning constants of the sparse product on OpenMP. No result depends on them.
#pragma once

#include <cstddef>

#include "omp/tuning.hpp"

namespace rowan::detail::omp::tuning::spgemm {

/// A worker's largest bitmap, in words of 64 columns, and its largest array of sums. They bound the
/// scratch memory. Only the parts that the rows reach are ever in the cache.
inline constexpr Size bitmap_words = Size{1} << 19;
inline constexpr std::size_t sum_bytes = std::size_t{8} << 20;

/// Many runs of rows even out the workers' times. Long ones reuse more rows of B from the cache.
inline constexpr Size runs_per_worker = 64;
inline constexpr Size longest_run = 1024;

/// Sorting an element takes as long as skipping this many empty words of a bitmap.
inline constexpr Size sort_cost = 16;

/// Packing B is two passes over it, which pay if its mean row is this long and used this often.
inline constexpr Size min_packed_length = 12;
inline constexpr Size min_packed_uses = 4;

/// Where B has this many rows for each column, so that its columns recur, a stamp for each is
/// faster than a bitmap. With more columns the stamps would leave the cache, and their bound.
inline constexpr Size min_stamped_uses = 2;
inline constexpr Size most_stamps = Size{1} << 21;

/// The mean length of B's rows up to which they are listed before they are summed.
inline constexpr Size longest_listed = 8;

}  // namespace rowan::detail::omp::tuning::spgemm
