// Waiting for another thread of the same parallel region.
#pragma once

#include <thread>

#include "omp/simd.hpp"

#if defined(ROWAN_X86)
#include <emmintrin.h>
#endif

namespace rowan::detail::omp {

/// Some tens of microseconds, after which a waiting thread offers its core to others.
inline constexpr int spins_before_yielding = 1000;

template <class Condition>
void wait_until(const Condition& holds) {
  for (int spins = 0; !holds();) {
    if (spins == spins_before_yielding) {
      std::this_thread::yield();
      continue;
    }
    ++spins;
#if defined(ROWAN_X86)
    _mm_pause();
#endif
  }
}

}  // namespace rowan::detail::omp
