#include "core/kernels/jagged.hpp"

#include <algorithm>

#include "omp/dots.hpp"
#include "omp/sweep.hpp"
#include "omp/wide.hpp"

namespace rowan::detail {
namespace omp {
namespace wide {

/// Where the slots of a slice lie, for a walk along one row after the other.
struct Slots {
  /// Each slot's first run, and the one that the next row has there.
  int starts[layout::apart];
  int next[layout::apart];

  explicit Slots(const jagged::Mark* marks) {
    int longest = 0;
    for (int lane = 0; lane < jagged::height; ++lane) {
      longest = (std::max)(longest, jagged::runs_of(marks[lane]));
    }
    // `next` first counts the rows that end at each slot.
    std::fill_n(next, longest + 1, 0);
    for (int lane = 0; lane < jagged::height; ++lane) ++next[jagged::runs_of(marks[lane])];
    for (int slot = 0, rows = jagged::height, done = 0; slot <= longest; ++slot, done += rows) {
      rows -= next[slot];
      starts[slot] = next[slot] = done;
    }
  }
};

namespace portable {
#define ROWAN_SET
#include "omp/jagged_rows.hpp"
#undef ROWAN_SET
}  // namespace portable

#if defined(ROWAN_X86)

namespace avx2 {
#define ROWAN_SET ROWAN_WIDE_AVX2
#include "omp/jagged_rows.hpp"  // NOLINT(readability-duplicate-include)
#undef ROWAN_SET
}  // namespace avx2

namespace avx512 {
#define ROWAN_SET ROWAN_WIDE_AVX512
#include "omp/jagged_rows.hpp"  // NOLINT(readability-duplicate-include)
#undef ROWAN_SET
}  // namespace avx512

#endif

}  // namespace wide

namespace {

#if defined(ROWAN_X86)

#define ROWAN_SET ROWAN_TARGET("avx2,fma,popcnt,avx512f,avx512vl,avx512bw")

// The masked forms of some instructions stand for plain ones that draw a warning from GCC 12.
namespace slices_avx512 {

constexpr __mmask16 all = 0xffff;

/// The sums of 16 rows. `add` spreads packed values over the lanes of the mask.
template <class N>
struct Sums;

template <>
struct Sums<float> {
  __m512 sums;

  ROWAN_SET void add(__mmask16 mask, const float* values, __m512i cols, const float* x) {
    const __m512 gathered = _mm512_mask_i32gather_ps(_mm512_setzero_ps(), mask, cols, x, 4);
    sums = _mm512_fmadd_ps(_mm512_maskz_expand_ps(mask, _mm512_loadu_ps(values)), gathered, sums);
  }
  ROWAN_SET void store(float* to) const { _mm512_storeu_ps(to, sums); }
};

template <>
struct Sums<double> {
  __m512d low;
  __m512d high;

  ROWAN_SET static __m512d load(const double* values) { return _mm512_loadu_pd(values); }
  ROWAN_SET static __m512d load(const float* values) {
    return _mm512_maskz_cvtps_pd(0xff, _mm256_loadu_ps(values));
  }
  ROWAN_SET static __m512d add(__m512d sums, __mmask8 mask, __m512d values, __m256i cols,
                               const double* x) {
    const __m512d gathered = _mm512_mask_i32gather_pd(_mm512_setzero_pd(), mask, cols, x, 8);
    return _mm512_fmadd_pd(_mm512_maskz_expand_pd(mask, values), gathered, sums);
  }

