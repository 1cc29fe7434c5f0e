// The engine for one real system of a batch, with AVX2.
#pragma once

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "core/kernels/batch.hpp"
#include "omp/batch_strips.hpp"
#include "omp/dots.hpp"
#include "omp/gmres_tiles.hpp"

#if defined(ROWAN_X86)

namespace rowan::detail::omp {

/// y = the sum of `count` diagonals of a strip, times x.
ROWAN_TARGET("avx2,fma")
inline void multiply_strip(const double* values, const int* columns, int count, const double* x,
                           double* y) {
  __m256d low = _mm256_setzero_pd(), high = low;
  for (int k = 0; k < count; ++k, values += BatchStrips::height) {
    low = _mm256_fmadd_pd(_mm256_loadu_pd(values), _mm256_loadu_pd(x + columns[k]), low);
    high = _mm256_fmadd_pd(_mm256_loadu_pd(values + 4), _mm256_loadu_pd(x + columns[k] + 4), high);
  }
  _mm256_storeu_pd(y, low);
  _mm256_storeu_pd(y + 4, high);
}

ROWAN_TARGET("avx2,fma")
inline void multiply_strip(const float* values, const int* columns, int count, const float* x,
                           float* y) {
  __m256 sum = _mm256_setzero_ps();
  for (int k = 0; k < count; ++k, values += BatchStrips::height) {
    sum = _mm256_fmadd_ps(_mm256_loadu_ps(values), _mm256_loadu_ps(x + columns[k]), sum);
  }
  _mm256_storeu_ps(y, sum);
}

template <class N>
struct StripEngine : batched::Engine<N, batched::Alone> {
  const BatchStrips& strips;
  /// The item's values, diagonal by diagonal.
  N* diagonals;

  void copy_values() const {
    N* next = diagonals;
    for (const int slot : strips.slots) *next++ = slot < 0 ? N{} : this->values[slot];
  }

  template <class S>
  void sweep(const S& step) {
    if (!step.active(this->state)) return;
    const Size rows = this->a.rows;
    if constexpr (requires { S::squares; }) {
      const Dots<N> dots{step.w.data, S::squares};
      S::finish(this->state, 0, S::pick(dots_of_rows(dots, step.y.data, 0, rows, Simd::avx2)));
    } else if constexpr (has_sum<S>) {
      typename S::Sum sum{};
      for (Size begin = 0; begin < rows; begin += tuning::tile_rows) sum = sum + tile(step, begin);
      step.finish(this->state, 0, sum);
    } else {
      for (Size begin = 0; begin < rows; begin += tuning::tile_rows) tile(step, begin);
    }
  }

  /// Where all rows' rounding together is within what `Exact` allows, the residual that was just
  /// judged stands. The norms of A's entries and of x, which vector 0 holds, bound it.
  void sweep(const batched::Exact<N>& step) {
    Monitor& s = this->state;
    if (!step.active(s)) return;
    const Size rows = this->a.rows;
    const double rounding = (strips.longest_row + 2) * epsilon<N> *
                            norm_of(this->values, this->a.slots) *
                            norm_of(this->vectors[0].data, rows);
    if (rounding <= step.share * std::sqrt(static_cast<double>(rows)) * s.tolerance) {
      return vouch::take_exact(s, Squares::of(s.residual), false);
    }
    sweep<batched::Exact<N>>(step);
  }

  ROWAN_TARGET("avx2,fma") void multiply(Packed<N> x, Packed<N> y) const {
    if (this->state.done()) return;
    constexpr int height = BatchStrips::height;
    const int* const starts = strips.starts.data();
    const int* const columns = strips.columns.data();
    const N* const packed = diagonals;
    const int count = strips.count();
    for (int strip = 0; strip < count; ++strip) {
      const int first = starts[strip], length = starts[strip + 1] - first, row = strip * height;
      if (length == 0) {
        multiply_rows(x.data, y.data, row, row + height);
      } else {
        multiply_strip(packed + Size{first} * height, columns + first, length, x.data,
                       y.data + row);
      }
    }
    multiply_rows(x.data, y.data, count * height, this->a.rows);
  }

  template <class S>
  void multiply(Packed<N> x, Packed<N> y, const S& step) {
    multiply(x, y);
    sweep(step);
  }

 private:
  static double norm_of(const N* x, Size count) {
    return dots_of_rows(Dots<N>{x, true}, x, 0, count, Simd::avx2).second.root();
  }

  void multiply_rows(const N* x, N* y, int begin, int end) const {
    for (int row = begin; row < end; ++row) y[row] = this->row_times(row, x);
  }

  template <class S>
  typename S::Sum tile(const S& step, Size begin) const {
    using Sum = typename S::Sum;
    const Size end = (std::min<Size>)(begin + tuning::tile_rows, this->a.rows);
    const auto as = [&](const auto& form) {
      return sweep_tile(form, this->state, begin, end, 0, OneColumn{});
    };
    if constexpr (requires { step.basis; }) {
      return as(basis_tiles::InGroups<S>{step});
    } else if constexpr (std::is_same_v<Sum, Squares> || requires { step.a; }) {
      return as(step);
    } else {
      return as(Vectorised<S>{step});
    }
  }
};

}  // namespace rowan::detail::omp

#endif
