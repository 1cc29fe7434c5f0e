// The tuning constants of `optimize` on OpenMP.
#pragma once

#include "core/kernels/optimize.hpp"
#include "omp/tuning.hpp"

namespace rowan::detail::omp::tuning {

inline constexpr layout::Preferences layouts{
    .min_nonzeros = 4096,
    // Two more parallel regions take as long as this many entries gain.
    .min_split_nonzeros = Size{1} << 18,
    .min_band_rows = 8,
    .min_slice_rows = 8,
    // A matrix that the caches hold is faster as a Csr.
    .min_slice_nonzeros = Size{1} << 23,
    // A smaller x stays in a core's own cache anyway.
    .min_tiled_bytes = Size{4} << 20,
    // A panel's sums take 256 KiB, which fits any second-level cache.
    .tile_rows = 32768,
    .min_tile_panels = 64,
    .panel_bytes = Size{1} << 20};

/// The rows whose sums wait in the first-level cache while the diagonals pass.
inline constexpr Size band_rows = 1024;
inline constexpr Size min_band_tasks = 256;

/// The diagonals that are read side by side. A hardware prefetcher follows only so many streams.
/// The first figure is from an AMD EPYC with AVX2, the second from a Xeon.
inline constexpr int band_group = 7;
inline constexpr int band_group_avx512 = 16;
inline constexpr Size band_prefetch_bytes = 512;
/// A thread's share of up to this size stays in its own cache, where prefetching only costs loads.
inline constexpr Size band_cached_bytes = Size{512} << 10;

/// With several vectors, up to this many rows pass the diagonals together, with their sums in half
/// of the registers. All diagonals are read side by side, so each gets less of the cache.
inline constexpr int band_block_rows = 8;
inline constexpr Size band_block_prefetch_bytes = 128;
/// How far ahead they prefetch x and y, in registers: a page with AVX-512, where a hardware
/// prefetcher stops.
inline constexpr Size band_block_lookahead = 64;

/// How far ahead a tile prefetches x, in entries. On an EPYC, 48 take twice as long where x has
/// more lines than a panel has entries, and more than 192 gain little.
inline constexpr Size tile_lookahead = 192;

}  // namespace rowan::detail::omp::tuning
