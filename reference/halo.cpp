#include "core/kernels/halo.hpp"

#include "reference/sweep.hpp"

namespace rowan::detail {

template struct FamilyTable<reference::Context, HaloKernels>;

}  // namespace rowan::detail
