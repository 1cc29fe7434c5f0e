// The backend's own dense product, for other kernels' tasks.
#pragma once

#include "core/kernels/gemm.hpp"

namespace rowan::detail::omp {

/// On the calling thread: by the BLAS, unless the product is `own` or there is none.
template <class N>
void multiply_in_task(const blas::Gemm<N>& g);

}  // namespace rowan::detail::omp
