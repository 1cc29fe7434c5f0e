// Whether to fetch scattered entries of x with AVX-512's gather instructions.
#pragma once

#include "rowan/executor.hpp"

namespace rowan::detail::omp {

/// True for AVX-512 on Intel's processors. On AMD's, plain loads are up to half again as fast.
bool has_fast_gathers(Simd simd);

}  // namespace rowan::detail::omp
