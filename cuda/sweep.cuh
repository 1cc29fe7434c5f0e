// Map and Sweep on the device. A sweep is one launch: the block that finishes last adds up all
// blocks' sums, in the order of their numbers, and runs the step's `finish`.
#pragma once

#include <algorithm>

#include "core/kernels/family_table.hpp"
#include "core/kernels/sweep.hpp"
#include "cuda/launch.cuh"

namespace rowan::detail::cuda {

/// Neighbouring threads take neighbouring entries: up to a warp's width of columns, then rows.
/// Blocks go down the rows in x, and across the columns in y.
struct Tiling {
  int shift;

  __host__ __device__ int width() const { return 1 << shift; }
  __host__ __device__ int height() const { return tuning::sweep_threads >> shift; }
  __device__ int col() const { return static_cast<int>(threadIdx.x) & (width() - 1); }
  __device__ int row() const { return static_cast<int>(threadIdx.x) >> shift; }

  /// Calls `body(at)` for this thread's entries of a column.
  template <class Body>
  __device__ void down(Size rows, Size cols, Size col, const Body& body) const {
    const Size step = Size{gridDim.x} * height();
    for (Size i = Size{blockIdx.x} * height() + row(); i < rows; i += step) {
      body(At{i, col, i * cols + col});
    }
  }

  static Tiling of(Size cols) {
    Tiling tiling{0};
    while (tiling.width() < cols && tiling.width() < tuning::warp_size) ++tiling.shift;
    return tiling;
  }

  Grid grid(const Context& context, Size rows, Size cols) const {
    const Size most = Size{context.multiprocessors()} * tuning::sweep_blocks_per_multiprocessor;
    const Size across = (std::min)(blocks_for(cols, width()), most);
    const Size downward = std::clamp<Size>(blocks_for(rows, height()), 1, most / across);
    return {dim3(static_cast<unsigned>(downward), static_cast<unsigned>(across)),
            tuning::sweep_threads};
  }
};

template <class Body>
__global__ __launch_bounds__(tuning::sweep_threads) void map_kernel(Map<Body> k, Tiling tiling) {
  const Size step = Size{gridDim.y} * tiling.width();
  for (Size col = Size{blockIdx.y} * tiling.width() + tiling.col(); col < k.cols; col += step) {
    tiling.down(k.rows, k.cols, col, k.body);
  }
}

template <class Body>
void run(Context& context, const Map<Body>& k) {
  const Tiling tiling = Tiling::of(k.cols);
  queue(context, map_kernel<Body>, tiling.grid(context, k.rows, k.cols), k, tiling);
}

template <class Step>
__global__ __launch_bounds__(tuning::sweep_threads) void step_kernel(Sweep<Step> k, Tiling tiling) {
  const Size step = Size{gridDim.y} * tiling.width();
  for (Size col = Size{blockIdx.y} * tiling.width() + tiling.col(); col < k.cols; col += step) {
    const typename Step::State state = k.state[col];
    if (k.step.active(state)) tiling.down(k.rows, k.cols, col, [&](At at) { k.step(at, state); });
  }
}

inline constexpr int sweep_warps = tuning::sweep_threads / tuning::warp_size;

/// Each column's sum over the block, in the threads of its first row.
template <class Sum>
__device__ Sum sum_block(Sum sum, Tiling tiling) {
  extern __shared__ double shared_words[];
  Sum* const of_warp = reinterpret_cast<Sum*>(shared_words);
  const int thread = static_cast<int>(threadIdx.x);
  sum = sum_lanes(sum, tiling.width(), tuning::warp_size);
  if (thread % tuning::warp_size < tiling.width()) {
    of_warp[thread / tuning::warp_size * tiling.width() + tiling.col()] = sum;
  }
  __syncthreads();
  if (tiling.row() == 0) {
#pragma unroll 1
    for (int warp = 1; warp < sweep_warps; ++warp)
      sum = sum + of_warp[warp * tiling.width() + thread];
  }
  __syncthreads();
  return sum;
}

/// Whether every other block has passed this point. Their writes are then visible.
__device__ inline bool is_last_block(unsigned* counter) {
  __threadfence();
  __syncthreads();
  const unsigned last = gridDim.x * gridDim.y - 1;
  const bool is_last = __syncthreads_or(threadIdx.x == 0 && atomicInc(counter, last) == last) != 0;
  if (is_last) __threadfence();
  return is_last;
}

template <class Step>
__global__ __launch_bounds__(tuning::sweep_threads) void sum_kernel(Sweep<Step> k, Tiling tiling,
                                                                    typename Step::Sum* of_block,
                                                                    unsigned* counter) {
  using Sum = typename Step::Sum;
  const auto active = [&](Size col) { return col < k.cols && k.step.active(k.state[col]); };

  const Size step = Size{gridDim.y} * tiling.width();
  for (Size first = Size{blockIdx.y} * tiling.width(); first < k.cols; first += step) {
    const Size col = first + tiling.col();
    Sum sum{};
    if (active(col)) {
      const typename Step::State state = k.state[col];
      tiling.down(k.rows, k.cols, col, [&](At at) { sum = sum + k.step(at, state); });
    }
    sum = sum_block(sum, tiling);
    if (tiling.row() == 0 && col < k.cols) of_block[col * gridDim.x + blockIdx.x] = sum;
  }
  if (!is_last_block(counter)) return;

  for (Size first = 0; first < k.cols; first += tiling.width()) {
    const Size col = first + tiling.col();
    const bool is_active = active(col);
    Sum sum{};
    for (Size block = tiling.row(); is_active && block < gridDim.x; block += tiling.height()) {
      // Past this multiprocessor's cache, which has not seen the other blocks' writes.
      const auto* words = reinterpret_cast<const unsigned*>(of_block + col * gridDim.x + block);
      sum = sum +
            by_words(Sum{}, [&](unsigned /*word*/, int index) { return __ldcg(words + index); });
    }
    sum = sum_block(sum, tiling);
    if (tiling.row() == 0 && is_active) k.conclude(col, sum);
  }
}

template <class Step>
void run(Context& context, const Sweep<Step>& k) {
  const Tiling tiling = Tiling::of(k.cols);
  Grid grid = tiling.grid(context, k.rows, k.cols);
  if constexpr (has_sum<Step>) {
    using Sum = typename Step::Sum;
    const Context::Scratch of_block(context,
                                    static_cast<std::size_t>(k.cols) * grid.blocks.x * sizeof(Sum));
    grid.shared_bytes = static_cast<std::size_t>(sweep_warps * tiling.width()) * sizeof(Sum);
    queue(context, sum_kernel<Step>, grid, k, tiling, of_block.as<Sum>(), context.block_counter());
  } else {
    queue(context, step_kernel<Step>, grid, k, tiling);
  }
}

}  // namespace rowan::detail::cuda
