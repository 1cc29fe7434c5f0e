// The host's BLAS, if the build has one.
#pragma once

#include "core/kernels/gemm.hpp"

namespace rowan::detail::omp {

/// Null if there is none, or it does not load.
const char* blas_name();

/// Whether there is one that several threads may call at once, and that then starts none itself.
bool blas_suits_tasks();

/// False, with nothing done, if there is no BLAS or a size is beyond its integers.
template <class N>
bool multiply_by_blas(int threads, const blas::Gemm<N>& g);

}  // namespace rowan::detail::omp
