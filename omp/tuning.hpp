// The OpenMP backend's tuning constants. Those that fix the order of sums do not depend on the
// number of threads, so neither does any result.
#pragma once

#include <algorithm>
#include <cstddef>

#include "rowan/types.hpp"

namespace rowan::detail::omp::tuning {

/// Starting and joining a team costs a few microseconds, which is what this many entries take on
/// one core. Less work runs on the calling thread.
inline constexpr Size min_parallel_entries = 12288;

/// With this many tasks a thread, those that finish early take over the others' tasks. With fewer,
/// looking for them costs more than it saves.
inline constexpr Size min_tasks_for_stealing = 32;

/// Independent partial sums in a sweep: enough to hide an addition's latency at any vector width.
inline constexpr int lanes = 8;

/// The rows that a sweep takes at a time, so that all columns of them stay in the cache.
inline constexpr Size tile_rows = 512;

/// A sweep's tasks. More balance better, but their partial sums are added by one thread.
inline constexpr Size max_sweep_tasks = 1024;

/// SpMV's pieces, in rows plus entries. Finding a piece's start is a binary search, which should be
/// a small part of its time. Beyond the caches it waits for memory several times, so from
/// `enough_pieces` on they grow to `ample_piece_length` before they grow in number. Such a piece
/// still stays in a core's cache from one vector to the next.
inline constexpr Size min_piece_length = 2048;
inline constexpr Size enough_pieces = 512;
inline constexpr Size ample_piece_length = 16384;
inline constexpr Size max_pieces = 2048;

/// For `steps` rows and entries, each of which is a square block of this side.
constexpr Size piece_length(Size steps, Size side = 1) {
  return (std::max)(std::clamp(steps / enough_pieces + 1, min_piece_length / side / side,
                               ample_piece_length / side / side),
                    steps / max_pieces + 1);
}

/// How far ahead SpMV prefetches the matrix, in entries. Hardware prefetchers stop at each page.
/// On an EPYC, half as far is up to a tenth slower, and twice as far no faster.
inline constexpr Size prefetch_entries = 768;

/// The tasks of a scan or a sort. One thread goes through a table with a row for each.
inline constexpr Size max_chunks = 128;

/// A radix sort writes to this power of two of places at once, which the caches must hold.
inline constexpr int max_digit_bits = 11;

/// Copies and first touches are threaded from this size on, in blocks of `block_bytes`.
inline constexpr std::size_t min_parallel_bytes = std::size_t{1} << 20;
inline constexpr std::size_t block_bytes = std::size_t{1} << 16;

/// A strip of a batch goes by diagonals if those have at most this many slots for each entry.
inline constexpr Size most_strip_padding = 3;

}  // namespace rowan::detail::omp::tuning
