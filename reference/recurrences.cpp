// The Krylov methods that need nothing but products and sweeps.
#include "core/kernels/cgs.hpp"
#include "core/kernels/fcg.hpp"
#include "core/kernels/gcr.hpp"
#include "core/kernels/idr.hpp"
#include "core/kernels/minres.hpp"
#include "core/kernels/pipelined_cg.hpp"
#include "reference/sweep.hpp"

namespace rowan::detail {

template struct FamilyTable<reference::Context, FcgKernels>;
template struct FamilyTable<reference::Context, PipelinedCgKernels>;
template struct FamilyTable<reference::Context, MinresKernels>;
template struct FamilyTable<reference::Context, CgsKernels>;
template struct FamilyTable<reference::Context, IdrKernels>;
template struct FamilyTable<reference::Context, GcrKernels>;

}  // namespace rowan::detail
