#include "core/kernels/halo.hpp"

#include "omp/sweep.hpp"

namespace rowan::detail {

template struct FamilyTable<omp::Context, HaloKernels>;

}  // namespace rowan::detail
