// Both substitutions with a Cholesky factor, in one launch. A block takes one strip of a front for
// one right-hand side, and waits for the values that it needs as in cuda/wavefront.cuh.
#pragma once

#include "core/kernels/cholesky.hpp"
#include "cuda/load.cuh"
#include "cuda/wavefront.cuh"

namespace rowan::detail::cuda::strips {

using cholesky::Strip;
using cholesky::Supernode;

/// A lane stands for a row, and a warp takes this many of every `Strip::edge` columns.
inline constexpr int columns_per_warp = 8;
inline constexpr int warps = Strip::edge / columns_per_warp;
inline constexpr int threads = warps * tuning::warp_size;
static_assert(Strip::edge == tuning::warp_size);

/// As many as the registers hold: a block that waits has its entries of L loaded by its turn.
inline constexpr int blocks_per_multiprocessor = 8;

template <class N>
struct Shared {
  /// The strip's square on the diagonal, by columns.
  N square[Strip::edge][Strip::edge + 1];
  N sums[warps][Strip::edge];
};

template <class N>
class StripWork {
 public:
  /// `fronts` has a place for each row of each front, and then for each of the solution.
  __device__ StripWork(const cholesky::Structure& l, const cholesky::Solve<N>& k,
                       const Strip& strip, Size vector, N* fronts, Shared<N>& shared)
      : l_(l),
        k_(k),
        node_(l.supernodes[strip.supernode]),
        first_(strip.row * Strip::edge),
        pivots_(max(min(node_.width - first_, Strip::edge), 0)),
        vector_(vector),
        fronts_(fronts),
        shared_(shared) {
    N entries[columns_per_warp];
    fetch(first_ + lane(), first_, entries);
#pragma unroll
    for (int c = 0; c < columns_per_warp; ++c) shared_.square[own_col() + c][lane()] = entries[c];
  }

  __device__ void forward() const {
    const int row = first_ + lane();
    N* const front = fronts_ + node_.front();
    N sum = warp() == 0 && lane() < pivots_ ? *k_.sign * k_.b(vertex(), vector_) : N{};
    for (int s = node_.child, turn = 0; s >= 0; s = l_.supernodes[s].sibling, ++turn) {
      if (turn % warps != warp()) continue;
      const Supernode& child = l_.supernodes[s];
      const std::int32_t* const places = l_.in_parent + child.rows;
      const int at = cholesky::first_from(places, child.below, row);
      if (at < child.below && places[at] == row) {
        sum += wavefront::await(fronts_ + child.front() + child.width + at);
      }
    }
    for (int col = 0; col < min(first_, node_.width); col += Strip::edge) {
      N entries[columns_per_warp];
      fetch(row, col, entries);
      const int j = col + own_col() + lane();
      const N y = lane() < columns_per_warp && j < node_.width ? wavefront::await(front + j) : N{};
#pragma unroll
      for (int c = 0; c < columns_per_warp; ++c) sum -= entries[c] * from_lane(y, c);
    }
    shared_.sums[warp()][lane()] = sum;
    __syncthreads();
    if (warp() != 0) return;
    const Real<N> inverse = inverse_pivot();
#pragma unroll
    for (int w = 1; w < warps; ++w) sum += shared_.sums[w][lane()];
    for (int p = 0; p < pivots_; ++p) {
      const N y = from_lane(inverse * sum, p);
      if (lane() > p) sum -= shared_.square[p][lane()] * y;
    }
    if (row < node_.height()) wavefront::publish(front + row, inverse * sum);
  }

  /// Rows go from the bottom up, which is the order in which their x become known.
  __device__ void backward() const {
    N* const solution = fronts_ + l_.front_rows;
    const int height = node_.width + node_.below;
    const Size target = warp() == 0 && lane() < pivots_ ? vertex() : 0;
    N sums[columns_per_warp]{};
    for (int start = (height - 1) / Strip::edge * Strip::edge; start >= first_;
         start -= Strip::edge) {
      const int row = start + lane();
      if (row < first_ + pivots_ || row >= height) continue;
      N entries[columns_per_warp];
      fetch(row, first_, entries);
      const N x = wavefront::await(solution + l_.row_at(node_, row));
#pragma unroll
      for (int c = 0; c < columns_per_warp; ++c) sums[c] += conjugate(entries[c]) * x;
    }
#pragma unroll
    for (int c = 0; c < columns_per_warp; ++c) {
      const N total = sum_lanes(sums[c], 1, tuning::warp_size);
      if (lane() == 0) shared_.sums[0][own_col() + c] = total;
    }
    N sum = warp() == 0 && lane() < pivots_
                ? wavefront::await(fronts_ + node_.front() + first_ + lane())
                : N{};
    __syncthreads();
    if (warp() != 0) return;
    const Real<N> inverse = inverse_pivot();
    sum -= shared_.sums[0][lane()];
    for (int p = pivots_ - 1; p > 0; --p) {
      const N x = from_lane(inverse * sum, p);
      if (lane() < p) sum -= conjugate(shared_.square[lane()][p]) * x;
    }
    if (lane() >= pivots_) return;
    wavefront::publish(solution + node_.first + first_ + lane(), inverse * sum);
    k_.x(target, vector_) = inverse * sum;
  }

 private:
  __device__ static int lane() { return static_cast<int>(threadIdx.x) % tuning::warp_size; }
  __device__ static int warp() { return static_cast<int>(threadIdx.x) / tuning::warp_size; }
  __device__ static int own_col() { return warp() * columns_per_warp; }
  __device__ Size vertex() const { return l_.vertices[node_.first + first_ + lane()]; }

  __device__ Real<N> inverse_pivot() const {
    return lane() < pivots_ ? 1 / real_part(shared_.square[lane()][lane()]) : Real<N>{1};
  }

  __device__ static N from_lane(N value, int source) {
    return by_words(value, [source](unsigned word, int /*index*/) {
      return __shfl_sync(all_lanes, word, source);
    });
  }

  /// The warp's share of the columns from `col` on, with zeros for what L does not have.
  __device__ void fetch(int row, int col, N (&entries)[columns_per_warp]) const {
    const Size height = node_.height();
#pragma unroll
    for (int c = 0; c < columns_per_warp; ++c) {
      const int j = col + own_col() + c;
      entries[c] = j < node_.width && j <= row && row < height
                       ? load_cached(k_.values + node_.panel + j * height + row)
                       : N{};
    }
  }

  const cholesky::Structure& l_;
  const cholesky::Solve<N>& k_;
  const Supernode node_;
  const int first_;
  const int pivots_;
  const Size vector_;
  N* const fronts_;
  Shared<N>& shared_;
};

template <class N>
__global__ __launch_bounds__(threads) void substitute_strips(cholesky::Structure l,
                                                             cholesky::DeviceSchedule schedule,
                                                             cholesky::Solve<N> k,
                                                             wavefront::Board<N> board) {
  __shared__ Shared<N> shared;
  const Size tickets = (schedule.upward_count + schedule.downward_count) * k.cols;
  for (Size ticket = 0; (ticket = wavefront::draw(board.counter)) < tickets;) {
    const Size number = k.cols == 1 ? ticket : ticket / k.cols;
    const Size vector = ticket - number * k.cols;
    const bool is_forward = number < schedule.upward_count;
    const StripWork<N> work(
        l, k,
        is_forward ? schedule.upward[number] : schedule.downward[number - schedule.upward_count],
        vector, board.places + vector * (l.front_rows + l.columns), shared);
    if (is_forward) {
      work.forward();
    } else {
      work.backward();
    }
  }
}

}  // namespace rowan::detail::cuda::strips
