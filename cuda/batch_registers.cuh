// The engine for one real system of a batch with short rows. Each thread keeps its rows of the
// matrix and of every vector in registers, and takes its own copy of the scalars through the same
// `finish` as all others. Only a product's x and the warps' sums pass through shared memory.
//
// An array stays in registers only if all its indices are constants, so every loop over one is
// unrolled.
#pragma once

#include <cstdint>
#include <type_traits>

#include "core/kernels/batch.hpp"
#include "cuda/batch_tuning.hpp"
#include "cuda/launch.cuh"

namespace rowan::detail::cuda::batch {

inline constexpr int held_rows = tuning::batch_held_rows;
inline constexpr int held_entries = tuning::batch_held_entries;
inline constexpr int most_held_rows = held_rows * tuning::batch_threads;

/// BiCGStab's seven, the best x and Jacobi's factors.
inline constexpr int held_vectors = 9;

/// Whether the kernel exists. GMRES chooses its vectors at run time, and complex rows are too long.
template <class Iteration>
inline constexpr bool has_register_engine =
    std::is_base_of_v<ShortRecurrence, Iteration> && !is_complex<typename Iteration::Number>;

template <class Iteration>
bool suits_registers(const batched::Solve<Iteration>& k) {
  const batched::Pattern& a = k.a;
  const int padded_rows = a.stride > a.rows ? a.stride : a.rows;
  return a.storage != batched::Storage::dense && a.rows >= tuning::batch_fewest_held_rows &&
         padded_rows <= most_held_rows && a.slots <= held_entries * padded_rows &&
         k.vectors() <= held_vectors && k.count * k.cols <= INT32_MAX;
}

struct Thread {
  __device__ static int rank() { return static_cast<int>(threadIdx.x); }
  __device__ static int lane() { return rank() % tuning::warp_size; }
  __device__ static int warp() { return rank() / tuning::warp_size; }

  /// A warp's rows are consecutive, and so are its lanes'. The last may lie beyond the matrix.
  __device__ static int row(int own) {
    return (warp() * held_rows + own) * tuning::warp_size + lane();
  }
};

/// A walk along a row of a Csr or an Ell, in far less code than `for_each_in_row` takes.
class RowWalk {
 public:
  __device__ RowWalk(const batched::Pattern& a, int row) : cols_(a.col_indices) {
    if (row >= a.rows) return;
    const bool is_csr = a.storage == batched::Storage::csr;
    slot_ = is_csr ? a.row_offsets[row] : row;
    end_ = is_csr ? a.row_offsets[row + 1] : a.slots;
    step_ = is_csr ? 1 : a.stride;
  }

  __device__ int slot() const { return slot_; }
  /// Negative after the last entry.
  __device__ int col() const { return slot_ < end_ ? cols_[slot_] : -1; }
  __device__ void advance() { slot_ += step_; }

 private:
  const std::int32_t* cols_;
  int slot_ = 0, end_ = 0, step_ = 0;
};

/// Sets an array's entry whose index is no constant.
template <class N>
__device__ void set_held(N* array, int index, N value) {
#pragma unroll
  for (int own = 0; own < held_rows; ++own) array[own] = own == index ? value : array[own];
}

/// A thread's rows of the matrix, padded with zeros on the diagonal.
template <class N>
class HeldRows {
 public:
  __device__ HeldRows(const batched::Pattern& a, const N* values) {
#pragma unroll
    for (int own = 0; own < held_rows; ++own) {
      RowWalk walk(a, Thread::row(own));
#pragma unroll
      for (int k = 0; k < held_entries; ++k, walk.advance()) {
        const int col = walk.col(), entry = k * held_rows + own;
        const auto offset = static_cast<unsigned>((col < 0 ? Thread::row(own) : col) * sizeof(N));
        values_[entry] = col < 0 ? N{} : values[walk.slot()];
        offsets_[entry / 2] |= offset << (entry % 2 * 16);
      }
      if (walk.col() >= 0) too_long_ |= 1 << own;
    }
  }

  /// Sets the thread's rows of y. Those that are too long to hold come from `a` and `values`.
  __device__ void multiply(const batched::Pattern& a, const N* values, const N* x, N* y) const {
    N sums[held_rows]{};
#pragma unroll
    for (int entry = 0; entry < held_entries * held_rows; ++entry) {
      const unsigned offset = (offsets_[entry / 2] >> (entry % 2 * 16)) & 0xffff;
      sums[entry % held_rows] +=
          values_[entry] * *reinterpret_cast<const N*>(reinterpret_cast<const char*>(x) + offset);
    }
    for (int left = too_long_; left != 0; left &= left - 1) {
      const int own = __ffs(left) - 1;
      N sum{};
#pragma unroll 1
      for (RowWalk walk(a, Thread::row(own)); walk.col() >= 0; walk.advance()) {
        sum += values[walk.slot()] * x[walk.col()];
      }
      set_held(sums, own, sum);
    }
#pragma unroll
    for (int own = 0; own < held_rows; ++own) y[own] = sums[own];
  }

 private:
  static_assert(held_rows % 2 == 0 && most_held_rows * sizeof(N) <= 1 << 16);

