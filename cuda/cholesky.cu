#include "core/kernels/cholesky.hpp"

#include <algorithm>
#include <cstddef>

#include "cuda/cholesky_fronts.cuh"
#include "cuda/cholesky_strips.cuh"
#include "cuda/sweep.cuh"

namespace rowan::detail {
namespace cuda {

template <class N>
void run(Context& context, const cholesky::Factorize<N>& k) {
  const cholesky::DeviceSchedule& schedule = k.layout->device;
  const std::size_t bytes =
      static_cast<std::size_t>(schedule.levels + schedule.tile_rows) * sizeof(int);
  const Context::Scratch memory(context, bytes);
  int* const counters = memory.as<int>();
  const DeviceGuard guard(context.device());
  check(cudaMemsetAsync(counters, 0, bytes, context.stream()), "cudaMemsetAsync");
  for (Size level = 0; level < schedule.levels; ++level) {
    const Size begin = schedule.level_offsets[level], end = schedule.level_offsets[level + 1];
    queue(context, fronts::factorize_level<N>,
          {dim3(static_cast<unsigned>(end - begin)), fronts::threads},
          fronts::Level<N>{k.layout->structure, schedule.tiles + begin, schedule.complements,
                           k.values, k.complements, counters + level, counters + schedule.levels});
  }
}

template <class N>
void run(Context& context, const cholesky::Solve<N>& k) {
  using Board = wavefront::Board<N>;
  const cholesky::Structure& l = k.layout->structure;
  const cholesky::DeviceSchedule& schedule = k.layout->device;
  const Size places = (l.front_rows + l.columns) * k.cols;
  const Context::Scratch memory(context, Board::bytes(places));
  const Size blocks =
      (std::min)((schedule.upward_count + schedule.downward_count) * k.cols,
                 Size{context.multiprocessors()} * strips::blocks_per_multiprocessor);
  queue(context, strips::substitute_strips<N>,
        {dim3(static_cast<unsigned>(blocks)), strips::threads}, l, schedule, k,
        Board::cleared(context, memory.as<void>(), places));
}

}  // namespace cuda

template struct FamilyTable<cuda::Context, CholeskyKernels>;

}  // namespace rowan::detail
