#include "core/kernels/jacobi.hpp"

#include "omp/sweep.hpp"

namespace rowan::detail {

template struct FamilyTable<omp::Context, JacobiKernels>;

}  // namespace rowan::detail
