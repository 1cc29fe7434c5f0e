// Rowan's own CSR SpMV. Each block takes one piece of equal work (core/kernels/csr_split.hpp). It
// streams the piece's entries with coalesced loads, whatever the rows' lengths, leaves the products
// in shared memory, and sums them there row by row. A second launch puts split rows together in a
// fixed order, so there are no atomics and every run gives the same bits.
#pragma once

#include "core/kernels/csr_split.hpp"
#include "cuda/launch.cuh"
#include "cuda/load.cuh"

namespace rowan::detail::cuda {

inline constexpr int piece_capacity = tuning::spmv_threads * tuning::spmv_entries_per_thread;
inline constexpr int piece_length = piece_capacity - tuning::longest_whole_row;

/// Wider values and indices need more registers than a full multiprocessor has for each thread.
template <class N, class I>
inline constexpr int spmv_blocks =
    (sizeof(N) + sizeof(I) <= 12 ? tuning::resident_threads : 1024) / tuning::spmv_threads;

/// A row's entries within a piece, counted from the piece's first.
struct Segment {
  int begin;
  int end;
};

/// The entries of the piece's row number `index`.
template <class I>
__device__ Segment segment_of(const csr::Pattern<I>& a, csr::Cut<I> from, csr::Cut<I> to,
                              int index) {
  const I* offsets = a.row_offsets + from.row + index;
  return {static_cast<int>(max(__ldg(offsets), from.entry) - from.entry),
          static_cast<int>(min(__ldg(offsets + 1), to.entry) - from.entry)};
}

/// With 2^spread lanes for each row, up to a warp, a block takes all its rows at once.
__device__ inline int spread_for(int segments) {
  return min(max(__clz(max(segments, 1) - 1) - __clz(tuning::spmv_threads - 1), 0), 5);
}

/// Blocks with neighbouring numbers take the same piece for different vectors, and so find it in
/// the cache. `parts` may be null if no row is split.
template <class S, class N, class I>
__global__ __launch_bounds__(tuning::spmv_threads, spmv_blocks<N, I>)  //
    void multiply_pieces(csr::Spmv<S, N, I> k, const csr::Cut<I>* cuts, csr::Parts<N>* parts) {
  __shared__ N products[piece_capacity];
  const int thread = static_cast<int>(threadIdx.x);
  const auto vectors = static_cast<unsigned>(k.vectors);
  const unsigned piece = vectors == 1 ? blockIdx.x : blockIdx.x / vectors;
  const unsigned vector = blockIdx.x - piece * vectors;
  const csr::Cut<I> from = cuts[piece];
  const csr::Cut<I> to = cuts[piece + 1];
  const int entries = static_cast<int>(to.entry - from.entry);
  const int whole_rows = static_cast<int>(to.row - from.row);
  const int segments = whole_rows + (to.inside_row ? 1 : 0);

  I cols[tuning::spmv_entries_per_thread];
  S values[tuning::spmv_entries_per_thread];
#pragma unroll
  for (int i = 0; i < tuning::spmv_entries_per_thread; ++i) {
    const int entry = i * tuning::spmv_threads + thread;
    if (entry < entries) {
      cols[i] = load_once(k.a.col_indices + from.entry + entry);
      values[i] = load_once(k.values + from.entry + entry);
    }
  }

  const int spread = spread_for(segments);
  const int lanes = 1 << spread;
  const auto segment_at = [&](int index) {
    return index < segments ? segment_of(k.a, from, to, index) : Segment{0, 0};
  };
  int index = thread >> spread;
  Segment segment = segment_at(index);

#pragma unroll
  for (int i = 0; i < tuning::spmv_entries_per_thread; ++i) {
    const int entry = i * tuning::spmv_threads + thread;
    if (entry < entries) products[entry] = times(values[i], load_cached(&k.x(cols[i], vector)));
  }
  __syncthreads();

  const auto sum_of = [&](Segment range, int width) {
    N sum{};
    for (int entry = range.begin + (thread & (width - 1)); entry < range.end; entry += width) {
      sum += products[entry];
    }
    return sum_lanes(sum, 1, width);
  };
  const bool leads = (thread & (lanes - 1)) == 0;
  while (__any_sync(all_lanes, index < segments)) {
    const bool is_long = segment.end - segment.begin > tuning::longest_lane_sum * lanes;
    N sum = sum_of(is_long ? Segment{0, 0} : segment, lanes);
    for (unsigned todo = __ballot_sync(all_lanes, is_long && leads); todo != 0; todo &= todo - 1) {
      const int owner = __ffs(static_cast<int>(todo)) - 1;
      const N total = sum_of({__shfl_sync(all_lanes, segment.begin, owner),
                              __shfl_sync(all_lanes, segment.end, owner)},
                             tuning::warp_size);
      if (thread % tuning::warp_size == owner) sum = total;
    }
    if (leads && index < segments) {
      if (index == whole_rows) {
        parts[blockIdx.x].tail = sum;
      } else if (index == 0 && from.inside_row) {
        parts[blockIdx.x].head = sum;
      } else {
        blend(k.alpha, sum, k.beta, k.y(from.row + index, vector));
      }
    }
    index += tuning::spmv_threads >> spread;
    segment = segment_at(index);
  }
}

/// One warp for each piece, with 2^vector_bits lanes side by side for the vectors. If the piece
/// left the head of a row, the warp adds the tails that the pieces before it left.
template <class S, class N, class I>
__global__ void finish_split_rows(csr::Spmv<S, N, I> k, Size pieces, const csr::Cut<I>* cuts,
                                  const csr::Parts<N>* parts, int vector_bits) {
  const Size piece = (Size{blockIdx.x} * blockDim.x + threadIdx.x) / tuning::warp_size;
  const int lane = static_cast<int>(threadIdx.x) % tuning::warp_size;
  const Size vector = min(Size{lane & ((1 << vector_bits) - 1)}, k.vectors - 1);
  if (piece >= pieces) return;
  const csr::Cut<I> from = cuts[piece];
  if (!from.inside_row || cuts[piece + 1].row == from.row) return;
  N sum{};
#pragma unroll 4
  for (Size earlier = path_start(k.a, from.row) / piece_length + (lane >> vector_bits);
       earlier < piece; earlier += tuning::warp_size >> vector_bits) {
    sum += parts[earlier * k.vectors + vector].tail;
  }
  sum = sum_lanes(sum, 1 << vector_bits, tuning::warp_size);
  if (lane >= k.vectors) return;
  blend(k.alpha, sum + parts[piece * k.vectors + vector].head, k.beta, k.y(from.row, vector));
}

}  // namespace rowan::detail::cuda
