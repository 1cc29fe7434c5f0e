// The product with jagged slices: a warp for each slice, or with several vectors a group of lanes
// for each row. It needs no shared memory, which leaves all of the L1 cache to x.
#pragma once

#include <algorithm>

#include "core/kernels/jagged.hpp"
#include "cuda/dots.cuh"
#include "cuda/launch.cuh"
#include "cuda/load.cuh"
#include "cuda/pairs.cuh"

namespace rowan::detail::cuda {

/// A lane whose row has ended loads what a neighbour does, and drops the product. That costs no
/// more memory traffic than standing aside, and far fewer instructions.
template <int Run, int Batch, bool Paged, class S, class LoadX>
__device__ auto sum_runs(const jagged::Slice& slice, const S* values, int length,
                         const LoadX& load_x) {
  using N = decltype(load_x(0U));
  const unsigned lane = threadIdx.x % jagged::height;
  const auto* const codes = reinterpret_cast<const jagged::Code*>(slice.words + jagged::max_pages);
  int page = 0;
  if constexpr (Paged) page = load_once(slice.words + lane % jagged::max_pages);
  const unsigned last = slice.runs - 1;
  N sum = 0;
  int slot = 0;
  for (unsigned done = 0; done < static_cast<unsigned>(slice.runs); slot += Batch) {
    unsigned cols[Batch];
    S stored[Batch][Run];
#pragma unroll
    for (int i = 0; i < Batch; ++i) {
      const unsigned lanes = __ballot_sync(all_lanes, slot + i < length);
      const unsigned before = __popc(lanes & ((1U << lane) - 1));
      const unsigned count = __popc(lanes);
      const unsigned index = min(done + before, last);
      cols[i] = Paged ? load_once(codes + index) : load_once(slice.words + index);
#pragma unroll
      for (int c = 0; c < Run; ++c) {
        stored[i][c] = load_once(values + (Run == 1 ? index : done * Run + c * count + before));
      }
      done += count;
    }
    N x[Batch][Run];
#pragma unroll
    for (int i = 0; i < Batch; ++i) {
      unsigned col = cols[i];
      if constexpr (Paged) {
        col = __shfl_sync(all_lanes, page, col >> jagged::page_bits) + (col & jagged::page_mask);
      }
#pragma unroll
      for (int c = 0; c < Run; ++c) x[i][c] = load_x(col + c);
    }
#pragma unroll
    for (int i = 0; i < Batch; ++i) {
      N next = sum;
#pragma unroll
      for (int c = 0; c < Run; ++c) next += times(stored[i][c], x[i][c]);
      sum = slot + i < length ? next : sum;
    }
  }
  return sum;
}

/// Calls `finish(row, sum)` for the rows of a slice that are not set apart, where `load_x(col)`
/// gives an entry of x. A whole warp must call it.
template <int Run, int Batch, class S, class LoadX, class Finish>
__device__ void multiply_slice(const jagged::Structure& a, const S* values, Size number,
                               const LoadX& load_x, const Finish& finish) {
  const Size row = number * jagged::height + threadIdx.x % jagged::height;
  const jagged::Mark mark = a.marks[row];
  const jagged::Slice slice = a.slice(number);
  const S* const own = values + Size{slice.first_run} * Run;
  const int length = jagged::runs_of(mark);
  const auto sum = slice.paged ? sum_runs<Run, Batch, true>(slice, own, length, load_x)
                               : sum_runs<Run, Batch, false>(slice, own, length, load_x);
  if (mark != layout::apart) finish(row, sum);
}

template <int Threads, int Blocks>
inline constexpr int blocks_that_fit = (std::min)(Blocks, tuning::resident_threads / Threads);

/// For one vector without gaps.
template <class S, class N, int Run, int Batch, int Threads, int Blocks>
__global__ __launch_bounds__(Threads, blocks_that_fit<Threads, Blocks>) void multiply_slices(
    jagged::Spmv<S, N> k) {
  const unsigned number = blockIdx.x * (Threads / jagged::height) + threadIdx.x / jagged::height;
  const Dots<N>& dots = k.operands.dots;
  DotSums<N> sums;
  if (number < k.a.slices()) {
    multiply_slice<Run, Batch>(
        k.a, k.values, number, [&](unsigned col) { return load_cached(k.operands.x.data + col); },
        [&](Size row, N sum) {
          k.operands(row, 0, sum);
          if (dots.parts != nullptr) sums = dots.of(row, sum);
        });
  }
  if (dots.parts != nullptr) store_block_dots(dots, blockIdx.x, sums);
}

/// For any vectors with any stride. A row has 2^width_bits lanes, and so a slice as many warps.
/// Each of them counts the rows of the whole slice, one a lane, to find the places of its own.
template <class S, class N, int Pairs, int Batch, int Threads, int Blocks>
__global__ __launch_bounds__(Threads, Blocks)  //
    void multiply_slice_vectors(jagged::Spmv<S, N> k, int width_bits) {
  const Size row = (Size{blockIdx.x} * Threads + threadIdx.x) >> width_bits;
  const Size number = row / jagged::height;
  if (number >= k.a.slices()) return;
  const unsigned lane = threadIdx.x % jagged::height;
  const unsigned rows_before = (1U << (row % jagged::height)) - 1;
  const int counted = jagged::runs_of(k.a.marks[number * jagged::height + lane]);
  const jagged::Mark mark = k.a.marks[row];
  const int length = jagged::runs_of(mark);
  const jagged::Slice slice = k.a.slice(number);
  const auto run = static_cast<unsigned>(k.a.run);
  const S* const values = kept(k.values + Size{slice.first_run} * run);
  const jagged::Index* const words = kept(slice.words);
  const auto* const codes = reinterpret_cast<const jagged::Code*>(words + jagged::max_pages);
  const int page = slice.paged ? load_cached(words + lane % jagged::max_pages) : 0;
  const auto pairs = pairs_of<Pairs, N>(k.operands, width_bits);
  decltype(pairs.load(0U)) sum{};
  unsigned done = 0;
#pragma unroll 1
  for (int slot = 0; __any_sync(all_lanes, slot < length); slot += Batch) {
    unsigned cols[Batch];
    unsigned places[Batch];
    unsigned steps[Batch];
#pragma unroll
    for (int i = 0; i < Batch; ++i) {
      // A row that has ended takes the slice's first run, and drops the product.
      const unsigned rows = __ballot_sync(all_lanes, slot + i < counted);
      const unsigned before = __popc(rows & rows_before);
      const bool has_run = slot + i < length;
      const unsigned index = has_run ? done + before : 0;
      cols[i] = slice.paged ? load_cached(codes + index) : load_cached(words + index);
      places[i] = has_run ? done * run + before : 0;
      steps[i] = __popc(rows);
      done += steps[i];
    }
    if (slice.paged) {
#pragma unroll
      for (unsigned& col : cols) {
        col = __shfl_sync(all_lanes, page, col >> jagged::page_bits) + (col & jagged::page_mask);
      }
    }
#pragma unroll 1
    for (unsigned c = 0; c < run; ++c) {
      S stored[Batch];
      decltype(sum) x[Batch];
#pragma unroll
      for (int i = 0; i < Batch; ++i) {
        stored[i] = load_cached(values + (places[i] + c * steps[i]));
        x[i] = pairs.load(cols[i] + c);
      }
#pragma unroll
      for (int i = 0; i < Batch; ++i) {
        const auto next = sum + times(stored[i], x[i]);
        if (slot + i < length) sum = next;
      }
    }
  }
  if (mark != layout::apart) pairs.store(k.operands, row, sum);
}

}  // namespace rowan::detail::cuda
