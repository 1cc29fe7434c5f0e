// The sweeps of an iteration on one real column. Without the general kernel's indexing they fit in
// fewer registers, and so keep enough loads in flight to fill the memory's bandwidth.
#pragma once

#include <algorithm>
#include <cstddef>

#include "core/kernels/iteration.hpp"
#include "cuda/sweep.cuh"

namespace rowan::detail::cuda {

/// How to run a step. A method's file specialises `column_plan` for those of its iteration.
struct ColumnPlan {
  /// The blocks for each multiprocessor, which limit the registers. With 0, the general kernel
  /// runs.
  int blocks = 0;
  /// Whether to start at the last row, which the kernel before has left in the cache.
  bool backwards = false;
};

template <class Step>
inline constexpr ColumnPlan column_plan{};

template <class S>
inline constexpr ColumnPlan column_plan<Gather<S>>{4};

template <class Step>
inline constexpr int resident_blocks =
    (std::min)(column_plan<Step>.blocks, tuning::resident_threads / tuning::sweep_threads);

/// Not inlined, so that its registers do not count against the loop's.
template <class Step>
__device__ __noinline__ void finish_column(const Sweep<Step> k, const typename Step::Sum sum) {
  k.conclude(0, sum);
}

/// `last` is the last row, rounded up to whole warps, for going backwards; or else 0.
template <class Step>
__global__ __launch_bounds__(tuning::sweep_threads, resident_blocks<Step>)  //
    void column_kernel(Sweep<Step> k, Size last, typename Step::Sum* of_block, unsigned* counter) {
  const typename Step::State state = *k.state;
  if (!k.step.active(state)) return;
  const auto for_each_row = [&](const auto& body) {
    const Size first = Size{blockIdx.x} * tuning::sweep_threads + threadIdx.x;
    const Size stride = Size{gridDim.x} * tuning::sweep_threads * (last != 0 ? -1 : 1);
    Size row = last != 0 ? last - first : first;
    if (last != 0 && row >= k.rows) row += stride;
#pragma unroll 1
    for (; row >= 0 && row < k.rows; row += stride) body(At{row, 0, row});
  };
  if constexpr (has_sum<Step>) {
    using Sum = typename Step::Sum;
    Sum sum{};
    for_each_row([&](At at) { sum = sum + k.step(at, state); });
    sum = sum_block(sum, Tiling{0});
    if (gridDim.x > 1) {
      if (threadIdx.x == 0) of_block[blockIdx.x] = sum;
      if (!is_last_block(counter)) return;
      sum = Sum{};
      for (unsigned block = threadIdx.x; block < gridDim.x; block += tuning::sweep_threads) {
        sum = sum + of_block[block];
      }
      sum = sum_block(sum, Tiling{0});
    }
    if (threadIdx.x == 0) finish_column(k, sum);
  } else {
    for_each_row([&](At at) { k.step(at, state); });
  }
}

template <class Step>
void run_column(Context& context, const Sweep<Step>& k) {
  constexpr ColumnPlan plan = column_plan<Step>;
  const Size blocks = std::clamp<Size>(blocks_for(k.rows, tuning::sweep_threads), 1,
                                       Size{context.multiprocessors()} * plan.blocks);
  const Size last =
      plan.backwards ? blocks_for(k.rows, tuning::warp_size) * tuning::warp_size - 1 : 0;
  std::size_t bytes = 0;
  if constexpr (has_sum<Step>) bytes = sizeof(typename Step::Sum);
  const Context::Scratch of_block(context, static_cast<std::size_t>(blocks) * bytes);
  queue(context, column_kernel<Step>,
        {static_cast<unsigned>(blocks), tuning::sweep_threads, sweep_warps * bytes}, k, last,
        of_block.as<typename Step::Sum>(), context.block_counter());
}

template <template <class> class Step, class T>
void run(Context& context, const Sweep<Step<T>>& k) {
  // Only a step with a plan need have a Number.
  if constexpr (column_plan<Step<T>>.blocks > 0) {
    if constexpr (!is_complex<typename Step<T>::Number>) {
      if (k.cols == 1) return run_column(context, k);
    }
  }
  run<Step<T>>(context, k);
}

}  // namespace rowan::detail::cuda
