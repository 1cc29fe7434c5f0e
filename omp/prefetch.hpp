// Software prefetching for arrays that are read in order.
#pragma once

#include <cstdint>

#include "omp/simd.hpp"
#include "omp/tuning.hpp"

#if defined(ROWAN_X86)
#include <xmmintrin.h>
#endif

namespace rowan::detail::omp {

/// Starts to load an array some way ahead of `element`. The address may lie beyond the array.
template <class T>
void prefetch_after([[maybe_unused]] const T* element) {
#if defined(ROWAN_X86)
  const std::uintptr_t address =
      reinterpret_cast<std::uintptr_t>(element) + tuning::prefetch_entries * sizeof(T);
  _mm_prefetch(reinterpret_cast<const char*>(address),  // NOLINT(performance-no-int-to-ptr)
               _MM_HINT_T0);
#endif
}

}  // namespace rowan::detail::omp
