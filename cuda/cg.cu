#include "core/kernels/cg.hpp"

#include "cuda/sweep.cuh"

namespace rowan::detail {

template struct FamilyTable<cuda::Context, CgKernels>;

}  // namespace rowan::detail
