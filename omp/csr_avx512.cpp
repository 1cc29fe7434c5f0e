// CSR rows with AVX-512. Masks take a row's last entries in one step, so rows of up to 8 entries
// have no branch to mispredict, and nothing outside a row is read.
#include "omp/csr_rows.hpp"

#if defined(ROWAN_X86)

#include <immintrin.h>

#define ROWAN_AVX512 ROWAN_TARGET("avx2,fma,avx512f,avx512vl")

namespace rowan::detail::omp::avx512 {
namespace {

using Index = std::int32_t;

template <class N>
struct Lanes;

template <>
struct Lanes<double> {
  __m512d sums;

  ROWAN_AVX512 void add(__mmask8 mask, const double* values, __m256i cols, const double* x) {
    const __m512d gathered = _mm512_mask_i32gather_pd(_mm512_setzero_pd(), mask, cols, x, 8);
    sums = _mm512_fmadd_pd(_mm512_maskz_loadu_pd(mask, values), gathered, sums);
  }
  ROWAN_AVX512 double total() const {
    // The masked extracts compile to the plain ones, whose GCC 12 definitions draw a warning.
    const __m256d four = _mm256_add_pd(_mm512_maskz_extractf64x4_pd(0xff, sums, 0),
                                       _mm512_maskz_extractf64x4_pd(0xff, sums, 1));
    const __m128d two = _mm_add_pd(_mm256_castpd256_pd128(four), _mm256_extractf128_pd(four, 1));
    return _mm_cvtsd_f64(_mm_add_sd(two, _mm_unpackhi_pd(two, two)));
  }
};

template <>
struct Lanes<float> {
  __m256 sums;

  ROWAN_AVX512 void add(__mmask8 mask, const float* values, __m256i cols, const float* x) {
    const __m256 gathered = _mm256_mmask_i32gather_ps(_mm256_setzero_ps(), mask, cols, x, 4);
    sums = _mm256_fmadd_ps(_mm256_maskz_loadu_ps(mask, values), gathered, sums);
  }
  ROWAN_AVX512 float total() const {
    const __m128 four = _mm_add_ps(_mm256_castps256_ps128(sums), _mm256_extractf128_ps(sums, 1));
    const __m128 two = _mm_add_ps(four, _mm_movehl_ps(four, four));
    return _mm_cvtss_f32(_mm_add_ss(two, _mm_movehdup_ps(two)));
  }
};

template <class N>
ROWAN_AVX512 inline N dot(const N* values, const Index* cols, const N* x, Size at, Size end) {
  Lanes<N> lanes{};
  for (;; at += 8) {
    const bool last = end - at <= 8;
    const auto mask = static_cast<__mmask8>(last ? (1U << (end - at)) - 1 : 0xff);
    prefetch_after(values + at);
    prefetch_after(cols + at);
    lanes.add(mask, values + at, _mm256_maskz_loadu_epi32(mask, cols + at), x);
    if (last) return lanes.total();
  }
}

template <class N>
ROWAN_AVX512 N entries(const csr::Spmv<N, N, Index>& k, Size begin, Size end) {
  return dot(k.values, k.a.col_indices, k.x.data, begin, end);
}

template <class N>
ROWAN_AVX512 void rows(const csr::Spmv<N, N, Index>& arguments, Size begin, Size end) {
  const csr::Spmv<N, N, Index> k = arguments;  // so that no store to y can change it
  for (Size row = begin; row < end; ++row) {
    const N sum =
        dot(k.values, k.a.col_indices, k.x.data, k.a.row_offsets[row], k.a.row_offsets[row + 1]);
    blend(k.alpha, sum, k.beta, k.y(row, 0));
  }
}

}  // namespace

template <class N>
RowKernels<N, N, std::int32_t> row_kernels() {
  return {&rows<N>, &entries<N>};
}

template RowKernels<float, float, std::int32_t> row_kernels();
template RowKernels<double, double, std::int32_t> row_kernels();

}  // namespace rowan::detail::omp::avx512

#endif
