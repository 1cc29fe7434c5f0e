// The sweeps of an iteration on one real column, with AVX2. Compilers vectorise a sum over rows
// badly or not at all, since they may not reorder it. So a tile's terms first go to a buffer.
#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <type_traits>

#include "core/kernels/iteration.hpp"
#include "omp/stripes.hpp"
#include "omp/sweep.hpp"

#if defined(ROWAN_X86)
#include <immintrin.h>
#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#endif
#endif

namespace rowan::detail::omp {

/// A method's file sets this for the steps of its iteration. Their Sum is void, or made of doubles.
template <class Step>
inline constexpr bool is_vectorised = false;

/// It also sets this for a step that writes the x of a product: to the member that holds x.
template <class Step>
inline constexpr Packed<typename Step::Number> Step::* product_input = nullptr;

#if defined(ROWAN_X86)

ROWAN_TARGET("avx2") inline double sum_of_lanes(__m256d four) {
  const __m128d two = _mm_add_pd(_mm256_castpd256_pd128(four), _mm256_extractf128_pd(four, 1));
  return _mm_cvtsd_f64(_mm_add_sd(two, _mm_unpackhi_pd(two, two)));
}

ROWAN_TARGET("avx2") inline double sum_of_terms(const double* terms, Size count) {
  __m256d sums[4] = {};
  Size at = 0;
  for (; at + 16 <= count; at += 16) {
    for (Size k = 0; k < 4; ++k)
      sums[k] = _mm256_add_pd(sums[k], _mm256_loadu_pd(terms + at + 4 * k));
  }
  double sum =
      sum_of_lanes(_mm256_add_pd(_mm256_add_pd(sums[0], sums[1]), _mm256_add_pd(sums[2], sums[3])));
  for (; at < count; ++at) sum += terms[at];
  return sum;
}

template <class Step>
struct Vectorised : Step {};

template <class Step, class Cols>
ROWAN_TARGET("avx2")
typename Step::Sum sweep_tile(const Vectorised<Step> step, const typename Step::State state,
                              Size begin, Size end, Size /*col*/, Cols /*cols*/) {
  if constexpr (has_sum<Step>) {
    using Sum = typename Step::Sum;
    constexpr int parts = sizeof(Sum) / sizeof(double);  // NOLINT(bugprone-sizeof-expression)
    alignas(32) double terms[parts][tuning::tile_rows];
    ROWAN_INDEPENDENT
    for (Size row = begin; row < end; ++row) {
      const Sum term = step(At{row, 0, row}, state);
      if constexpr (parts == 1) {
        terms[0][row - begin] = term;
      } else if constexpr (parts == 2) {
        terms[0][row - begin] = term.first;
        terms[1][row - begin] = term.second;
      } else {
        for (int k = 0; k < parts; ++k) terms[k][row - begin] = term.sums[k];
      }
    }
    if constexpr (parts == 1) {
      return sum_of_terms(terms[0], end - begin);
    } else if constexpr (parts == 2) {
      return {sum_of_terms(terms[0], end - begin), sum_of_terms(terms[1], end - begin)};
    } else {
      Sum total;
      for (int k = 0; k < parts; ++k) total.sums[k] = sum_of_terms(terms[k], end - begin);
      return total;
    }
  } else {
    ROWAN_INDEPENDENT
    for (Size row = begin; row < end; ++row) step(At{row, 0, row}, state);
  }
}

/// Other threads have read some lines of a product's x. Stores would take those back one by one.
ROWAN_TARGET("prfchw") inline void claim_lines(const void* data, Size bytes) {
  for (Size at = 0; at < bytes; at += 64) {
#if defined(_MSC_VER) && !defined(__clang__)
    _m_prefetchw(static_cast<const char*>(data) + at);
#else
    __builtin_prefetch(static_cast<const char*>(data) + at, 1);
#endif
  }
}

/// One stripe of a sweep. It holds copies, so that another thread fetches them in one go.
template <class Step>
struct StripeSweep {
  Vectorised<Step> step;
  typename Step::State state;
  Stripes stripes;
  typename Step::Sum* sums;

  void operator()(Size stripe) const {
    [[maybe_unused]] std::conditional_t<has_sum<Step>, typename Step::Sum, int> sum{};
    const Size last = stripes.start(stripe + 1);
    for (Size begin = stripes.start(stripe); begin < last; begin += tuning::tile_rows) {
      const Size end = (std::min)(begin + tuning::tile_rows, last);
      if constexpr (product_input<Step> != nullptr) {
        const auto* const x = (step.*product_input<Step>).data;
        claim_lines(x + begin, (end - begin) * Size{sizeof(*x)});
      }
      if constexpr (has_sum<Step>) {
        sum = sum + sweep_tile(step, state, begin, end, 0, OneColumn{});
      } else {
        sweep_tile(step, state, begin, end, 0, OneColumn{});
      }
    }
    if constexpr (has_sum<Step>) sums[stripe] = sum;
  }
};

template <template <class> class Step, class T>
  requires(is_vectorised<Step<T>> && !is_complex<T>)
void run(Context& context, const Sweep<Step<T>>& k) {
  if (k.cols != 1 || !has_avx2(context)) return run<Step<T>>(context, k);
  if (!k.step.active(*k.state)) return;
  StripeSweep<Step<T>> sweep{{k.step}, *k.state, Stripes(k.rows), nullptr};
  const Size count = sweep.stripes.count();
  if constexpr (has_sum<Step<T>>) {
    using Sum = typename Step<T>::Sum;
    const Context::Scratch scratch(context, static_cast<std::size_t>(count) * sizeof(Sum));
    sweep.sums = scratch.as<Sum>();
    context.for_each_task(count, k.rows, sweep);
    k.conclude(0, std::accumulate(sweep.sums, sweep.sums + count, Sum{}));
  } else {
    context.for_each_task(count, k.rows, sweep);
  }
}

#endif

}  // namespace rowan::detail::omp
