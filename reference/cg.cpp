#include "core/kernels/cg.hpp"

#include "reference/sweep.hpp"

namespace rowan::detail {

template struct FamilyTable<reference::Context, CgKernels>;

}  // namespace rowan::detail
