// The families of the methods that need an adjoint, a spectrum or a null space.
#include "core/kernels/bicg.hpp"
#include "core/kernels/lsmr.hpp"
#include "core/kernels/null_space.hpp"
#include "core/kernels/polynomial.hpp"
#include "core/kernels/precision.hpp"
#include "cuda/sweep.cuh"

namespace rowan::detail {

template struct FamilyTable<cuda::Context, PolynomialKernels>;
template struct FamilyTable<cuda::Context, BicgKernels>;
template struct FamilyTable<cuda::Context, LsmrKernels>;
template struct FamilyTable<cuda::Context, PrecisionKernels>;
template struct FamilyTable<cuda::Context, NullSpaceKernels>;

}  // namespace rowan::detail
