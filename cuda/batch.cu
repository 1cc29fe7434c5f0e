// A block takes one system of a batch after the other. A whole solve is one kernel. What does not
// suit the registers has its vectors in shared memory where they fit, and the matrix's values too.
#include "core/kernels/batch.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "cuda/batch_registers.cuh"
#include "cuda/batch_tuning.hpp"
#include "cuda/sweep.cuh"

namespace rowan::detail {
namespace cuda {
namespace batch {

/// The bodies are for the host too, so they need members that are.
struct Block {
  int thread;
  int threads;
  /// Room for a sum from each warp.
  void* of_warps;

  ROWAN_HD int count() const { return threads; }
  ROWAN_HD int rank() const { return thread; }

  ROWAN_HD static void sync() {
#if defined(__CUDA_ARCH__)
    __syncthreads();
#endif
  }

  template <class Sum>
  ROWAN_HD Sum sum(Sum own) const {
    static_assert(sizeof(Sum) <= tuning::batch_sum_bytes);
#if defined(__CUDA_ARCH__)
    Sum* const sums = static_cast<Sum*>(of_warps);
    own = sum_lanes(own, 1, tuning::warp_size);
    if (thread % tuning::warp_size == 0) sums[thread / tuning::warp_size] = own;
    __syncthreads();
#pragma unroll 1
    for (int warp = 1; thread == 0 && warp < threads / tuning::warp_size; ++warp) {
      own = own + sums[warp];
    }
#endif
    return own;
  }
};

__device__ inline Block this_block() {
  constexpr int warps = tuning::batch_threads / tuning::warp_size;
  __shared__ double words[warps * tuning::batch_sum_bytes / sizeof(double)];
  return {static_cast<int>(threadIdx.x), static_cast<int>(blockDim.x), words};
}

inline int threads_for(Size rows) {
  const Size warps = blocks_for(rows, tuning::batch_rows_per_thread * tuning::warp_size);
  return static_cast<int>(
      std::clamp<Size>(warps * tuning::warp_size, tuning::warp_size, tuning::batch_threads));
}

template <class Body>
__global__ __launch_bounds__(tuning::batch_threads) void each_column(batched::EachColumn<Body> k) {
  for (Size job = blockIdx.x; job < k.count * k.cols; job += gridDim.x) {
    k.body(this_block(), job / k.cols, job % k.cols);
    __syncthreads();
  }
}

/// A block's memory holds the scalars, the vectors and then, if it `stages` them, the values. It is
/// shared memory, or else the block's part of `rooms`.
template <class Iteration>
__global__ __launch_bounds__(tuning::batch_threads)  //
    void solve(batched::Solve<Iteration> k, char* rooms, Size room_bytes, bool stages) {
  using N = typename Iteration::Number;
  extern __shared__ double shared_words[];
  __shared__ double state_words[sizeof(KrylovState<N>) / sizeof(double)];
  void* const room = rooms == nullptr ? static_cast<void*>(shared_words)
                                      : static_cast<void*>(rooms + blockIdx.x * room_bytes);
  auto* const scalars = static_cast<Wide<N>*>(room);
  auto* const vectors = reinterpret_cast<N*>(scalars + k.needs.scalars);
  N* const staged = vectors + k.vectors() * k.a.rows;
  batched::Engine<N, Block> engine{this_block(), k.a, staged,
                                   k.workspace(vectors, k.a.rows, scalars),
                                   *reinterpret_cast<KrylovState<N>*>(state_words)};

  for (Size job = blockIdx.x; job < k.count * k.cols; job += gridDim.x) {
    const N* const values = k.values + job / k.cols * k.a.slots;
    if (stages) {
      for (int slot = engine.lanes.rank(); slot < k.a.slots; slot += engine.lanes.count()) {
        staged[slot] = values[slot];
      }
      __syncthreads();
    } else {
      engine.values = values;
    }
    k.solve_one(engine, job / k.cols, job % k.cols);
    __syncthreads();
  }
}

}  // namespace batch

template <class Body>
void run(Context& context, const batched::EachColumn<Body>& k) {
  const Size most = Size{context.multiprocessors()} * tuning::batch_blocks_per_multiprocessor;
  const auto blocks = static_cast<unsigned>((std::min)(k.count * k.cols, most));
  queue(context, batch::each_column<Body>, {blocks, batch::threads_for(k.rows)}, k);
}

template <class Iteration>
void run(Context& context, const batched::Solve<Iteration>& k) {
  using N = typename Iteration::Number;
  if constexpr (batch::has_register_engine<Iteration>) {
    if (batch::suits_registers(k)) {
      const auto warps =
          static_cast<int>(blocks_for(k.a.rows, batch::held_rows * tuning::warp_size));
      return queue(context, batch::solve_in_registers<Iteration>,
                   {static_cast<unsigned>(k.count * k.cols), warps * tuning::warp_size}, k);
    }
  }
  const DeviceGuard guard(context.device());
  const auto* const kernel = reinterpret_cast<const void*>(batch::solve<Iteration>);
  cudaFuncAttributes compiled{};
  check(cudaFuncGetAttributes(&compiled, kernel), "cudaFuncGetAttributes");
  int shared = 0;
  check(cudaDeviceGetAttribute(&shared, cudaDevAttrMaxSharedMemoryPerBlockOptin, context.device()),
        "cudaDeviceGetAttribute");
  shared -= static_cast<int>(compiled.sharedSizeBytes);
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared),
        "cudaFuncSetAttribute");

  const Size own =
      k.needs.scalars * Size{sizeof(Wide<N>)} + k.vectors() * k.a.rows * Size{sizeof(N)};
  const Size with_values = own + k.a.slots * Size{sizeof(N)};
  const bool fits = own <= shared, stages = with_values <= shared;
  const Size room_bytes = blocks_for(stages ? with_values : own, 16) * 16;
  // In shared memory a block takes one system, so that a slow one holds up no other.
  const Size most =
      fits ? INT32_MAX
           : Size{context.multiprocessors()} * tuning::large_batch_blocks_per_multiprocessor;
  const Size blocks = (std::min)(k.count * k.cols, most);
  const Context::Scratch rooms(context, fits ? 0 : static_cast<std::size_t>(blocks * room_bytes));
  queue(context, batch::solve<Iteration>,
        {static_cast<unsigned>(blocks), batch::threads_for(k.a.rows),
         static_cast<std::size_t>(stages ? with_values
                                  : fits ? own
                                         : 0)},
        k, rooms.as<char>(), room_bytes, stages);
}

}  // namespace cuda

template struct FamilyTable<cuda::Context, BatchKernels>;

}  // namespace rowan::detail
