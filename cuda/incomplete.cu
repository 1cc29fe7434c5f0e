#include "core/kernels/incomplete.hpp"

#include "cuda/sweep.cuh"

namespace rowan::detail {

template struct FamilyTable<cuda::Context, IncompleteKernels>;

}  // namespace rowan::detail
