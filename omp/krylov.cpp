#include "core/kernels/krylov.hpp"

#include "omp/sweep.hpp"

namespace rowan::detail {

template struct FamilyTable<omp::Context, KrylovKernels>;

}  // namespace rowan::detail
