#include "core/kernels/bicgstab.hpp"

#include "cuda/sweep.cuh"

namespace rowan::detail {

template struct FamilyTable<cuda::Context, BicgstabKernels>;

}  // namespace rowan::detail
