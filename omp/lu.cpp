#include "core/kernels/lu.hpp"

#include "omp/sweep.hpp"

namespace rowan::detail {

template struct FamilyTable<omp::Context, LuKernels>;

}  // namespace rowan::detail
