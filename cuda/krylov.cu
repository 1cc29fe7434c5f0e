#include "core/kernels/krylov.hpp"

#include "cuda/sweep.cuh"

namespace rowan::detail {

template struct FamilyTable<cuda::Context, KrylovKernels>;

}  // namespace rowan::detail
