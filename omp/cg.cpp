#include "core/kernels/cg.hpp"

#include "omp/sweep.hpp"

namespace rowan::detail {

template struct FamilyTable<omp::Context, CgKernels>;

}  // namespace rowan::detail
