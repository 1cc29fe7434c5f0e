// What the products with several vectors share: a row's sums for a group of neighbouring vectors,
// in the registers of each instruction set.
//
// A product's loop is a template over those sums, in a header that is included in the namespace of
// each set. A shared template could not inline them, since it would not be compiled for the set.
#pragma once

#include <algorithm>
#include <cmath>

#include "omp/prefetch.hpp"
#include "omp/simd.hpp"

#if defined(ROWAN_X86)
#include <immintrin.h>
#endif

#define ROWAN_WIDE_AVX2 ROWAN_TARGET("avx2,fma,f16c")
#define ROWAN_WIDE_AVX512 ROWAN_TARGET("avx2,fma,f16c,avx512f,avx512vl,avx512bw")

namespace rowan::detail::omp::wide {

/// The vectors that one pass over the matrix takes. An unqualified call with a group finds the loop
/// in the namespace of `Sums`.
template <class Sums>
struct Group {
  Size first;
  Size count;
};

namespace portable {
#define ROWAN_SET

template <class N>
struct Lanes {
  using T = N;
  static constexpr Size width = 1;

  template <class S>
  static N load(const S* from) {
    return static_cast<N>(*from);
  }
  static N broadcast(N a) { return a; }
  static void store(N* to, N a) { *to = a; }
  static N product(N a, N b) { return a * b; }
  static N add_product(N sum, N a, N b) { return sum + a * b; }
  static bool has_nan(N a) { return std::isnan(a); }
};

#include "omp/wide_sums.hpp"
#undef ROWAN_SET
}  // namespace portable

#if defined(ROWAN_X86)

namespace avx2 {
#define ROWAN_SET ROWAN_WIDE_AVX2

template <class N>
struct HalfLanes;

template <>
struct HalfLanes<double> {
  using T = __m128d;
  static constexpr Size width = 2;

  ROWAN_SET static T load(const double* from) { return _mm_loadu_pd(from); }
  ROWAN_SET static T broadcast(double a) { return _mm_set1_pd(a); }
  ROWAN_SET static void store(double* to, T a) { _mm_storeu_pd(to, a); }
  ROWAN_SET static T product(T a, T b) { return _mm_mul_pd(a, b); }
  ROWAN_SET static T add_product(T sum, T a, T b) { return _mm_fmadd_pd(a, b, sum); }
  ROWAN_SET static bool has_nan(T a) { return _mm_movemask_pd(_mm_cmpunord_pd(a, a)) != 0; }
};

template <>
struct HalfLanes<float> {
  using T = __m128;
  static constexpr Size width = 4;

  ROWAN_SET static T load(const float* from) { return _mm_loadu_ps(from); }
  ROWAN_SET static T broadcast(float a) { return _mm_set1_ps(a); }
  ROWAN_SET static void store(float* to, T a) { _mm_storeu_ps(to, a); }
  ROWAN_SET static T product(T a, T b) { return _mm_mul_ps(a, b); }
  ROWAN_SET static T add_product(T sum, T a, T b) { return _mm_fmadd_ps(a, b, sum); }
  ROWAN_SET static bool has_nan(T a) { return _mm_movemask_ps(_mm_cmpunord_ps(a, a)) != 0; }
};

template <class N>
struct Lanes;

template <>
struct Lanes<double> {
  using T = __m256d;
  static constexpr Size width = 4;

  ROWAN_SET static T load(const double* from) { return _mm256_loadu_pd(from); }
  ROWAN_SET static T load(const float* from) { return _mm256_cvtps_pd(_mm_loadu_ps(from)); }
  ROWAN_SET static T broadcast(double a) { return _mm256_set1_pd(a); }
  ROWAN_SET static void store(double* to, T a) { _mm256_storeu_pd(to, a); }
  ROWAN_SET static T product(T a, T b) { return _mm256_mul_pd(a, b); }
  ROWAN_SET static T add_product(T sum, T a, T b) { return _mm256_fmadd_pd(a, b, sum); }
  ROWAN_SET static bool has_nan(T a) {
    return _mm256_movemask_pd(_mm256_cmp_pd(a, a, _CMP_UNORD_Q)) != 0;
  }
};

template <>
struct Lanes<float> {
  using T = __m256;
  static constexpr Size width = 8;

  ROWAN_SET static T load(const float* from) { return _mm256_loadu_ps(from); }
  ROWAN_SET static T broadcast(float a) { return _mm256_set1_ps(a); }
  ROWAN_SET static void store(float* to, T a) { _mm256_storeu_ps(to, a); }
  ROWAN_SET static T product(T a, T b) { return _mm256_mul_ps(a, b); }
  ROWAN_SET static T add_product(T sum, T a, T b) { return _mm256_fmadd_ps(a, b, sum); }
  ROWAN_SET static bool has_nan(T a) {
    return _mm256_movemask_ps(_mm256_cmp_ps(a, a, _CMP_UNORD_Q)) != 0;
  }
};

#include "omp/wide_sums.hpp"  // NOLINT(readability-duplicate-include)
#undef ROWAN_SET
}  // namespace avx2

namespace avx512 {
#define ROWAN_SET ROWAN_WIDE_AVX512

template <class N>
struct Lanes;

template <>
struct Lanes<double> {
  using T = __m512d;
  static constexpr Size width = 8;

