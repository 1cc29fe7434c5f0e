// Elimination within a pattern. A team of threads takes a row, and subtracts the rows of its pivots
// one after another, as their entries appear on the board.
#pragma once

#include "core/kernels/substitution.hpp"
#include "cuda/wavefront.cuh"

namespace rowan::detail::cuda::wavefront {

/// The position of `col` among sorted, unique columns, or -1. Uniqueness bounds it from both ends,
/// so that a search in a dense stretch takes no step.
__device__ inline int position_in(const substitution::Index* cols, int begin, int end, int col) {
  const int first = cols[begin];
  const int last = cols[end - 1];
  if (col < first || col > last) return -1;
  int low = end - 1 - min(last - col, end - 1 - begin);
  int high = begin + min(col - first, end - 1 - begin);
  while (low < high) {
    const int middle = low + (high - low) / 2;
    if (cols[middle] < col) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return cols[low] == col ? low : -1;
}

template <int Team>
__device__ void meet() {
  if constexpr (Team == tuning::warp_size) {
    __syncwarp();
  } else {
    __syncthreads();
  }
}

/// `Team` is a warp or the block. `order` lists the rows by level.
template <class N, int Team>
__global__ __launch_bounds__(threads) void eliminate_rows(substitution::Split split,
                                                          const substitution::Index* order,
                                                          N* values, Board<N> board) {
  using substitution::Index;
  constexpr int teams = threads / Team;
  constexpr int room = Team * tuning::staged_entries_per_thread;
  __shared__ N staged_values[teams][room];
  __shared__ Index staged_cols[teams][room];
  const int team = static_cast<int>(threadIdx.x) / Team;
  const int member = static_cast<int>(threadIdx.x) % Team;
  const int lane = member % tuning::warp_size;
  const Index* const offsets = split.a.row_offsets;
  const Index* const all_cols = split.a.col_indices;

  for (Size first = 0; (first = draw(board.counter) * teams) < split.a.rows;) {
    if (first + team >= split.a.rows) continue;
    const Index row = order[first + team];
    const Index begin = offsets[row];
    const int length = offsets[row + 1] - begin;
    const int lower = split.left[row] - begin;
    N* own = values + begin;
    const Index* cols = all_cols + begin;
    if (length <= room) {
      for (int k = member; k < length; k += Team) {
        staged_values[team][k] = own[k];
        staged_cols[team][k] = cols[k];
      }
      own = staged_values[team];
      cols = staged_cols[team];
    }
    meet<Team>();

    Index next_pivot = 0;
    Index next_end = 0;
    for (int k = 0; k < lower; ++k) {
      // Each lane looks up one of the next pivots.
      const int turn = k % tuning::warp_size;
      if (turn == 0 && lane < lower - k) {
        next_pivot = split.left[cols[k + lane]];
        next_end = offsets[cols[k + lane] + 1];
      }
      const Index pivot = __shfl_sync(all_lanes, next_pivot, turn);
      const int count = __shfl_sync(all_lanes, next_end, turn) - pivot - 1;
      const Index* const other_cols = all_cols + pivot + 1;
      const N* const other = board.places + pivot + 1;
      // The shorter of the two rows is walked, and the longer searched.
      const bool walks_other = count <= max(Team, length - k);
      const int steps = walks_other ? count : length - k - 1;
      const auto match = [&](Size step, int& to, int& from) {
        to = from = -1;
        if (step >= steps) return;
        if (walks_other) {
          from = static_cast<int>(step);
          to = position_in(cols, k + 1, length, other_cols[step]);
        } else {
          to = k + 1 + static_cast<int>(step);
          from = position_in(other_cols, 0, count, cols[to]);
        }
      };
      // The first search comes before the wait, and the first entry is polled with the pivot.
      N divisor = peek(board.places + pivot);
      N entry = walks_other && member < count ? peek(other + member) : pending<N>();
      int to = 0;
      int from = 0;
      match(member, to, from);
      const bool matches = to >= 0 && from >= 0;
      while (is_pending(divisor) || (matches && is_pending(entry))) {
        divisor = peek(board.places + pivot);
        if (matches) entry = peek(other + from);
      }
      const N factor = own[k] / divisor;
      if (matches) own[to] -= factor * entry;
      for (Size step = member + Team; step < steps; step += Team) {
        match(step, to, from);
        if (to >= 0 && from >= 0) own[to] -= factor * await(other + from);
      }
      meet<Team>();
      if (member == 0) values[begin + k] = factor;
    }
    for (Size k = Size{lower} + member; k < length; k += Team) {
      const N value = own[k];
      publish(board.places + begin + k, value);
      values[begin + k] = value;
    }
  }
}

}  // namespace rowan::detail::cuda::wavefront
