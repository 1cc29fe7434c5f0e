// The Krylov methods that need nothing but products and sweeps.
#include "core/kernels/cgs.hpp"
#include "core/kernels/fcg.hpp"
#include "core/kernels/gcr.hpp"
#include "core/kernels/idr.hpp"
#include "core/kernels/minres.hpp"
#include "core/kernels/pipelined_cg.hpp"
#include "cuda/sweep.cuh"

namespace rowan::detail {

template struct FamilyTable<cuda::Context, FcgKernels>;
template struct FamilyTable<cuda::Context, PipelinedCgKernels>;
template struct FamilyTable<cuda::Context, MinresKernels>;
template struct FamilyTable<cuda::Context, CgsKernels>;
template struct FamilyTable<cuda::Context, IdrKernels>;
template struct FamilyTable<cuda::Context, GcrKernels>;

}  // namespace rowan::detail
