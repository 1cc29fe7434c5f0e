// The kernels with which `Auto` looks at a matrix.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "core/kernels/list.hpp"
#include "core/kernels/sums.hpp"
#include "core/kernels/sweep.hpp"

namespace rowan::detail {

struct SurveyKernels;

namespace survey {

/// Counts the entries that have a finite inverse, and the real ones among them of each sign.
template <class N>
struct CountDiagonal : Reduction<SurveyKernels, Several<Size, 3>> {
  enum Kind { invertible, positive, negative };
  const N* diagonal;

  ROWAN_HD Several<Size, 3> operator()(At at, const Several<Size, 3>& /*state*/) const {
    const N entry = diagonal[at.row];
    if (is_zero(entry) || !is_finite(entry) || !is_finite(cast<N>(1.0) / entry)) return {};
    const double re = real_part(entry), im = imag_part(entry);
    const bool is_real = std::fabs(im) <= 8 * epsilon<N> * std::fabs(re);
    return {{1, is_real && re > 0 ? 1 : 0, is_real && re < 0 ? 1 : 0}};
  }
};

/// Fills x with hashed numbers from -1 to 1. With a diagonal, it divides each by the root of its
/// row's entry, so that every row counts alike in a quadratic form.
template <class N>
struct Probe {
  using Family = SurveyKernels;
  const N* diagonal;
  std::uint64_t seed;
  N* x;

  ROWAN_HD void operator()(At at) const {
    constexpr std::uint64_t golden = 0x9e3779b97f4a7c15;
    std::uint64_t bits = (2 * static_cast<std::uint64_t>(at.row) + seed) * golden;
    bits = (bits ^ (bits >> 32)) * golden;
    bits = (bits ^ (bits >> 29)) * golden;
    const double value = static_cast<double>(bits >> 11) * 0x1p-52 - 1;
    x[at.row] =
        cast<N>(diagonal == nullptr ? value : value / std::sqrt(magnitude(diagonal[at.row])));
  }
};

/// (u, A v) − (A u, v), and the squares of the terms.
template <class N>
struct Skew : Reduction<SurveyKernels, Both<Wide<N>, Squares>> {
  const N *u, *v, *au, *av;

  ROWAN_HD Both<Wide<N>, Squares> operator()(At at, const Both<Wide<N>, Squares>& /*state*/) const {
    const Wide<N> one = inner(u[at.row], av[at.row]), other = inner(au[at.row], v[at.row]);
    return {one - other, Squares::of(magnitude(one) + magnitude(other))};
  }
};

/// The magnitudes of the row sums over those of the diagonal, and their squares.
template <class N>
struct Anchoring : Reduction<SurveyKernels, Both<double, double>> {
  const N *row_sums, *diagonal;

  ROWAN_HD Both<double, double> operator()(At at, const Both<double, double>& /*state*/) const {
    const double share = magnitude(row_sums[at.row]) / magnitude(diagonal[at.row]);
    return {share, share * share};
  }
};

template <class N>
using Kernels = List<Sweep<Anchoring<N>>, Sweep<CountDiagonal<N>>, Map<Probe<N>>, Sweep<Skew<N>>>;

}  // namespace survey

struct SurveyKernels {
  static constexpr std::size_t id = 65;
  using Kernels = ForEachValue<survey::Kernels>;
};

}  // namespace rowan::detail
