// Whether to fetch scattered entries of x with AVX-512's gather instructions.
#pragma once

#include "rowan/executor.hpp"

namespace rowan::detail::omp {

/// True for AVX-512 on Intel's processors since Sapphire Rapids. Plain loads are up to half again
/// as fast on AMD's, and twice as fast on Intel's older ones with the microcode against "Downfall",
/// which a virtual machine does not show.
bool has_fast_gathers(Simd simd);

}  // namespace rowan::detail::omp
