// The inner products of a product's task (core/kernels/dots.hpp).
#pragma once

#include <type_traits>

#include "core/kernels/dots.hpp"
#include "omp/simd.hpp"
#include "omp/tuning.hpp"

#if defined(ROWAN_X86)
#include <immintrin.h>
#endif

namespace rowan::detail::omp {

/// The sum of `term(row)` over rows `begin` to `end`, in a loop that vectorises.
template <class Sum, class Term>
Sum sum_in_lanes(Size begin, Size end, const Term& term) {
  Sum sums[tuning::lanes]{};
  for (; begin + tuning::lanes <= end; begin += tuning::lanes) {
    for (int lane = 0; lane < tuning::lanes; ++lane) sums[lane] += term(begin + lane);
  }
  for (int lane = 1; lane < tuning::lanes; ++lane) sums[0] += sums[lane];
  for (; begin < end; ++begin) sums[0] += term(begin);
  return sums[0];
}

#if defined(ROWAN_X86)

/// The sum of w y over `count` rows.
ROWAN_TARGET("avx2,fma") inline double dot_with_avx2(const double* w, const double* y, Size count) {
  __m256d sums[4] = {};
  Size at = 0;
  for (; at + 16 <= count; at += 16) {
    for (Size k = 0; k < 4; ++k) {
      sums[k] = _mm256_fmadd_pd(_mm256_loadu_pd(w + at + 4 * k), _mm256_loadu_pd(y + at + 4 * k),
                                sums[k]);
    }
  }
  double lanes[4];
  _mm256_storeu_pd(lanes,
                   _mm256_add_pd(_mm256_add_pd(sums[0], sums[1]), _mm256_add_pd(sums[2], sums[3])));
  double sum = (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]);
  for (; at < count; ++at) sum += w[at] * y[at];
  return sum;
}

#endif

template <class N>
Wide<N> dot_of_rows([[maybe_unused]] Simd simd, const N* w, const N* y, Size begin, Size end) {
#if defined(ROWAN_X86)
  if constexpr (std::is_same_v<N, double>) {
    if (simd != Simd::none) return dot_with_avx2(w + begin, y + begin, end - begin);
  }
#endif
  return sum_in_lanes<Wide<N>>(begin, end, [=](Size row) { return inner(w[row], y[row]); });
}

/// The sums over rows `begin` to `end` of y. Call it on rows that are still in the cache.
template <class N>
DotSums<N> dots_of_rows(const Dots<N>& dots, const N* y, Size begin, Size end,
                        Simd simd = Simd::none) {
  DotSums<N> sums;
  sums.first = dot_of_rows(simd, dots.w, y, begin, end);
  if (!dots.squares) return sums;
  // In this range, no square that counts has overflowed or underflowed.
  const double plain = real_part(dot_of_rows(simd, y, y, begin, end));
  if (plain > 0x1p-800 && plain < 0x1p800) return {sums.first, {0, plain, 0}};
  for (Size row = begin; row < end; ++row) sums.second = sums.second + Squares::of(y[row]);
  return sums;
}

}  // namespace rowan::detail::omp
