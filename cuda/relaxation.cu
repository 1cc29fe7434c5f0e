#include <algorithm>
#include <cstddef>
#include <memory>

#include "core/kernels/block_jacobi.hpp"
#include "core/kernels/gauss_seidel.hpp"
#include "core/kernels/isai.hpp"
#include "cuda/relaxation_tuning.hpp"
#include "cuda/sweep.cuh"

namespace rowan::detail {
namespace cuda {
namespace relaxation {

/// A block of one warp. The bodies are for the host too, so they need members that are.
struct Warp {
  static constexpr int count = tuning::warp_size;
  int lane;

  ROWAN_HD int rank() const { return lane; }
  ROWAN_HD static void sync() {
#if defined(__CUDA_ARCH__)
    __syncwarp();
#endif
  }
};

/// Without `rooms`, it works in shared memory.
template <class Body>
__global__ __launch_bounds__(Warp::count) void do_jobs(Jobs<Body> k, char* rooms) {
  extern __shared__ double shared_words[];
  void* const room = rooms == nullptr ? static_cast<void*>(shared_words)
                                      : static_cast<void*>(rooms + blockIdx.x * k.bytes);
  for (Size job = blockIdx.x; job < k.count; job += gridDim.x) {
    k.body(Warp{static_cast<int>(threadIdx.x)}, job, room);
    Warp::sync();
  }
}

/// Moves `entry` past the row's earlier neighbours that have a colour. True if that is all of them.
__device__ inline bool pass_coloured(const csr::Pattern<gauss_seidel::Index>& side, Size row,
                                     const volatile gauss_seidel::Index* colours, Size& entry) {
  const Size end = side.row_offsets[row + 1];
  for (; entry < end && side.col_indices[entry] < row; ++entry) {
    if (colours[side.col_indices[entry]] < 0) return false;
  }
  return true;
}

/// A thread waits for its row's earlier neighbours. Blocks draw their rows as they start, so those
/// neighbours' threads are running or done; and no lane waits inside a branch, so none can hold up
/// another of its warp.
__global__ __launch_bounds__(tuning::sweep_threads) void colour_rows(gauss_seidel::Colour k,
                                                                     unsigned* counter) {
  __shared__ unsigned ticket;
  if (threadIdx.x == 0) ticket = atomicInc(counter, gridDim.x - 1);
  __syncthreads();
  const Size row = Size{ticket} * tuning::sweep_threads + threadIdx.x;
  volatile gauss_seidel::Index* const colours = k.colours;
  bool done = row >= k.a.rows;
  Size own = done ? 0 : k.a.row_offsets[row];
  Size mirrored = done ? 0 : k.mirror.row_offsets[row];
  const bool one_side = k.mirror.col_indices == k.a.col_indices;
  while (__all_sync(all_lanes, done) == 0) {
    if (!done && pass_coloured(k.a, row, colours, own) &&
        (one_side || pass_coloured(k.mirror, row, colours, mirrored))) {
      colours[row] = k.first_free(row, colours);
      done = true;
    }
  }
}

}  // namespace relaxation

template <class Body>
void run(Context& context, const Jobs<Body>& k) {
  const bool fits = k.bytes <= tuning::job_shared_bytes;
  const int each =
      fits ? tuning::job_blocks_per_multiprocessor : tuning::large_job_blocks_per_multiprocessor;
  const Size blocks = (std::min)(k.count, Size{context.multiprocessors()} * each);
  const auto bytes = static_cast<std::size_t>(k.bytes);
  const std::shared_ptr<void> rooms =
      context.allocate(fits ? 0 : static_cast<std::size_t>(blocks) * bytes);
  queue(context, relaxation::do_jobs<Body>,
        {static_cast<unsigned>(blocks), relaxation::Warp::count, fits ? bytes : 0}, k,
        static_cast<char*>(rooms.get()));
}

void run(Context& context, const gauss_seidel::Colour& k) {
  const auto blocks = static_cast<unsigned>(blocks_for(k.a.rows, tuning::sweep_threads));
  queue(context, relaxation::colour_rows, {blocks, tuning::sweep_threads}, k,
        context.block_counter());
}

}  // namespace cuda

template struct FamilyTable<cuda::Context, BlockJacobiKernels>;
template struct FamilyTable<cuda::Context, GaussSeidelKernels>;
template struct FamilyTable<cuda::Context, IsaiKernels>;

}  // namespace rowan::detail
