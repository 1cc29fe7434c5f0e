#include "core/kernels/gmres.hpp"

#include "reference/sweep.hpp"

namespace rowan::detail {

template struct FamilyTable<reference::Context, GmresKernels>;

}  // namespace rowan::detail
