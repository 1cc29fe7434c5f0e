#include "core/kernels/bundles.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <type_traits>

#include "core/kernels/family_table.hpp"
#include "omp/context.hpp"
#include "omp/dots.hpp"
#include "omp/gathers.hpp"
#include "omp/wide.hpp"

namespace rowan::detail {
namespace omp {

namespace wide::portable {
#define ROWAN_SET
#include "omp/bundle_rows.hpp"
#undef ROWAN_SET
}  // namespace wide::portable

#if defined(ROWAN_X86)

namespace wide::avx2 {
#define ROWAN_SET ROWAN_WIDE_AVX2
#include "omp/bundle_rows.hpp"  // NOLINT(readability-duplicate-include)
#undef ROWAN_SET
}  // namespace wide::avx2

namespace wide::avx512 {
#define ROWAN_SET ROWAN_WIDE_AVX512
#include "omp/bundle_rows.hpp"  // NOLINT(readability-duplicate-include)
#undef ROWAN_SET
}  // namespace wide::avx512

#endif

namespace bundled {
namespace {

using bundles::Codes;
using bundles::height;
using layout::Index;

/// Writes the sums of a window's positions, for one vector without gaps. It multiplies by padding
/// too, so a sum may be NaN for an entry of x that its row does not have.
template <class S, class N>
using SumWindow = void (*)(const Index* starts, std::uint8_t* code_data, const S* values,
                           const N* x, N* sums);

template <int Bytes, class S, class N>
void sum_portably(const Index* starts, std::uint8_t* code_data, const S* values, const N* x,
                  N* sums) {
  const Codes codes{code_data, Bytes};
  for (Size bundle = 0; bundle < bundles::per_window; ++bundle) {
    N own[height]{};
    for (Size slot = starts[bundle] * height; slot < starts[bundle + 1] * height; slot += height) {
      prefetch_after(values + slot);
      for (Size k = 0; k < height; ++k) own[k] += times(values[slot + k], x[codes[slot + k]]);
    }
    std::copy_n(own, height, sums + bundle * height);
  }
}

#if defined(ROWAN_X86)

inline void prefetch_codes(Codes codes, Size slot) {
  prefetch(codes.address(slot), tuning::prefetch_entries * codes.bytes);
}

#define ROWAN_BUNDLE_AVX2 ROWAN_TARGET("avx2,fma")

ROWAN_BUNDLE_AVX2 inline __m256d four_of(const double* values) { return _mm256_loadu_pd(values); }
ROWAN_BUNDLE_AVX2 inline __m256d four_of(const float* values) {
  return _mm256_cvtps_pd(_mm_loadu_ps(values));
}

ROWAN_BUNDLE_AVX2 inline __m256d four_of(const double* x, Codes codes, Size slot) {
  const __m256d low = _mm256_blend_pd(_mm256_broadcast_sd(x + codes[slot]),
                                      _mm256_broadcast_sd(x + codes[slot + 1]), 2);
  const __m256d high = _mm256_blend_pd(_mm256_broadcast_sd(x + codes[slot + 2]),
                                       _mm256_broadcast_sd(x + codes[slot + 3]), 8);
  return _mm256_blend_pd(low, high, 12);
}

template <int Bytes, class S>
ROWAN_BUNDLE_AVX2 void sum_with_avx2(const Index* starts, std::uint8_t* code_data, const S* values,
                                     const double* x, double* sums) {
  const Codes codes{code_data, Bytes};
  for (Size bundle = 0; bundle < bundles::per_window; ++bundle) {
    __m256d low = _mm256_setzero_pd();
    __m256d high = low;
    for (Size slot = starts[bundle] * height; slot < starts[bundle + 1] * height; slot += height) {
      prefetch_after(values + slot);
      prefetch_codes(codes, slot);
      low = _mm256_fmadd_pd(four_of(values + slot), four_of(x, codes, slot), low);
      high = _mm256_fmadd_pd(four_of(values + slot + 4), four_of(x, codes, slot + 4), high);
    }
    _mm256_storeu_pd(sums + bundle * height, low);
    _mm256_storeu_pd(sums + bundle * height + 4, high);
  }
}

// The masked forms stand for plain ones that draw a warning from GCC 12.
template <class S>
ROWAN_TARGET("avx2,fma,avx512f")
void sum_with_avx512(const Index* starts, std::uint8_t* code_data, const S* values, const double* x,
                     double* sums) {
  const Codes codes{code_data, 2};
  const __m512d zero = _mm512_setzero_pd();
  for (Size bundle = 0; bundle < bundles::per_window; ++bundle) {
    __m512d own = zero;
    for (Size slot = starts[bundle] * height; slot < starts[bundle + 1] * height; slot += height) {
      prefetch_after(values + slot);
      prefetch_codes(codes, slot);
      const __m256i cols = _mm256_cvtepu16_epi32(
          _mm_loadu_si128(reinterpret_cast<const __m128i*>(codes.address(slot))));
      const __m512d gathered = _mm512_mask_i32gather_pd(zero, 0xff, cols, x, 8);
      if constexpr (std::is_same_v<S, double>) {
        own = _mm512_fmadd_pd(_mm512_loadu_pd(values + slot), gathered, own);
      } else {
        own = _mm512_fmadd_pd(_mm512_maskz_cvtps_pd(0xff, _mm256_loadu_ps(values + slot)), gathered,
                              own);
      }
    }
    _mm512_storeu_pd(sums + bundle * height, own);
  }
}

#endif

/// One row's sum without the padding.
template <class S, class N>
N exact_sum(const bundles::Spmv<S, N>& k, const bundles::Row& row, const N* x) {
  N sum = 0;
  for (Size slot = row.first_slot; slot < row.end_slot; slot += height) {
    if (!bands::is_padding(k.values[slot])) sum += times(k.values[slot], x[k.a.codes[slot]]);
  }
  return sum;
}

template <int Bytes, class S, class N>
SumWindow<S, N> choose_sum([[maybe_unused]] Simd simd) {
#if defined(ROWAN_X86)
  if constexpr (std::is_same_v<N, double>) {
    if (Bytes == 2 && has_fast_gathers(simd)) return &sum_with_avx512<S>;
    if (simd != Simd::none) return &sum_with_avx2<Bytes, S>;
  }
#endif
  return &sum_portably<Bytes, S, N>;
}

template <class S, class N>
void multiply_window(SumWindow<S, N> sum, const bundles::Spmv<S, N>& k, Size window) {
  const layout::Operands<N> finish = k.operands;  // so that no store to y can change it
  const Size first = window * bundles::window_rows;
  const bundles::Place* const order = k.a.order + first;
  N sums[bundles::window_rows];
  const N* const x = finish.x.data + k.a.bases[window];
  sum(k.a.starts + window * bundles::per_window, k.a.codes.data, k.values, x, sums);
  // Empty rows keep their order, so those beyond the last come last.
  const Size count = (std::min)(bundles::window_rows, k.a.rows - first);
  for (Size at = 0; at < count; ++at) {
    finish(first + order[at], 0,
           std::isnan(sums[at]) ? exact_sum(k, k.a.row_at(first + at), x) : sums[at]);
  }
}

}  // namespace
}  // namespace bundled

template <class Body>
void run(Context& context, const bundles::EachWindow<Body>& k) {
  const Size tasks = (std::min)(k.windows, tuning::max_pieces);
  context.for_each_task(tasks, k.entries, [&](Size task) {
    const Size end = k.windows * (task + 1) / tasks;
    for (Size window = k.windows * task / tasks; window < end; ++window) k.body(window);
  });
}

// The parts have equal numbers of rows, so that a thread of a solver keeps the rows of its sweeps.
template <class S, class N>
void run(Context& context, const bundles::Spmv<S, N>& k) {
  const Size windows = k.a.windows();
  const Size work = k.a.starts[windows * bundles::per_window] * bundles::height + k.a.rows;
  const Simd simd = context.simd();
  const auto sum = k.a.codes.bytes == 2 ? bundled::choose_sum<2, S, N>(simd)
                                        : bundled::choose_sum<3, S, N>(simd);
  context.for_each_task(k.parts, work * k.operands.vectors, [k, windows, simd, sum](Size part) {
    const Size begin = windows * part / k.parts;
    const Size end = windows * (part + 1) / k.parts;
    for (Size window = begin; window < end; ++window) {
      if (k.operands.vectors == 1 && k.operands.x.stride == 1) {
        bundled::multiply_window(sum, k, window);
      } else {
        wide::for_each_group<N>(simd, k.operands.vectors,
                                [&](auto group) { multiply_window_rows(group, k, window); });
      }
    }
    const Dots<N>& dots = k.operands.dots;
    if (dots.parts == nullptr) return;
    dots.parts[part] = dots_of_rows(dots, k.operands.y.data, begin * bundles::window_rows,
                                    (std::min)(end * bundles::window_rows, k.a.rows), simd);
  });
}

}  // namespace omp

template struct FamilyTable<omp::Context, BundleKernels>;

}  // namespace rowan::detail