  template <class S>
  ROWAN_SET void add(__mmask16 mask, const S* values, __m512i cols, const double* x) {
    const auto first = static_cast<__mmask8>(mask);
    low = add(low, first, load(values), _mm512_maskz_extracti64x4_epi64(0xff, cols, 0), x);
    high = add(high, static_cast<__mmask8>(mask >> 8), load(values + _mm_popcnt_u32(first)),
               _mm512_maskz_extracti64x4_epi64(0xff, cols, 1), x);
  }
  ROWAN_SET void store(double* to) const {
    _mm512_storeu_pd(to, low);
    _mm512_storeu_pd(to + 8, high);
  }
};

/// The columns of the runs from `index` on, spread over the lanes of the mask.
ROWAN_SET inline __m512i columns(const jagged::Slice& slice, Size index, __mmask16 mask) {
  if (!slice.paged) return _mm512_maskz_expand_epi32(mask, _mm512_loadu_si512(slice.words + index));
  const auto* at = reinterpret_cast<const jagged::Code*>(slice.words + jagged::max_pages) + index;
  const __m512i codes =
      _mm512_maskz_cvtepu16_epi32(all, _mm256_loadu_si256(reinterpret_cast<const __m256i*>(at)));
  const __m512i pages = _mm512_maskz_permutexvar_epi32(
      all, _mm512_maskz_srli_epi32(all, codes, jagged::page_bits), _mm512_loadu_si512(slice.words));
  const __m512i within = _mm512_and_si512(codes, _mm512_set1_epi32(jagged::page_mask));
  return _mm512_maskz_expand_epi32(mask, _mm512_add_epi32(pages, within));
}

/// The rows of a slice that have a run in a slot.
ROWAN_SET inline __mmask32 lanes_of(const jagged::Mark* slice_marks, Size slot) {
  const __m256i marks = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(slice_marks));
  const __mmask32 kept = _mm256_cmpneq_epu8_mask(marks, _mm256_set1_epi8(-1));
  return _mm256_mask_cmpgt_epu8_mask(kept, marks, _mm256_set1_epi8(static_cast<char>(slot)));
}

/// The sums of a slice's rows, for one vector without gaps.
template <class S, class N>
ROWAN_SET void sum_slice(const jagged::Structure& a, const S* values, const N* x, Size number,
                         N* sums) {
  const jagged::Slice slice = a.slice(number);
  const jagged::Mark* const marks = a.marks + number * jagged::height;
  const int run = a.run;
  const Size index_bytes = slice.paged ? 2 : 4;
  values += Size{slice.first_run} * run;
  Sums<N> low{};
  Sums<N> high{};
  for (Size done = 0, slot = 0; done < slice.runs; ++slot) {
    const __mmask32 mask = lanes_of(marks, slot);
    const auto low_mask = static_cast<__mmask16>(mask);
    const auto high_mask = static_cast<__mmask16>(mask >> 16);
    const Size before = _mm_popcnt_u32(low_mask);
    const Size count = _mm_popcnt_u32(mask);
    const __m512i low_cols = columns(slice, done, low_mask);
    const __m512i high_cols = columns(slice, done + before, high_mask);
    prefetch(slice.words, (done + tuning::prefetch_entries) * index_bytes);
    prefetch(slice.words, (done + tuning::prefetch_entries + 16) * index_bytes);
    for (int c = 0; c < run; ++c, values += count) {
      for (Size at = 0; at < jagged::height * Size{sizeof(S)}; at += 64) {
        prefetch(values, tuning::prefetch_entries * Size{sizeof(S)} + at);
      }
      low.add(low_mask, values, low_cols, x + c);
      high.add(high_mask, values + before, high_cols, x + c);
    }
    done += count;
  }
  low.store(sums);
  high.store(sums + 16);
}

}  // namespace slices_avx512

#undef ROWAN_SET

#endif

template <class S, class N>
void multiply_slice(Simd simd, const jagged::Spmv<S, N>& k, Size number) {
#if defined(ROWAN_X86)
  if (simd == Simd::avx512 && k.operands.vectors == 1 && k.operands.x.stride == 1) {
    const Size first = number * jagged::height;
    const Size last = (std::min)(first + jagged::height, k.a.rows);
    const layout::Operands<N> finish = k.operands;  // so that no store to y can change it
    N sums[jagged::height];
    slices_avx512::sum_slice(k.a, k.values, finish.x.data, number, sums);
    for (Size row = first; row < last; ++row) {
      if (k.a.marks[row] != layout::apart) finish(row, 0, sums[row - first]);
    }
    return;
  }
#endif
  wide::for_each_group<N>(simd, k.operands.vectors,
                          [&](auto group) { multiply_slice_rows(group, k, number); });
}

}  // namespace

template <class S, class N>
void run(Context& context, const jagged::Spmv<S, N>& k) {
  const Size slices = k.a.slices();
  const Size runs = k.a.run_offsets[slices];
  const Size work = runs * k.a.run + k.a.rows;
  const Size tasks = k.parts;
  const auto start = [&](Size task) {
    return task == tasks ? slices
                         : csr::lower_bound(k.a.run_offsets, 0, slices, runs * task / tasks);
  };
  context.for_each_task(tasks, work * k.operands.vectors, [&](Size task) {
    const Size begin = start(task);
    const Size end = start(task + 1);
    for (Size number = begin; number < end; ++number) multiply_slice(context.simd(), k, number);
    const Dots<N>& dots = k.operands.dots;
    if (dots.parts == nullptr) return;
    dots.parts[task] = dots_of_rows(dots, k.operands.y.data, begin * jagged::height,
                                    (std::min)(end * jagged::height, k.a.rows));
  });
}

}  // namespace omp

template struct FamilyTable<omp::Context, JaggedKernels>;

}  // namespace rowan::detail
