#include "core/kernels/halo.hpp"

#include "cuda/sweep.cuh"

namespace rowan::detail {

template struct FamilyTable<cuda::Context, HaloKernels>;

}  // namespace rowan::detail
