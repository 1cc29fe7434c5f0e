#include "core/kernels/gmres.hpp"

#include "omp/sweep.hpp"

namespace rowan::detail {

template struct FamilyTable<omp::Context, GmresKernels>;

}  // namespace rowan::detail
