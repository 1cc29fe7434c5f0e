#include "core/kernels/multigrid.hpp"

#include "core/kernels/interpolation.hpp"
#include "omp/sweep.hpp"

namespace rowan::detail {

template struct FamilyTable<omp::Context, CoarseningKernels>;
template struct FamilyTable<omp::Context, StrengthKernels>;
template struct FamilyTable<omp::Context, InterpolationKernels>;
template struct FamilyTable<omp::Context, MultigridKernels>;

}  // namespace rowan::detail
