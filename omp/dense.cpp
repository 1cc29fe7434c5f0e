#include "core/kernels/dense.hpp"

#include "omp/sweep.hpp"

namespace rowan::detail {

template struct FamilyTable<omp::Context, DenseKernels>;

}  // namespace rowan::detail
