// CSR rows with AVX2 and FMA. x is fetched by plain loads: the gather instruction is slower than
// those on AMD's processors, and on Intel's with the microcode against "Downfall".
#include "omp/csr_rows.hpp"

#if defined(ROWAN_X86)

#include <immintrin.h>

#define ROWAN_AVX2 ROWAN_TARGET("avx2,fma")

namespace rowan::detail::omp::avx2 {
namespace {

using Index = std::int32_t;

template <class N>
struct Lanes;

template <>
struct Lanes<double> {
  __m256d sums;

  ROWAN_AVX2 static Lanes products(const double* values, const Index* cols, const double* x,
                                   Lanes addend) {
    const __m256d gathered = _mm256_set_pd(x[cols[3]], x[cols[2]], x[cols[1]], x[cols[0]]);
    return {_mm256_fmadd_pd(_mm256_loadu_pd(values), gathered, addend.sums)};
  }
  ROWAN_AVX2 static double total(Lanes a, Lanes b) {
    const __m256d four = _mm256_add_pd(a.sums, b.sums);
    const __m128d two = _mm_add_pd(_mm256_castpd256_pd128(four), _mm256_extractf128_pd(four, 1));
    return _mm_cvtsd_f64(_mm_add_sd(two, _mm_unpackhi_pd(two, two)));
  }
};

template <>
struct Lanes<float> {
  __m128 sums;

  ROWAN_AVX2 static Lanes products(const float* values, const Index* cols, const float* x,
                                   Lanes addend) {
    const __m128 gathered = _mm_set_ps(x[cols[3]], x[cols[2]], x[cols[1]], x[cols[0]]);
    return {_mm_fmadd_ps(_mm_loadu_ps(values), gathered, addend.sums)};
  }
  ROWAN_AVX2 static float total(Lanes a, Lanes b) {
    const __m128 four = _mm_add_ps(a.sums, b.sums);
    const __m128 two = _mm_add_ps(four, _mm_movehl_ps(four, four));
    return _mm_cvtss_f32(_mm_add_ss(two, _mm_movehdup_ps(two)));
  }
};

template <class N>
ROWAN_AVX2 inline N dot(const N* values, const Index* cols, const N* x, Size at, Size end) {
  N sum = 0;
  prefetch_after(values + at);
  prefetch_after(cols + at);
  if (end - at >= 8) {
    Lanes<N> low{};
    Lanes<N> high{};
    for (; end - at >= 8; at += 8) {
      prefetch_after(values + at + 8);
      prefetch_after(cols + at + 8);
      low = Lanes<N>::products(values + at, cols + at, x, low);
      high = Lanes<N>::products(values + at + 4, cols + at + 4, x, high);
    }
    sum = Lanes<N>::total(low, high);
  }
  // At most 7 are left, and the bound lets the compiler unroll instead of vectorising.
  for (int left = 0; left < 7 && at < end; ++left, ++at) sum += values[at] * x[cols[at]];
  return sum;
}

template <class N>
ROWAN_AVX2 N entries(const csr::Spmv<N, N, Index>& k, Size begin, Size end) {
  return dot(k.values, k.a.col_indices, k.x.data, begin, end);
}

template <class N>
ROWAN_AVX2 void rows(const csr::Spmv<N, N, Index>& arguments, Size begin, Size end) {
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

}  // namespace rowan::detail::omp::avx2

#endif
