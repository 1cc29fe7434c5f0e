#include "core/kernels/bicgstab.hpp"

#include "reference/sweep.hpp"

namespace rowan::detail {

template struct FamilyTable<reference::Context, BicgstabKernels>;

}  // namespace rowan::detail
