#include "core/kernels/multigrid.hpp"

#include "core/kernels/interpolation.hpp"
#include "cuda/sweep.cuh"

namespace rowan::detail {

template struct FamilyTable<cuda::Context, CoarseningKernels>;
template struct FamilyTable<cuda::Context, StrengthKernels>;
template struct FamilyTable<cuda::Context, InterpolationKernels>;
template struct FamilyTable<cuda::Context, MultigridKernels>;

}  // namespace rowan::detail
