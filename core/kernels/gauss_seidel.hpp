// The kernels of colouring, and of Gauss-Seidel but for its products, which are Csr's.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/kernels/csr.hpp"
#include "core/kernels/list.hpp"
#include "core/kernels/structure.hpp"
#include "core/kernels/sums.hpp"
#include "core/kernels/sweep.hpp"

namespace rowan::detail {

struct GaussSeidelKernels;

namespace gauss_seidel {

using Index = std::int32_t;

/// Finds the first row with an entry whose mirror image is not stored.
struct FindUnmirrored : Reduction<GaussSeidelKernels, FirstRow> {
  csr::Pattern<Index> a;

  ROWAN_HD FirstRow operator()(At at, const FirstRow& /*state*/) const {
    // One below the diagonal needs none: its row finds the earlier one without it.
    for (Size k = a.row_offsets[at.row + 1]; k-- > a.row_offsets[at.row];) {
      if (a.col_indices[k] <= at.row) break;
      if (csr::find_entry(a, a.col_indices[k], at.row) < 0) return {at.row};
    }
    return {};
  }
};

/// Gives each row the first colour that none of its earlier neighbours has. Those are its columns
/// below the diagonal, in both patterns. Every colour is -1 at first, and there is at least one.
struct Colour {
  using Family = GaussSeidelKernels;
  csr::Pattern<Index> a;
  csr::Pattern<Index> mirror;
  Index* colours;

  /// For a row whose earlier neighbours have theirs, in `known`.
  template <class Known>
  ROWAN_HD Index first_free(Size row, Known known) const {
    for (Index base = 0;; base += 64) {
      std::uint64_t taken = taken_in(a, row, known, base);
      if (mirror.col_indices != a.col_indices) taken |= taken_in(mirror, row, known, base);
      if (~taken == 0) continue;
      Index colour = base;
      for (; (taken & 1U) != 0; taken >>= 1U) ++colour;
      return colour;
    }
  }

  template <class Known>
  ROWAN_HD static std::uint64_t taken_in(const csr::Pattern<Index>& side, Size row, Known known,
                                         Index base) {
    std::uint64_t taken = 0;
    const Size end = side.row_offsets[row + 1];
    for (Size k = side.row_offsets[row]; k < end && side.col_indices[k] < row; ++k) {
      const Index bit = known[side.col_indices[k]] - base;
      if (bit >= 0 && bit < 64) taken |= std::uint64_t{1} << bit;
    }
    return taken;
  }

  void row_by_row() const {
    for (Size row = 0; row < a.rows; ++row) colours[row] = first_free(row, colours);
  }
};

/// The number of colours.
struct Palette {
  Size count = 0;

  friend ROWAN_HD Palette operator+(Palette a, Palette b) { return a.count > b.count ? a : b; }
};

struct CountColours : Reduction<GaussSeidelKernels, Palette> {
  const Index* colours;

  ROWAN_HD Palette operator()(At at, const Palette& /*state*/) const {
    return {Size{colours[at.row]} + 1};
  }
};

/// The inverse of an order.
struct Places {
  using Family = GaussSeidelKernels;
  const Index* order;
  Index* places;

  ROWAN_HD void operator()(At at) const { places[order[at.row]] = static_cast<Index>(at.row); }
};

/// What a stable sort needs to put an entry where it belongs once the rows are ordered by colour.
struct Key {
  using Family = GaussSeidelKernels;
  const Index* cols;
  const Index* colours;
  const Index* places;
  Size colour_count;
  Size* keys;

  ROWAN_HD void operator()(Size row, Size entry) const {
    keys[entry] = places[row] * colour_count + colours[cols[entry]];
  }
};

/// Writes each row's relaxation / diagonal to its place. Finds the first row without one, or with
/// an entry that is not finite once it is multiplied by that.
template <class N>
struct Factors : Reduction<GaussSeidelKernels, FirstRow> {
  csr::Pattern<Index> a;
  const N* values;
  const Index* places;
  double relaxation;
  N* factors;

  ROWAN_HD FirstRow operator()(At at, const FirstRow& /*state*/) const {
    const Size diagonal = csr::find_entry(a, at.row, at.row);
    if (diagonal < 0 || is_zero(values[diagonal])) return {at.row};
    const N factor = cast<N>(relaxation) / values[diagonal];
    bool good = !is_zero(factor);
    for (Size k = a.row_offsets[at.row]; k < a.row_offsets[at.row + 1]; ++k) {
      good = good && is_finite(factor * values[k]);
    }
    factors[places[at.row]] = factor;
    return good ? FirstRow{} : FirstRow{at.row};
  }
};

/// Copies an entry of the matrix into a strip, times its row's factor; or back.
template <class N>
struct Transfer {
  using Family = GaussSeidelKernels;
  const Index* source;
  const N* factors;
  bool back;
  N* matrix;
  N* strip;

  ROWAN_HD void operator()(Size row, Size entry) const {
    if (back) {
      matrix[source[entry]] = strip[entry] / factors[row];
    } else {
      strip[entry] = factors[row] * matrix[source[entry]];
    }
  }
};

/// Writes the diagonal that the factors came from.
template <class N>
struct RestoreDiagonal {
  using Family = GaussSeidelKernels;
  csr::Pattern<Index> a;
  const Index* places;
  const N* factors;
  double relaxation;
  N* values;

  ROWAN_HD void operator()(At at) const {
    values[csr::find_entry(a, at.row, at.row)] = cast<N>(relaxation) / factors[places[at.row]];
  }
};

/// z = weight factors b + keep x, in the order of the colours. Without an `old`, x is zero; with
/// one, that gets x in the same order.
template <class N>
struct Enter {
  using Family = GaussSeidelKernels;
  const Index* places;
  const N* factors;
  Real<N> weight;
  Real<N> keep;
  View<const N> b;
  View<const N> x;
  View<N> old;
  View<N> z;

  ROWAN_HD void operator()(At at) const {
    const Size place = places[at.row];
    N value = (weight * factors[place]) * b[at];
    if (old.data != nullptr) {
      old(place, at.col) = x[at];
      value += keep * x[at];
    }
    z(place, at.col) = value;
  }
};

/// x = z, in the order of the rows.
template <class N>
struct Leave {
  using Family = GaussSeidelKernels;
  const Index* places;
  View<const N> z;
  View<N> x;

  ROWAN_HD void operator()(At at) const { x[at] = z(places[at.row], at.col); }
};

template <class N>
using Kernels = List<Sweep<Factors<N>>, Map<structure::EntryRun<Index, Transfer<N>>>,
                     Map<RestoreDiagonal<N>>, Map<Enter<N>>, Map<Leave<N>>>;

using PatternKernels = List<Sweep<FindUnmirrored>, Colour, Sweep<CountColours>, Map<Places>,
                            Map<structure::EntryRun<Index, Key>>>;

}  // namespace gauss_seidel

struct GaussSeidelKernels {
  static constexpr std::size_t id = 55;
  using Kernels = Join<gauss_seidel::PatternKernels, ForEachValue<gauss_seidel::Kernels>>;
};

}  // namespace rowan::detail
