#include "core/kernels/incomplete.hpp"

#include "reference/sweep.hpp"

namespace rowan::detail {

template struct FamilyTable<reference::Context, IncompleteKernels>;

}  // namespace rowan::detail
