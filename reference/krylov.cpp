#include "core/kernels/krylov.hpp"

#include "reference/sweep.hpp"

namespace rowan::detail {

template struct FamilyTable<reference::Context, KrylovKernels>;

}  // namespace rowan::detail
