// Strips of a slice with AVX2, FMA and F16C. As for CSR, x is fetched by plain loads.
#include "omp/sell_tile.hpp"

#if defined(ROWAN_X86)

#include <immintrin.h>

#include "omp/widen_avx2.hpp"

#define ROWAN_ISA avx2
#define ROWAN_ISA_TARGET ROWAN_AVX2

namespace rowan::detail::omp::avx2 {
namespace {

ROWAN_ISA_TARGET inline __m256i load_cols(const std::int32_t* cols) {
  return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(cols));
}

/// The lower or the upper four values of a strip.
ROWAN_ISA_TARGET inline __m256d four_of(const double* values, int first) {
  return _mm256_loadu_pd(values + first);
}
ROWAN_ISA_TARGET inline __m256d four_of(__m256 values, int first) {
  return _mm256_cvtps_pd(first == 0 ? _mm256_castps256_ps128(values)
                                    : _mm256_extractf128_ps(values, 1));
}

/// Padding reads x[0], and the blend that follows drops whatever comes of it.
template <class N>
ROWAN_ISA_TARGET inline N fetch(const N* x, std::int32_t col) {
  return x[col & ~(col >> 31)];
}

ROWAN_ISA_TARGET inline void add_run(__m256 values, const float* x, float* sums) {
  _mm256_storeu_ps(sums, _mm256_fmadd_ps(values, _mm256_loadu_ps(x), _mm256_loadu_ps(sums)));
}

template <class Values>
ROWAN_ISA_TARGET inline void add_run(Values values, const double* x, double* sums) {
  for (int first = 0; first < strip_lanes; first += 4) {
    _mm256_storeu_pd(sums + first,
                     _mm256_fmadd_pd(four_of(values, first), _mm256_loadu_pd(x + first),
                                     _mm256_loadu_pd(sums + first)));
  }
}

ROWAN_ISA_TARGET inline void add_gathered(__m256 values, const std::int32_t* cols, const float* x,
                                          float* sums) {
  const __m256 gathered =
      _mm256_setr_ps(fetch(x, cols[0]), fetch(x, cols[1]), fetch(x, cols[2]), fetch(x, cols[3]),
                     fetch(x, cols[4]), fetch(x, cols[5]), fetch(x, cols[6]), fetch(x, cols[7]));
  const __m256 before = _mm256_loadu_ps(sums);
  _mm256_storeu_ps(sums, _mm256_blendv_ps(_mm256_fmadd_ps(values, gathered, before), before,
                                          _mm256_castsi256_ps(load_cols(cols))));
}

template <class Values>
ROWAN_ISA_TARGET inline void add_gathered(Values values, const std::int32_t* cols, const double* x,
                                          double* sums) {
  for (int first = 0; first < strip_lanes; first += 4) {
    const std::int32_t* four = cols + first;
    const __m256d gathered =
        _mm256_setr_pd(fetch(x, four[0]), fetch(x, four[1]), fetch(x, four[2]), fetch(x, four[3]));
    const __m256d is_padding = _mm256_castsi256_pd(
        _mm256_cvtepi32_epi64(_mm_loadu_si128(reinterpret_cast<const __m128i*>(four))));
    const __m256d before = _mm256_loadu_pd(sums + first);
    const __m256d after = _mm256_fmadd_pd(four_of(values, first), gathered, before);
    _mm256_storeu_pd(sums + first, _mm256_blendv_pd(after, before, is_padding));
  }
}

/// Adds `value` times four neighbouring entries of x, of which only those in `mask` are read.
ROWAN_ISA_TARGET inline void add_four(float value, const float* x, __m128i mask, float* sums) {
  _mm_storeu_ps(sums,
                _mm_fmadd_ps(_mm_set1_ps(value), _mm_maskload_ps(x, mask), _mm_loadu_ps(sums)));
}
ROWAN_ISA_TARGET inline void add_four(double value, const double* x, __m128i mask, double* sums) {
  const __m256d four = _mm256_maskload_pd(x, _mm256_cvtepi32_epi64(mask));
  _mm256_storeu_pd(sums, _mm256_fmadd_pd(_mm256_set1_pd(value), four, _mm256_loadu_pd(sums)));
}

/// With room for 8, there are more than 4 vectors.
template <int Room, class S, class N>
ROWAN_ISA_TARGET void add_group(const SellTile<S, N, std::int32_t>& tile, N* sums) {
  constexpr int last = Room - 4;
  const __m128i all = _mm_set1_epi32(-1);
  const __m128i some = _mm_cmpgt_epi32(_mm_set1_epi32(static_cast<int>(tile.vectors) - last),
                                       _mm_setr_epi32(0, 1, 2, 3));
  const View<const N> x = tile.x;
  const Size lanes = tile.lanes;
  for (int step = 0; step < tile.steps; ++step) {
    const auto [cols, values, ahead] = tile.at(step);
    for (Size lane = 0; lane < lanes; ++lane) {
      prefetch_slot(cols + lane, ahead);
      prefetch_slot(values + lane, ahead);
      if (cols[lane] == sell::padding) continue;
      const N value = widen<N>(values[lane]);
      const N* row = &x(cols[lane], 0);
      if constexpr (last > 0) add_four(value, row, all, sums + lane * Room);
      add_four(value, row + last, some, sums + lane * Room + last);
    }
  }
}

}  // namespace

template <class S, class N>
AddTile<S, N, std::int32_t> group_kernel(int room) {
  return room == 4 ? &add_group<4, S, N> : &add_group<8, S, N>;
}

#define ROWAN_INSTANTIATE_GROUP(S, N) template AddTile<S, N, std::int32_t> group_kernel<S, N>(int);
ROWAN_FOR_EACH_REAL_TILE(ROWAN_INSTANTIATE_GROUP)
#undef ROWAN_INSTANTIATE_GROUP

}  // namespace rowan::detail::omp::avx2

#include "omp/sell_strips.hpp"

#endif
