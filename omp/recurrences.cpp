// The Krylov methods that need nothing but products and sweeps.
#include "core/kernels/cgs.hpp"
#include "core/kernels/fcg.hpp"
#include "core/kernels/gcr.hpp"
#include "core/kernels/idr.hpp"
#include "core/kernels/minres.hpp"
#include "core/kernels/pipelined_cg.hpp"
#include "omp/sweep.hpp"

namespace rowan::detail {

template struct FamilyTable<omp::Context, FcgKernels>;
template struct FamilyTable<omp::Context, PipelinedCgKernels>;
template struct FamilyTable<omp::Context, MinresKernels>;
template struct FamilyTable<omp::Context, CgsKernels>;
template struct FamilyTable<omp::Context, IdrKernels>;
template struct FamilyTable<omp::Context, GcrKernels>;

}  // namespace rowan::detail
