// The families of the methods that need an adjoint, a spectrum or a null space.
#include "core/kernels/bicg.hpp"
#include "core/kernels/lsmr.hpp"
#include "core/kernels/null_space.hpp"
#include "core/kernels/polynomial.hpp"
#include "core/kernels/precision.hpp"
#include "reference/sweep.hpp"

namespace rowan::detail {

template struct FamilyTable<reference::Context, PolynomialKernels>;
template struct FamilyTable<reference::Context, BicgKernels>;
template struct FamilyTable<reference::Context, LsmrKernels>;
template struct FamilyTable<reference::Context, PrecisionKernels>;
template struct FamilyTable<reference::Context, NullSpaceKernels>;

}  // namespace rowan::detail
