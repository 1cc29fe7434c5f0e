// CSR times one vector, for long rows that reach across more of x than the cache holds. The columns
// are cut into panels, and all rows go through one panel before the next, so that x comes from
// memory once. The matrix stays as it is: the plan has the places where the rows cross the borders.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "cuda/csr_tuning.hpp"
#include "cuda/launch.cuh"
#include "cuda/load.cuh"
#include "cuda/tile_survey.cuh"

namespace rowan::detail::cuda {

struct PanelPlan {
  /// 0 if panels do not pay.
  int count = 0;
  /// For each panel but the first, where each row's part of it starts.
  std::shared_ptr<void> starts;
};

/// The entries of the rows whose first and last columns are more than a panel apart.
struct CountFarEntries : Reduction<void, Size> {
  csr::Pattern<std::int32_t> a;

  __device__ Size operator()(At at, const Size& /*state*/) const {
    const Size begin = a.row_offsets[at.row];
    const Size end = a.row_offsets[at.row + 1];
    const Size reach = end > begin ? a.col_indices[end - 1] - a.col_indices[begin] : 0;
    return reach > tuning::panel_columns ? end - begin : 0;
  }
};

/// Over the panels but the first, and the rows.
struct FindPanelStarts {
  using Family = void;
  csr::Pattern<std::int32_t> a;
  Size width;
  Packed<std::int32_t> starts;

  __device__ void operator()(At at) const {
    starts[at] = static_cast<std::int32_t>(csr::lower_bound(
        a.col_indices, a.row_offsets[at.col], a.row_offsets[at.col + 1], (at.row + 1) * width));
  }
};

/// Waits for the stream.
inline PanelPlan plan_panels(Context& context, const csr::Pattern<std::int32_t>& a,
                             const RowSurvey& survey) {
  if (a.nonzeros < (std::max)(tuning::min_panel_nonzeros, a.cols) ||
      survey.longest_row > a.nonzeros / tuning::min_panel_rows || 2 * survey.nearby_rows > a.rows) {
    return {};
  }
  const Size count =
      (std::min)({blocks_for(a.cols, tuning::panel_columns),
                  a.nonzeros / a.rows / tuning::min_panel_entries, tuning::max_panels});
  if (count < 2) return {};
  Size far_entries = 0;
  const Context::Scratch result(context, sizeof(far_entries));
  run(context, Sweep<CountFarEntries>{a.rows, 1, result.as<Size>(), {{}, a}});
  context.copy(Direction::to_host, result.as<Size>(), &far_entries, sizeof(far_entries));
  if (2 * far_entries < a.nonzeros) return {};

  const auto bytes = static_cast<std::size_t>((count - 1) * a.rows) * sizeof(std::int32_t);
  PanelPlan plan{static_cast<int>(count), context.allocate(bytes)};
  auto* const starts = static_cast<std::int32_t*>(plan.starts.get());
  run(context, Map<FindPanelStarts>{count - 1, a.rows, {a, blocks_for(a.cols, count), {starts}}});
  // Another stream may use the plan next.
  context.synchronize();
  return plan;
}

/// A group of lanes sums one row's part of the panel `blockIdx.y`.
template <class S, class N, int Lanes, int Batch, int Threads>
__global__ __launch_bounds__(Threads)  //
    void multiply_panels(csr::Spmv<S, N, std::int32_t> k, const std::int32_t* starts, N* sums) {
  const Size row = (Size{blockIdx.x} * Threads + threadIdx.x) / Lanes;
  const Size place = blockIdx.y * k.a.rows + row;
  const int lane = static_cast<int>(threadIdx.x % Lanes);
  N sum{};
  if (row < k.a.rows) {
    const int begin = __ldg(blockIdx.y == 0 ? k.a.row_offsets + row : starts + (place - k.a.rows));
    const int end = __ldg(blockIdx.y + 1 == gridDim.y ? k.a.row_offsets + row + 1 : starts + place);
    const std::int32_t* const own_cols = k.a.col_indices + begin;
    const S* const own_values = k.values + begin;
    const int length = end - begin;
#pragma unroll 1
    for (int at = lane; at < length; at += Lanes * Batch) {
      int cols[Batch];
      S values[Batch];
      N x[Batch];
#pragma unroll
      for (int i = 0; i < Batch; ++i) {
        if (at + i * Lanes < length) {
          cols[i] = load_once(own_cols + at + i * Lanes);
          values[i] = load_once(own_values + at + i * Lanes);
        }
      }
#pragma unroll
      for (int i = 0; i < Batch; ++i) {
        if (at + i * Lanes < length) x[i] = load_cached(k.x.data + cols[i]);
      }
#pragma unroll
      for (int i = 0; i < Batch; ++i) {
        if (at + i * Lanes < length) sum += times(values[i], x[i]);
      }
    }
  }
  sum = sum_lanes(sum, 1, Lanes);
  if (lane == 0 && row < k.a.rows) sums[place] = sum;
}

template <int Lanes, int Batch, int Threads, class S, class N>
void queue_panels(Context& context, int panels, const csr::Spmv<S, N, std::int32_t>& k,
                  const std::int32_t* starts, N* sums) {
  const dim3 blocks(static_cast<unsigned>(blocks_for(k.a.rows * Lanes, Threads)),
                    static_cast<unsigned>(panels));
  queue(context, multiply_panels<S, N, Lanes, Batch, Threads>, {blocks, Threads}, k, starts, sums);
}

template <class N>
__global__ void add_panels(Size rows, int panels, const N* sums, N alpha, N beta, View<N> y) {
  const Size row = Size{blockIdx.x} * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  N sum{};
  for (int panel = 0; panel < panels; ++panel) sum += sums[panel * rows + row];
  blend(alpha, sum, beta, y(row, 0));
}

/// For one vector without gaps.
template <class S, class N>
void multiply_by_panels(Context& context, const PanelPlan& plan,
                        const csr::Spmv<S, N, std::int32_t>& k) {
  const Size rows = k.a.rows;
  const Context::Scratch sums(context, static_cast<std::size_t>(plan.count * rows) * sizeof(N));
  const auto* const starts = static_cast<const std::int32_t*>(plan.starts.get());
  queue_panels<tuning::panel_lanes, tuning::panel_batch, tuning::panel_threads>(
      context, plan.count, k, starts, sums.as<N>());
  queue(context, add_panels<N>,
        {static_cast<unsigned>(blocks_for(rows, tuning::sweep_threads)), tuning::sweep_threads},
        rows, plan.count, sums.as<N>(), k.alpha, k.beta, k.y);
}

}  // namespace rowan::detail::cuda
