#include "core/kernels/dense.hpp"

#include "reference/sweep.hpp"

namespace rowan::detail {

template struct FamilyTable<reference::Context, DenseKernels>;

}  // namespace rowan::detail
