// The tuning constants of substitution and elimination on the device.
#pragma once

namespace rowan::detail::cuda::tuning {

/// The block of every kernel whose rows wait for others.
inline constexpr int wavefront_threads = 256;

/// The entries that a lane of a solve holds in registers while it waits.
inline constexpr int entries_in_wait = 4;

/// Blocks are started for this many levels, so that a row's loads are over before its turn comes.
/// More would only crowd the second-level cache with their polling.
inline constexpr int levels_in_flight = 8;

/// The entries of a row that each thread of its team keeps in shared memory during elimination.
inline constexpr int staged_entries_per_thread = 4;

/// Elimination gives each row a block, and not a warp, if a row is longer than the first figure
/// and the average row longer than the second.
inline constexpr int longest_warp_row = 512;
inline constexpr int average_warp_row = 32;

}  // namespace rowan::detail::cuda::tuning
