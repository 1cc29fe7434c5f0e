// The product with shared diagonals: a thread for each row, or with several vectors a group of
// lanes. No address depends on a load, so a thread has all of a batch in flight at once.
#pragma once

#include "core/kernels/bands.hpp"
#include "cuda/dots.cuh"
#include "cuda/launch.cuh"
#include "cuda/load.cuh"
#include "cuda/pairs.cuh"

// Lets a kernel index into a parameter without copying it, from sm_70 on.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
#define ROWAN_GRID_CONSTANT __grid_constant__
#else
#define ROWAN_GRID_CONSTANT
#endif

namespace rowan::detail::cuda {

/// One row of A x, where `load_x(col)` gives an entry of x. `a` should be a kernel's parameter.
template <int Batch, class S, class LoadX>
__device__ auto band_row(const bands::Matrix<S>& a, Size row, const LoadX& load_x) {
  using N = decltype(load_x(0U));
  const S* const values = a.values + row;
  N sum = 0;
  for (int first = 0; first < a.diagonals.count; first += Batch) {
    S stored[Batch];
    N x[Batch];
#pragma unroll
    for (int i = 0; i < Batch; ++i) {
      const int k = first + i;
      stored[i] = -S{0};
      x[i] = 0;
      if (k >= a.diagonals.count) continue;
      // A column before the first wraps round to one beyond the last.
      const auto col = static_cast<unsigned>(row) + static_cast<unsigned>(a.diagonals.offsets[k]);
      if (col >= static_cast<unsigned>(a.cols)) continue;
      stored[i] = load_cached(values + a.starts[k]);
      x[i] = load_x(col);
    }
#pragma unroll
    for (int i = 0; i < Batch; ++i) {
      if (!bands::is_padding(stored[i])) sum += times(stored[i], x[i]);
    }
  }
  return sum;
}

/// For one vector without gaps.
template <class S, class N, int Batch, int Threads, int Blocks>
__global__ __launch_bounds__(Threads, Blocks)  //
    void multiply_bands(const ROWAN_GRID_CONSTANT bands::Matrix<S> a, layout::Operands<N> k) {
  const Size row = Size{blockIdx.x} * Threads + threadIdx.x;
  N sum = 0;
  if (row < a.rows) {
    const bool has_row = a.has_row(row);
    sum = band_row<Batch>(a, row, [&](unsigned col) { return load_cached(k.x.data + col); });
    if (has_row) k(row, 0, sum);
  }
  if (k.dots.parts == nullptr) return;
  store_block_dots(k.dots, blockIdx.x, row < a.rows ? k.dots.of(row, sum) : DotSums<N>{});
}

/// For any vectors with any stride. A row has 2^width_bits lanes.
template <class S, class N, int Pairs, int Batch, int Threads, int Blocks>
__global__ __launch_bounds__(Threads, Blocks)  //
    void multiply_band_vectors(const ROWAN_GRID_CONSTANT bands::Matrix<S> a, layout::Operands<N> k,
                               int width_bits) {
  const Size row = (Size{blockIdx.x} * Threads + threadIdx.x) >> width_bits;
  if (row >= a.rows || !a.has_row(row)) return;
  const auto pairs = pairs_of<Pairs, N>(k, width_bits);
  const auto last_col = static_cast<unsigned>(a.cols - 1);
  const S* const values = kept(a.values + row);
  decltype(pairs.load(0U)) sum{};
  // Unlike `band_row` it has no branch, since here the instructions set the pace. The last batch
  // reads on into the unused diagonals.
  static_assert(bands::max_diagonals % Batch == 0);
#pragma unroll 1
  for (int first = 0; first < a.diagonals.count; first += Batch) {
    S stored[Batch];
    decltype(sum) x[Batch];
#pragma unroll
    for (int i = 0; i < Batch; ++i) {
      const int d = first + i;
      const auto col = static_cast<unsigned>(row) + static_cast<unsigned>(a.diagonals.offsets[d]);
      const S* const value = values + a.starts[d];
      stored[i] = d < a.diagonals.count && col <= last_col ? load_cached(value) : -S{0};
      x[i] = pairs.load(min(col, last_col));
    }
#pragma unroll
    for (int i = 0; i < Batch; ++i) {
      if (!bands::is_padding(stored[i])) sum = sum + times(stored[i], x[i]);
    }
  }
  pairs.store(k, row, sum);
}

}  // namespace rowan::detail::cuda
