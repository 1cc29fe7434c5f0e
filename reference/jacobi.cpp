#include "core/kernels/jacobi.hpp"

#include "reference/sweep.hpp"

namespace rowan::detail {

template struct FamilyTable<reference::Context, JacobiKernels>;

}  // namespace rowan::detail
