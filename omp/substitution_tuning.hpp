// The tuning constants of substitution on threads. No result depends on them, but for `long_row`.
// Work is counted in entries, with `row_work` more for each row.
#pragma once

#include "rowan/types.hpp"

namespace rowan::detail::omp::tuning {

/// A row's own loads and store, and the wait for the row before.
inline constexpr Size row_work = 3;

/// With less work than this, a triangle stays in one core's cache and threads cannot win.
inline constexpr Size min_scheduled_work = 100000;

/// Long runs of rows suit the prefetchers. Where they leave threads idle, short ones are tried.
inline constexpr Size long_run_work = 2048;
inline constexpr Size short_run_work = 512;

/// The jump to a run's part of the vectors.
inline constexpr Size run_overhead = 8;

/// A task costs about this much before its first row: its flags and the first entries of x come
/// from other cores.
inline constexpr Size task_overhead = 400;
inline constexpr Size min_task_work = 384;

/// Some microseconds, after which a waiting thread does the tasks of those that are missing.
inline constexpr int spins_before_helping = 400;

/// From this length on, a row is summed in four parts, which hides the latency of an addition.
inline constexpr Size long_row = 8;

/// Elimination searches a pivot's row, and does not walk it, if it is this many times longer than
/// the row that it is subtracted from.
inline constexpr Size search_ratio = 16;

}  // namespace rowan::detail::omp::tuning
