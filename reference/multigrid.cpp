#include "core/kernels/multigrid.hpp"

#include "core/kernels/interpolation.hpp"
#include "reference/sweep.hpp"

namespace rowan::detail {

template struct FamilyTable<reference::Context, CoarseningKernels>;
template struct FamilyTable<reference::Context, StrengthKernels>;
template struct FamilyTable<reference::Context, InterpolationKernels>;
template struct FamilyTable<reference::Context, MultigridKernels>;

}  // namespace rowan::detail
