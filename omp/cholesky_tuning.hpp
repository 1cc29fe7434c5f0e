// The constants of the Cholesky factorization on OpenMP. None changes with the number of threads.
#pragma once

#include "rowan/types.hpp"

namespace rowan::detail::omp::tuning {

/// A BLAS keeps buffers for a fixed number of callers, which is at least this in its usual builds.
inline constexpr int most_cholesky_workers = 64;

/// One thread is through a smaller factor before others have started on their subtrees.
inline constexpr Size least_entries_for_workers = 65536;

/// A factor with fewer values takes less time than loading a BLAS does.
inline constexpr Size least_entries_for_blas = 20000;

/// Up to this many multiplications, plain loops are done before a dense product has started.
inline constexpr Size most_looped_terms = 160;

/// Triangles are halved until they are this narrow: for pivots and substitution, which then go
/// column by column, and for products, which then also fill the half that nobody reads.
inline constexpr Size unblocked_width = 8;
inline constexpr Size squared_width = 48;

/// How far ahead a substitution prefetches: some kilobytes, in a tile.
inline constexpr Size columns_ahead = 8;

/// From this many right-hand sides on, a solve uses the dense product.
inline constexpr Size least_columns_for_products = 4;

}  // namespace rowan::detail::omp::tuning
