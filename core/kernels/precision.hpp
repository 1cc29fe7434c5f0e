// The kernels that take vectors and matrices to single precision, and back.
#pragma once

#include <cfloat>
#include <cmath>
#include <cstddef>
#include <type_traits>

#include "core/kernels/iteration.hpp"
#include "core/kernels/list.hpp"

namespace rowan::detail {

struct PrecisionKernels;

namespace precision {

template <class N>
using Single = std::conditional_t<is_complex<N>, Complex<float>, float>;

/// The extremes of some magnitudes, without zeros, infinities and NaN.
struct Range {
  double least = DBL_MAX;
  double most = 0;

  ROWAN_HD static Range of(double size) {
    return size > 0 && size <= DBL_MAX ? Range{size, size} : Range{};
  }

  friend ROWAN_HD Range operator+(Range a, Range b) {
    return {a.least < b.least ? a.least : b.least, a.most > b.most ? a.most : b.most};
  }
};

template <class N>
struct FindRange : Reduction<PrecisionKernels, Range> {
  const N* values;

  ROWAN_HD Range operator()(At at, const Range& /*state*/) const {
    const double re = std::fabs(real_part(values[at.row]));
    const double im = std::fabs(imag_part(values[at.row]));
    return Range::of(re > im ? re : im);
  }
};

/// A power of two near a column's norm, and its inverse.
struct Unit {
  double size;
  double inverse;
};

/// Finds the unit of each column of diag(scales) x. Scales are real.
template <class N>
struct FindUnit {
  using Family = PrecisionKernels;
  using State = Unit;
  using Sum = Squares;
  View<const N> x;
  Scaling<N> scales;

  ROWAN_HD static bool active(const Unit& /*unit*/) { return true; }
  ROWAN_HD Squares operator()(At at, const Unit& /*unit*/) const {
    return Squares::of(real_part(scales[at]) * x[at]);
  }
  ROWAN_HD static void finish(Unit& unit, Size /*col*/, const Squares& sum) {
    constexpr int reach = DBL_MAX_EXP - 2;
    const int wanted = sum.exponent();
    const int exponent = wanted > reach ? reach : wanted < -reach ? -reach : wanted;
    unit = {std::ldexp(1.0, exponent), std::ldexp(1.0, -exponent)};
  }
};

/// y = diag(scales) x, in its columns' units if there are any.
template <class N>
struct Narrow {
  using Family = PrecisionKernels;
  View<const N> x;
  Scaling<N> scales;
  const Unit* units;
  Packed<Single<N>> y;

  ROWAN_HD void operator()(At at) const {
    const double factor = units == nullptr ? 1 : units[at.col].inverse;
    y[at] = cast<Single<N>>(factor * (real_part(scales[at]) * x[at]));
  }
};

/// y = diag(scales) x, back from those units.
template <class N>
struct Widen {
  using Family = PrecisionKernels;
  Packed<Single<N>> x;
  Scaling<N> scales;
  const Unit* units;
  View<N> y;

  ROWAN_HD void operator()(At at) const {
    y[at] = units[at.col].size * (real_part(scales[at]) * cast<N>(x[at]));
  }
};

template <class N>
using Kernels = List<Sweep<FindRange<N>>, Sweep<FindUnit<N>>, Map<Narrow<N>>, Map<Widen<N>>>;

}  // namespace precision

struct PrecisionKernels {
  static constexpr std::size_t id = 37;
  using Kernels = Join<precision::Kernels<double>, precision::Kernels<Complex<double>>>;
};

}  // namespace rowan::detail
