#include "core/kernels/incomplete.hpp"

#include "omp/sweep.hpp"

namespace rowan::detail {

template struct FamilyTable<omp::Context, IncompleteKernels>;

}  // namespace rowan::detail
