// CSR times several vectors, on the pieces of cuda/csr_spmv.cuh. A block copies its piece to shared
// memory, and deals it to its groups of lanes (cuda/pairs.cuh): by rows where those are short and
// alike, so that neighbouring groups read neighbouring rows of x, and otherwise in equal runs.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "cuda/csr_spmv.cuh"
#include "cuda/csr_tuning.hpp"
#include "cuda/pairs.cuh"

namespace rowan::detail::cuda {

/// Whether a piece fits the shared memory that every architecture has.
template <class S, class I>
inline constexpr bool has_spmm = sizeof(S) + sizeof(I) <= 12;

/// Copies a piece's entries to shared memory. All threads call it.
template <class S, class N, class I>
__device__ void stage_piece(const csr::Spmv<S, N, I>& k, I first, int entries, I* cols, S* values) {
#pragma unroll
  for (int i = 0; i < tuning::spmv_entries_per_thread; ++i) {
    const int entry = i * tuning::spmv_threads + static_cast<int>(threadIdx.x);
    if (entry < entries) {
      cols[entry] = load_once(k.a.col_indices + first + entry);
      values[entry] = load_once(k.values + first + entry);
    }
  }
  __syncthreads();
}

/// For pieces of whole rows. Where those are fewer than the groups, several groups share a row.
template <class S, class N, class I>
__global__ __launch_bounds__(tuning::spmv_threads, tuning::spmm_blocks)  //
    void multiply_row_vectors(csr::Spmv<S, N, I> k, const csr::Cut<I>* cuts, Pairing pairing) {
  __shared__ S values[piece_capacity];
  __shared__ I cols[piece_capacity];
  const int thread = static_cast<int>(threadIdx.x);
  const csr::Cut<I> from = cuts[blockIdx.x];
  const csr::Cut<I> to = cuts[blockIdx.x + 1];
  const int rows = static_cast<int>(to.row - from.row);
  stage_piece(k, from.entry, static_cast<int>(to.entry - from.entry), cols, values);

  const int width = 1 << pairing.width_bits;
  const int spread = max(spread_for(rows), pairing.width_bits);
  const int lane = thread & ((1 << spread) - 1);
  const Pair<N> pair(k, 2 * (thread & (width - 1)), pairing.aligned);
  for (int index = thread >> spread; __any_sync(all_lanes, index < rows);
       index += tuning::spmv_threads >> spread) {
    const Segment row = index < rows ? segment_of(k.a, from, to, index) : Segment{0, 0};
    const Two<N> own = sum_in_batches<tuning::csr_tile_unroll>(
        row.begin + (lane >> pairing.width_bits), row.end, 1 << (spread - pairing.width_bits),
        [&](int at) { return pair.load(cols[at]); },
        [&](int at, Two<N> x) { return times(values[at], x); });
    const Two<N> sum = sum_lanes(own, width, 1 << spread);
    if (index < rows && lane < width) pair.store(k, from.row + index, sum);
  }
}

template <class S, class I>
struct StagedPiece {
  /// The sign bit marks the last entry that the piece has of a row.
  static constexpr I last_of_row = (std::numeric_limits<I>::min)();

  I cols[piece_capacity];
  S values[piece_capacity];
  /// For the marked entries, the row's number within the piece.
  std::uint16_t rows[piece_capacity];
};

/// For rows of any lengths. A row that spans several runs is added up in their order.
template <class S, class N, class I, int Batch = tuning::run_batch,
          int Blocks = tuning::spmm_blocks>
__global__ __launch_bounds__(tuning::spmv_threads, Blocks)  //
    void multiply_run_vectors(csr::Spmv<S, N, I> k, const csr::Cut<I>* cuts, csr::Parts<N>* parts,
                              Pairing pairing) {
  using Piece = StagedPiece<S, I>;
  static_assert(sizeof(Piece) >= tuning::spmv_threads * sizeof(Two<N>));
  __shared__ __align__(16) char memory[sizeof(Piece)];
  Piece& piece = *reinterpret_cast<Piece*>(memory);
  const int thread = static_cast<int>(threadIdx.x);
  const csr::Cut<I> from = cuts[blockIdx.x];
  const csr::Cut<I> to = cuts[blockIdx.x + 1];
  const int entries = static_cast<int>(to.entry - from.entry);
  const int whole_rows = static_cast<int>(to.row - from.row);
  const int segments = whole_rows + (to.inside_row ? 1 : 0);
  const auto store = [&](int index, int vector, Two<N> sum) {
    if (index < whole_rows && (index > 0 || !from.inside_row)) {
      return Pair<N>(k, vector, pairing.aligned).store(k, from.row + index, sum);
    }
    csr::Parts<N>* const own = parts + blockIdx.x * k.vectors + vector;
    const auto part = index == whole_rows ? &csr::Parts<N>::tail : &csr::Parts<N>::head;
    if (vector < k.vectors) own[0].*part = sum.first;
    if (vector + 1 < k.vectors) own[1].*part = sum.second;
  };

  Segment segment = thread < segments ? segment_of(k.a, from, to, thread) : Segment{0, 0};
  stage_piece(k, from.entry, entries, piece.cols, piece.values);
#pragma unroll 1
  for (int index = thread; index < segments; index += tuning::spmv_threads) {
    if (index > thread) segment = segment_of(k.a, from, to, index);
    if (segment.end > segment.begin) {
      piece.cols[segment.end - 1] |= Piece::last_of_row;
      piece.rows[segment.end - 1] = static_cast<std::uint16_t>(index);
    } else {
#pragma unroll 1
      for (int vector = 0; vector < k.vectors; vector += 2) store(index, vector, {});
    }
  }
  __syncthreads();

  const int width = 1 << pairing.width_bits;
  const int vector = 2 * (thread & (width - 1));
  const Pair<N> pair(k, vector, pairing.aligned);
  // Odd, so that the runs of a warp start in different banks.
  const int length = ((entries * width + tuning::spmv_threads - 1) / tuning::spmv_threads) | 1;
  const int group = thread >> pairing.width_bits;
  const int end = min((group + 1) * length, entries);
  // The first row that ends in the run waits for the earlier runs.
  int first_row = -1;
  Two<N> head{};
  Two<N> sum{};
#pragma unroll 1
  for (int at = group * length; at < end; at += Batch) {
    I cols[Batch];
    Two<N> x[Batch];
#pragma unroll
    for (int i = 0; i < Batch; ++i) {
      cols[i] = piece.cols[min(at + i, end - 1)];
      x[i] = pair.load(cols[i] & ~Piece::last_of_row);
    }
#pragma unroll
    for (int i = 0; i < Batch; ++i) {
      if (at + i >= end) break;
      sum = sum + times(piece.values[at + i], x[i]);
      if (cols[i] >= 0) continue;
      if (first_row < 0) {
        first_row = piece.rows[at + i];
        head = sum;
      } else {
        store(piece.rows[at + i], vector, sum);
      }
      sum = {};
    }
  }

  const int first_run = first_row < 0 ? group : segment_of(k.a, from, to, first_row).begin / length;
  auto* const tails = reinterpret_cast<Two<N>*>(memory);
  __syncthreads();
  tails[thread] = sum;
  __syncthreads();
  if (first_row < 0) return;
  Two<N> earlier{};
#pragma unroll 4
  for (int run = first_run; run < group; ++run) earlier = earlier + tails[run * width + vector / 2];
  store(first_row, vector, earlier + head);
}

}  // namespace rowan::detail::cuda
