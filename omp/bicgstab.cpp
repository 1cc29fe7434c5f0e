#include "core/kernels/bicgstab.hpp"

#include "omp/sweep.hpp"

namespace rowan::detail {

template struct FamilyTable<omp::Context, BicgstabKernels>;

}  // namespace rowan::detail
