#include "core/kernels/dense.hpp"

#include "cuda/sweep.cuh"

namespace rowan::detail {

template struct FamilyTable<cuda::Context, DenseKernels>;

}  // namespace rowan::detail
