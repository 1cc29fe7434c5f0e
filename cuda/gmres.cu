#include "core/kernels/gmres.hpp"

#include "cuda/sweep.cuh"

namespace rowan::detail {

template struct FamilyTable<cuda::Context, GmresKernels>;

}  // namespace rowan::detail
