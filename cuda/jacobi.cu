#include "core/kernels/jacobi.hpp"

#include "cuda/sweep.cuh"

namespace rowan::detail {

template struct FamilyTable<cuda::Context, JacobiKernels>;

}  // namespace rowan::detail
