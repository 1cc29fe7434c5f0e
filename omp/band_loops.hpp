// The inner loops of the product with shared diagonals, which exist once for each instruction set.
#pragma once

#include "core/kernels/bands.hpp"
#include "omp/optimize_tuning.hpp"
#include "omp/simd.hpp"

namespace rowan::detail::omp {

/// A diagonal's values, and the entries of x that they multiply, from some row on.
template <class S, class N>
struct BandStream {
  const S* values;
  const N* x;
};

/// Four vectors of any instruction set divide this many rows.
inline constexpr Size band_step = 64;

/// omp/band_rows.hpp says what each does.
template <class S, class N>
struct BandLoops {
  void (*add_diagonals)(const BandStream<S, N>* streams, int count, Size rows, N* sums,
                        bool prefetches);
  bool (*store_rows)(const N* sums, Size rows, N alpha, N beta, N* y);
  /// The most diagonals for one call of `add_diagonals`.
  int group = tuning::band_group;
  bool prefetches = true;
};

template <class S, class N>
BandLoops<S, N> band_loops(Simd simd);

/// Finishes the rows `begin` to `end`, for any vectors with any stride.
template <class S, class N>
void multiply_band_vectors(Simd simd, const bands::Spmv<S, N>& k, Size begin, Size end);

}  // namespace rowan::detail::omp