  N values_[held_entries * held_rows];
  /// Of each entry's x, in bytes; two to a word.
  unsigned offsets_[held_entries * held_rows / 2]{};
  /// A bit for each row.
  int too_long_ = 0;
};

/// Gives every thread the same total, after one barrier.
class BlockSums {
 public:
  static constexpr int most_warps = tuning::batch_threads / tuning::warp_size;

  struct alignas(16) Part {
    double words[4];
  };

  /// Sums take turns in two sets of parts, so that none overwrites the one before.
  __device__ explicit BlockSums(Part (&parts)[2 * most_warps]) : parts_(parts) {
    if (Thread::rank() < 2 * most_warps) parts[Thread::rank()] = {};
    __syncthreads();
  }

  template <class Sum>
  __device__ Sum total(Sum own) {
    static_assert(sizeof(Sum) <= sizeof(Part));
    const auto part = [&](int warp) -> Sum& {
      return *reinterpret_cast<Sum*>(parts_ + turn_ + warp);
    };
    own = sum_lanes(own, 1, tuning::warp_size);
    if (Thread::lane() == 0) part(Thread::warp()) = own;
    __syncthreads();
    // The part after an odd number of warps stays zero.
    Sum sum = part(0) + part(1);
#pragma unroll 1
    for (int warp = 2; warp * tuning::warp_size < static_cast<int>(blockDim.x); warp += 2) {
      sum = sum + (part(warp) + part(warp + 1));
    }
    turn_ = most_warps - turn_;
    return sum;
  }

 private:
  Part* parts_;
  int turn_ = 0;
};

template <class N>
struct RegisterEngine : batched::Engine<N, Thread> {
  HeldRows<N> rows;
  BlockSums sums;
  N* shared_x;

  template <class S>
  __device__ void sweep(const S& step) {
    if (!step.active(this->state)) return;
    if constexpr (has_sum<S>) {
      typename S::Sum sum{};
      for_each_row(step, [&](const S& form, At at, int own) {
        const auto term = form(at, this->state);
        sum = own == 0 ? term : sum + term;
      });
      step.finish(this->state, 0, sums.total(sum));
    } else {
      for_each_row(step, [&](const S& form, At at, int /*own*/) { form(at, this->state); });
    }
  }

  __device__ void multiply(Packed<N> x, Packed<N> y) {
    if (this->state.done()) return;
    // Otherwise a sum has followed the last product, whose x no thread still reads.
    if (!this->state.iterating()) __syncthreads();
#pragma unroll
    for (int own = 0; own < held_rows; ++own) shared_x[Thread::row(own)] = x.data[own];
    __syncthreads();
    rows.multiply(this->a, this->values, shared_x, y.data);
  }

  template <class S>
  __device__ void multiply(Packed<N> x, Packed<N> y, const S& step) {
    multiply(x, y);
    sweep(step);
  }

 private:
  /// A step that reads the caller's b or x gets the row's number. Any other sees the thread's rows
  /// as a whole system, in which those beyond the matrix stay zero.
  template <class S, class Body>
  __device__ void for_each_row(const S& step, const Body& body) const {
#pragma unroll
    for (int own = 0; own < held_rows; ++own) {
      if constexpr (requires { step.b; } || requires { step.x; }) {
        if (Thread::row(own) < this->a.rows) body(step, At{Thread::row(own), 0, own}, own);
      } else {
        body(step, At{own, 0, own}, own);
      }
    }
  }

  /// A step that walks the matrix is too long to unroll, so its result takes a detour.
  template <class S, class Body>
    requires requires(S step) { step.a; }
  __device__ void for_each_row(const S& step, const Body& body) const {
    N result{};
    S detour = step;
    detour.result = {&result};
#pragma unroll 1
    for (int own = 0; own < held_rows && Thread::row(own) < this->a.rows; ++own) {
      body(detour, At{Thread::row(own), 0, 0}, own);
      set_held(step.result.data, own, result);
    }
  }
};

/// A block takes one column of one system.
template <class Iteration>
__global__ __launch_bounds__(tuning::batch_threads, 1)  //
    void solve_in_registers(batched::Solve<Iteration> k) {
  using N = typename Iteration::Number;
  __shared__ N shared_x[most_held_rows];
  __shared__ BlockSums::Part parts[2 * BlockSums::most_warps];
  // Without Jacobi the factors are ones, so that no vector's place depends on it.
  N vectors[held_vectors * held_rows]{};
#pragma unroll
  for (int own = 0; own < held_rows; ++own) vectors[own] = 1;
  const Workspace<N> workspace{vectors + 2 * held_rows, held_rows, nullptr, {vectors}};

  const auto cols = static_cast<unsigned>(k.cols);
  const N* const values = k.values + Size{blockIdx.x / cols} * k.a.slots;
  KrylovState<N> state;
  RegisterEngine<N> engine{
      {{}, k.a, values, workspace, state}, {k.a, values}, BlockSums(parts), shared_x};
  k.solve_one(engine, blockIdx.x / cols, blockIdx.x % cols);
}

}  // namespace rowan::detail::cuda::batch
