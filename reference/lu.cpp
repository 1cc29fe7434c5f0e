#include "core/kernels/lu.hpp"

#include "reference/sweep.hpp"

namespace rowan::detail {

template struct FamilyTable<reference::Context, LuKernels>;

}  // namespace rowan::detail
