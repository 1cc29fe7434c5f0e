#include "core/kernels/lu.hpp"

#include "cuda/sweep.cuh"

namespace rowan::detail {

template struct FamilyTable<cuda::Context, LuKernels>;

}  // namespace rowan::detail
