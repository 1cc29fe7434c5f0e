// The kernels around the factors of P R A C Q = L U, for permutations P, Q and scales R, C.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "core/kernels/csr.hpp"
#include "core/kernels/list.hpp"
#include "core/kernels/substitution.hpp"
#include "core/kernels/sums.hpp"
#include "core/kernels/sweep.hpp"

namespace rowan::detail {

struct LuKernels;

namespace lu {

/// Within √2 of the magnitude, and much cheaper.
template <class N>
ROWAN_HD Real<N> size_of(N a) {
  if constexpr (is_complex<N>) {
    return std::fabs(a.re) + std::fabs(a.im);
  } else {
    return std::fabs(a);
  }
}

/// For each of A's rows, or each of its columns: its place in the factors, and its scale.
template <class R>
struct Lines {
  const std::int32_t* places;
  const R* scales;
};

/// R A C.
template <class N>
struct Scaled {
  csr::Pattern<std::int32_t> pattern;
  const N* values;
  Lines<Real<N>> rows;
  Lines<Real<N>> cols;

  ROWAN_HD N operator()(Size row, Size entry) const {
    return cols.scales[pattern.col_indices[entry]] * (rows.scales[row] * values[entry]);
  }
};

/// Puts each of A's entries into factors of zeros.
template <class N>
struct Spread {
  using Family = LuKernels;
  Scaled<N> a;
  csr::Pattern<std::int32_t> factors;
  N* values;

  ROWAN_HD void operator()(At at) const {
    const Size row = csr::row_of(a.pattern, at.row), col = a.pattern.col_indices[at.row];
    values[csr::find_entry(factors, a.rows.places[row], a.cols.places[col])] = a(row, at.row);
  }
};

/// A pivot of at most this many ε of all that was subtracted from it is what rounding has left of
/// a zero.
inline constexpr double least_pivot = 4;

/// Only a pivot below this many ε of its row of A is put to that test.
inline constexpr double suspect_pivot = 4096;

using Faults = Both<FirstRow, FirstRow>;

/// Finds the first row of A with a multiplier that is too large or an entry of U that is not
/// finite, and the first whose pivot is as good as zero.
template <class N>
struct Inspect : Reduction<LuKernels, Faults> {
  Scaled<N> a;
  substitution::Split factors;
  const N* values;
  Real<N> largest_multiplier;
  /// The first columns, whose multipliers change no entry and so may be of any size.
  Size singletons;

  ROWAN_HD Faults operator()(At at, const Faults& /*state*/) const {
    const Size row = a.rows.places[at.row];
    const Size diagonal = factors.left[row], end = factors.a.row_offsets[row + 1];
    Size entry = factors.a.row_offsets[row];
    bool grew = false;
    for (; entry < diagonal && factors.a.col_indices[entry] < singletons; ++entry) {
      grew |= !is_finite(values[entry]);
    }
    for (; entry < diagonal; ++entry) grew |= !(size_of(values[entry]) <= largest_multiplier);
    for (; entry < end; ++entry) grew |= !is_finite(values[entry]);
    if (grew) return {{at.row}, {}};
    return {{}, vanishes(at.row, row) ? FirstRow{at.row} : FirstRow{}};
  }

  ROWAN_HD bool vanishes(Size row_of_a, Size row) const {
    const Size diagonal = factors.left[row];
    if (!substitution::has_inverse(values[diagonal])) return true;
    // The sum below takes a search for each term, so it is kept for pivots that look small.
    const double pivot = size_of(values[diagonal]);
    double sum = 0;
    for (Size k = a.pattern.row_offsets[row_of_a]; k < a.pattern.row_offsets[row_of_a + 1]; ++k) {
      sum += size_of(a(row_of_a, k));
    }
    if (pivot > suspect_pivot * epsilon<N> * sum) return false;
    sum = 0;
    for (Size k = factors.a.row_offsets[row]; k < diagonal; ++k) {
      const Size above = csr::find_entry(factors.a, factors.a.col_indices[k], row);
      if (above >= 0) sum += size_of(values[k] * values[above]);
    }
    return pivot <= least_pivot * epsilon<N> * sum;
  }
};

/// Takes vectors to the order and scale of the factors.
template <class N>
struct Enter {
  using Family = LuKernels;
  Lines<Real<N>> lines;
  View<const N> b;
  View<N> work;

  ROWAN_HD void operator()(At at) const {
    work(lines.places[at.row], at.col) = lines.scales[at.row] * b[at];
  }
};

/// Takes them back.
template <class N>
struct Leave {
  using Family = LuKernels;
  Lines<Real<N>> lines;
  View<N> work;
  View<N> x;

  ROWAN_HD void operator()(At at) const {
    x[at] = lines.scales[at.row] * work(lines.places[at.row], at.col);
  }
};

template <class N>
using Kernels = List<Map<Spread<N>>, Sweep<Inspect<N>>, Map<Enter<N>>, Map<Leave<N>>>;

}  // namespace lu

struct LuKernels {
  static constexpr std::size_t id = 62;
  using Kernels = ForEachValue<lu::Kernels>;
};

}  // namespace rowan::detail
