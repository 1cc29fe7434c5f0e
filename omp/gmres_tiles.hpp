// GMRES's two passes over the basis, with AVX2 for one real column. They take four basis vectors at
// a time through a tile of rows: entry by entry, they do not vectorise.
#pragma once

#include "core/kernels/gmres.hpp"
#include "omp/column.hpp"
#include "omp/prefetch.hpp"

#if defined(ROWAN_X86)

namespace rowan::detail::omp::basis_tiles {

using gmres::NumberOf;
using gmres::StoredOf;

inline constexpr int group = 4;

/// The rows that a loop takes at a time: one cache line of doubles.
inline constexpr int line = 8;

ROWAN_TARGET("avx2,fma") inline __m256d load(const double* from) { return _mm256_loadu_pd(from); }
ROWAN_TARGET("avx2,fma") inline __m256d load(const float* from) {
  return _mm256_cvtps_pd(_mm_loadu_ps(from));
}

/// The sums of a batch over whole lines.
template <class T>
ROWAN_TARGET("avx2,fma")
void project(const gmres::Project<T>& step, Size begin, Size end, gmres::BatchSums<double>& sums) {
  const NumberOf<T>* const w = step.w.data;
  const StoredOf<T>* const last = step.basis[step.j].data;
  __m256d largest = _mm256_setzero_pd();
  for (int first = 0; first < gmres::batch_size && step.first + first <= step.j; first += group) {
    const StoredOf<T>* u[group];
    __m256d dots[group];
    __m256d overlaps[group];
    for (int k = 0; k < group; ++k) {
      u[k] = step.vector(first + k).data;
      dots[k] = overlaps[k] = _mm256_setzero_pd();
    }
    for (Size row = begin; row < end; row += line) {
      prefetch_after(w + row);
      prefetch_after(last + row);
      const __m256d w_low = load(w + row), w_high = load(w + row + 4);
      const __m256d last_low = load(last + row), last_high = load(last + row + 4);
      const __m256d sign = _mm256_set1_pd(-0.0);
      largest = _mm256_max_pd(
          largest, _mm256_max_pd(_mm256_andnot_pd(sign, w_low), _mm256_andnot_pd(sign, w_high)));
      for (int k = 0; k < group; ++k) {
        prefetch_after(u[k] + row);
        const __m256d low = load(u[k] + row), high = load(u[k] + row + 4);
        dots[k] = _mm256_fmadd_pd(high, w_high, _mm256_fmadd_pd(low, w_low, dots[k]));
        overlaps[k] = _mm256_fmadd_pd(high, last_high, _mm256_fmadd_pd(low, last_low, overlaps[k]));
      }
    }
    for (int k = 0; k < group; ++k) {
      sums.first.sums[first + k] = sum_of_lanes(dots[k]);
      sums.first.sums[gmres::batch_size + first + k] = sum_of_lanes(overlaps[k]);
    }
  }
  double lanes[4];
  _mm256_storeu_pd(lanes, largest);
  for (const double lane : lanes) sums.second = sums.second + gmres::Largest{lane};
}

/// Adds the weighted basis vectors to `sums`, over whole lines.
template <class T>
ROWAN_TARGET("avx2,fma")
void combine(const gmres::Basis<T>& basis, Size count, Size begin, Size end, double* sums) {
  for (Size first = 0; first < count; first += group) {
    const StoredOf<T>* u[group];
    __m256d weights[group];
    for (int k = 0; k < group; ++k) {
      const bool exists = first + k < count;
      u[k] = basis[exists ? first + k : first].data;
      weights[k] = _mm256_set1_pd(exists ? basis.problems[0].weights()[first + k] : 0);
    }
    for (Size row = begin; row < end; row += line) {
      double* const sum = sums + (row - begin);
      __m256d low = load(sum), high = load(sum + 4);
      for (int k = 0; k < group; ++k) {
        prefetch_after(u[k] + row);
        low = _mm256_fmadd_pd(weights[k], load(u[k] + row), low);
        high = _mm256_fmadd_pd(weights[k], load(u[k] + row + 4), high);
      }
      _mm256_storeu_pd(sum, low);
      _mm256_storeu_pd(sum + 4, high);
    }
  }
}

/// A tile's entries of the weighted sum of the first `count` basis vectors.
template <class T>
class Combination {
 public:
  Combination(const gmres::Basis<T>& basis, Size count, Size begin, Size end) : begin_(begin) {
    const Size whole = end - (end - begin) % line;
    combine(basis, count, begin, whole, sums_);
    for (Size row = whole; row < end; ++row) {
      sums_[row - begin] = gmres::combination(basis, count, At{row, 0, row});
    }
  }

  NumberOf<T> operator[](Size row) const { return static_cast<NumberOf<T>>(sums_[row - begin_]); }

 private:
  double sums_[tuning::tile_rows]{};
  Size begin_;
};

/// A step on one column, whose tiles go to the functions below.
template <class Step>
struct InGroups : Step {};

template <class T, class Cols>
gmres::BatchSums<double> sweep_tile(const InGroups<gmres::Project<T>>& step,
                                    const KrylovState<NumberOf<T>>& state, Size begin, Size end,
                                    Size /*col*/, Cols /*cols*/) {
  const Size whole = end - (end - begin) % line;
  gmres::BatchSums<double> sums;
  project<T>(step, begin, whole, sums);
  for (Size row = whole; row < end; ++row) sums = sums + step(At{row, 0, row}, state);
  return sums;
}

template <class T, class Cols>
ROWAN_TARGET("avx2,fma")
double sweep_tile(const InGroups<gmres::Extend<T>> step, const KrylovState<NumberOf<T>> state,
                  Size begin, Size end, Size /*col*/, Cols /*cols*/) {
  const Combination<T> projection(step.basis, step.j + 1, begin, end);
  double squares[tuning::tile_rows];
  ROWAN_INDEPENDENT
  for (Size row = begin; row < end; ++row) {
    squares[row - begin] = step.store(At{row, 0, row}, state, projection[row]);
  }
  return sum_of_terms(squares, end - begin);
}

template <class T, class Cols>
void sweep_tile(const InGroups<gmres::Combine<T>> step, const KrylovState<NumberOf<T>>& state,
                Size begin, Size end, Size /*col*/, Cols /*cols*/) {
  const Combination<T> sums(step.basis, state.iterations - state.cycle_start, begin, end);
  for (Size row = begin; row < end; ++row) step.u.data[row] = step.m[At{row, 0, row}] * sums[row];
}

}  // namespace rowan::detail::omp::basis_tiles

#endif
