// The families of the methods that need an adjoint, a spectrum or a null space.
#include "core/kernels/bicg.hpp"
#include "core/kernels/lsmr.hpp"
#include "core/kernels/null_space.hpp"
#include "core/kernels/polynomial.hpp"
#include "core/kernels/precision.hpp"
#include "omp/sweep.hpp"

namespace rowan::detail {

template struct FamilyTable<omp::Context, PolynomialKernels>;
template struct FamilyTable<omp::Context, BicgKernels>;
template struct FamilyTable<omp::Context, LsmrKernels>;
template struct FamilyTable<omp::Context, PrecisionKernels>;
template struct FamilyTable<omp::Context, NullSpaceKernels>;

}  // namespace rowan::detail