  ROWAN_SET static T load(const double* from) { return _mm512_loadu_pd(from); }
  ROWAN_SET static T load(const float* from) {
    return _mm512_maskz_cvtps_pd(0xff, _mm256_loadu_ps(from));
  }
  ROWAN_SET static T broadcast(double a) { return _mm512_set1_pd(a); }
  ROWAN_SET static void store(double* to, T a) { _mm512_storeu_pd(to, a); }
  ROWAN_SET static T product(T a, T b) { return _mm512_mul_pd(a, b); }
  ROWAN_SET static T add_product(T sum, T a, T b) { return _mm512_fmadd_pd(a, b, sum); }
  ROWAN_SET static bool has_nan(T a) { return _mm512_cmp_pd_mask(a, a, _CMP_UNORD_Q) != 0; }
};

template <>
struct Lanes<float> {
  using T = __m512;
  static constexpr Size width = 16;

  ROWAN_SET static T load(const float* from) { return _mm512_loadu_ps(from); }
  ROWAN_SET static T broadcast(float a) { return _mm512_set1_ps(a); }
  ROWAN_SET static void store(float* to, T a) { _mm512_storeu_ps(to, a); }
  ROWAN_SET static T product(T a, T b) { return _mm512_mul_ps(a, b); }
  ROWAN_SET static T add_product(T sum, T a, T b) { return _mm512_fmadd_ps(a, b, sum); }
  ROWAN_SET static bool has_nan(T a) { return _mm512_cmp_ps_mask(a, a, _CMP_UNORD_Q) != 0; }
};

#include "omp/wide_sums.hpp"  // NOLINT(readability-duplicate-include)
#undef ROWAN_SET
}  // namespace avx512

#endif

/// Visits the group if it fits `Sums`.
template <class Sums, class Visit>
bool offer(Size first, Size count, const Visit& visit) {
  if (count > Sums::most) return false;
  visit(Group<Sums>{first, count});
  return true;
}

/// Calls `visit(group)` for groups that cover all vectors, with sets up to `Widest`. Returns false,
/// and does nothing, if there are no such registers or too few vectors for them.
template <class N, Simd Widest = Simd::avx512, class Visit>
bool in_registers([[maybe_unused]] Simd simd, [[maybe_unused]] Size vectors,
                  [[maybe_unused]] const Visit& visit) {
#if defined(ROWAN_X86)
  using Half = avx2::HalfLanes<N>;
  using Whole = avx2::Lanes<N>;
  if (simd == Simd::none || vectors < Half::width) return false;
  constexpr Size most = 8 * Whole::width;
  for (Size first = 0, count = 0; first < vectors; first += count) {
    const Size left = vectors - first;
    count = left <= most ? left : (std::min)(most, left - Half::width);
    if (count < Whole::width) {
      visit(Group<avx2::Sums<N, Half, 2>>{first, count});
      continue;
    }
    if constexpr (Widest == Simd::avx512) {
      using Line = avx512::Lanes<N>;
      if (simd == Simd::avx512 && count >= Line::width &&
          (offer<avx512::Sums<N, Line, 1>>(first, count, visit) ||
           offer<avx512::Sums<N, Line, 2>>(first, count, visit) ||
           offer<avx512::Sums<N, Line, 4>>(first, count, visit))) {
        continue;
      }
    }
    if (!offer<avx2::Sums<N, Whole, 1>>(first, count, visit) &&
        !offer<avx2::Sums<N, Whole, 2>>(first, count, visit) &&
        !offer<avx2::Sums<N, Whole, 4>>(first, count, visit)) {
      visit(Group<avx2::Sums<N, Whole, 8>>{first, count});
    }
  }
  return true;
#else
  return false;
#endif
}

/// Likewise for any number of vectors on any processor.
template <class N, Simd Widest = Simd::avx512, class Visit>
void for_each_group(Simd simd, Size vectors, const Visit& visit) {
  if (in_registers<N, Widest>(simd, vectors, visit)) return;
  using One = portable::Lanes<N>;
  for (Size first = 0; first < vectors; first += 4) {
    const Size count = (std::min)(Size{4}, vectors - first);
    if (!offer<portable::Sums<N, One, 1>>(first, count, visit)) {
      visit(Group<portable::Sums<N, One, 4>>{first, count});
    }
  }
}

}  // namespace rowan::detail::omp::wide
