// The kernels that compute the values of a prolongation P, on a given pattern.
#pragma once

#include <cmath>
#include <cstddef>

#include "core/kernels/strength.hpp"

namespace rowan::detail {

struct InterpolationKernels;

namespace amg {

/// A translation for each of a node's rows and, with coordinates, the rotations.
template <class N>
struct RigidBodies {
  using Family = InterpolationKernels;
  Int block;
  const N* coordinates;
  Packed<N> modes;

  ROWAN_HD void operator()(At at) const {
    const Size axis = at.row % block, first = at.row - axis;
    N value = cast<N>(at.col == axis ? 1.0 : 0.0);
    if (at.col >= block) {
      // The rotation in the plane of these two axes.
      const Size one = at.col - block, other = (one + 1) % block;
      if (axis == one) value = -coordinates[first + other];
      if (axis == other) value = coordinates[first + one];
    }
    modes[at] = value;
  }
};

/// Factors each aggregate's rows of the near-null space as Q R, in place of them. R is the coarse
/// level's near-null space. A vector that depends on those before it gets zeros in Q.
template <class N>
struct Orthonormalise {
  using Family = InterpolationKernels;
  /// The rows of each aggregate.
  Graph members;
  Int width;
  View<N> q, r;

  ROWAN_HD Wide<N> product(Size aggregate, Int one, Int other) const {
    Wide<N> sum{};
    for (Int k = members.row_offsets[aggregate]; k < members.row_offsets[aggregate + 1]; ++k) {
      sum += inner(q(members.col_indices[k], one), q(members.col_indices[k], other));
    }
    return sum;
  }

  ROWAN_HD void operator()(At at) const {
    const Int begin = members.row_offsets[at.row], end = members.row_offsets[at.row + 1];
    const Size top = at.row * width;
    for (Int j = 0; j < width; ++j) {
      const double before = real_part(product(at.row, j, j));
      for (Int i = 0; i < width; ++i) {
        const N part = r(top + i, j) = i < j ? cast<N>(product(at.row, i, j)) : N{};
        for (Int k = begin; i < j && k < end; ++k) {
          q(members.col_indices[k], j) -= part * q(members.col_indices[k], i);
        }
      }
      const double after = real_part(product(at.row, j, j));
      const bool is_new = after > 1e6 * epsilon<N> * epsilon<N> * before;
      r(top + j, j) = cast<N>(is_new ? std::sqrt(after) : 0.0);
      const auto factor = static_cast<Real<N>>(is_new ? 1 / std::sqrt(after) : 0.0);
      for (Int k = begin; k < end; ++k) {
        q(members.col_indices[k], j) = factor * q(members.col_indices[k], j);
      }
    }
  }
};

/// P = (I − damping D⁻¹ A) T, where row i of T is row i of Q in the columns of its aggregate
/// (Vaněk, Mandel and Brezina, Computing 56, 1996). Without Q, T holds ones. What falls outside
/// the pattern goes to the row's own aggregate, so that P still reproduces the constants. Over rows
/// and `lanes`, which is 1 or the width.
template <class N>
struct SmoothAggregates {
  using Family = InterpolationKernels;
  Couplings<N> m;
  const Int* aggregates;
  const N* q;
  Int width, lanes;
  Real<N> damping;
  Graph p;
  N* values;

  /// The longest row without Q whose sums stay in registers. A search, and a store that waits for
  /// it, take several times as long.
  static constexpr int most = 8;

  /// The usual width, that of a solid, gets loops of a fixed length.
  static constexpr int rigid_modes = 6;

  ROWAN_HD void fill_short(Size row, N factor) const {
    const Int begin = p.row_offsets[row], count = p.row_offsets[row + 1] - begin;
    Int cols[most];
    N sums[most]{}, outside = cast<N>(1.0);
    for (int j = 0; j < most; ++j) cols[j] = j < count ? p.col_indices[begin + j] : alone - 1;
    for (Int k = m.a.row_offsets[row]; damping != 0 && k < m.a.row_offsets[row + 1]; ++k) {
      const Int aggregate = aggregates[m.a.col_indices[k]];
      const N weight = factor * m.values[k];
      Int missed = aggregate != alone;
      for (int j = 0; j < most; ++j) {
        const Int hit = cols[j] == aggregate;
        sums[j] += static_cast<Real<N>>(hit) * weight;
        missed -= hit;
      }
      outside += static_cast<Real<N>>(missed) * weight;
    }
    for (int j = 0; j < most; ++j) {
      if (j < count) values[begin + j] = cols[j] == aggregates[row] ? sums[j] + outside : sums[j];
    }
  }

  /// An aggregate's first entry in a row of P, or -1. Counting in a short row takes no branch.
  ROWAN_HD Size find(Size row, Int aggregate) const {
    const Size begin = p.row_offsets[row], end = p.row_offsets[row + 1];
    const Size col = Size{aggregate} * width;
    if (end - begin > Size{2} * most * width) return csr::find_entry(p, row, col);
    Size found = 0;
    for (Size k = begin; k < end; k += width) found += (k + 1) * Size{p.col_indices[k] == col};
    return found - 1;
  }

  ROWAN_HD void add(Size slot, N weight, Size row, Size lane) const {
    if (q == nullptr) {
      values[slot] += weight;
    } else if (lanes == 1 && width == rigid_modes) {
      N terms[rigid_modes];
      for (int j = 0; j < rigid_modes; ++j) terms[j] = weight * q[row * rigid_modes + j];
      for (int j = 0; j < rigid_modes; ++j) values[slot + j] += terms[j];
    } else {
      for (Size j = lane; j < width; j += lanes) values[slot + j] += weight * q[row * width + j];
    }
  }

  ROWAN_HD void operator()(At at) const {
    const Int begin = p.row_offsets[at.row], end = p.row_offsets[at.row + 1];
    const N factor = cast<N>(-damping) / m.diagonal[at.row];
    if (q == nullptr && end - begin <= most) return fill_short(at.row, factor);
    for (Size k = begin + at.col; k < end; k += lanes) values[k] = N{};
    const Size own = find(at.row, aggregates[at.row]);
    if (own >= 0) add(own, cast<N>(1.0), at.row, at.col);
    Size slot = -1;
    Int last = alone;
    for (Int k = m.a.row_offsets[at.row]; damping != 0 && k < m.a.row_offsets[at.row + 1]; ++k) {
      const Int col = m.a.col_indices[k];
      if (aggregates[col] == alone) continue;
      if (aggregates[col] != last) slot = find(at.row, aggregates[col]);
      last = aggregates[col];
      if (slot >= 0 || own >= 0) add(slot >= 0 ? slot : own, factor * m.values[k], col, at.col);
    }
  }
};

/// The strong couplings of a split into coarse and fine nodes, with their entries of A.
struct Split {
  Graph strong;
  const Int* strong_source;
  /// A fine node's strong couplings to coarse ones, in the coarse level's numbers.
  Graph direct;
  const Int* direct_source;
  const Int* states;
};

/// Extended interpolation in its "ext+e" form (Li, Sjögreen and Yang, SIAM J. Sci. Comput. 43,
/// 2021), in which a strong fine neighbour passes its weight on to its own coarse neighbours. This
/// kernel finds, for each fine node, what those are divided by and the share that it passes on.
template <class N>
struct FindShares {
  using Family = InterpolationKernels;
  Split split;
  const N* a_values;
  N *inverse, *passed;

  ROWAN_HD void operator()(At at) const {
    const Graph& strong = split.strong;
    N to_coarse{}, to_fine{};
    Int fines = 0;
    for (Int k = strong.row_offsets[at.row]; k < strong.row_offsets[at.row + 1]; ++k) {
      if (strong.col_indices[k] == at.row) continue;
      const bool is_fine = split.states[strong.col_indices[k]] != coarse;
      (is_fine ? to_fine : to_coarse) += a_values[split.strong_source[k]];
      fines += is_fine ? 1 : 0;
    }
    const N whole = fines == 0 ? to_coarse : to_coarse + to_fine / static_cast<Real<N>>(fines);
    const N factor = is_zero(whole) ? N{} : cast<N>(1.0) / whole;
    inverse[at.row] = is_finite(factor) ? factor : N{};
    passed[at.row] = inverse[at.row] * to_coarse;
  }
};

/// The weights that the pattern has room for, scaled to the sum of all.
template <class N>
struct Interpolate {
  using Family = InterpolationKernels;
  Couplings<N> m;
  Split split;
  const N *inverse, *passed;
  Graph p;
  N* values;

  ROWAN_HD void add(Size row, Int col, N weight) const {
    if (const Size slot = csr::find_entry(p, row, col); slot >= 0) values[slot] += weight;
  }

  ROWAN_HD void operator()(At at) const {
    const Graph &strong = split.strong, &direct = split.direct;
    const Int begin = p.row_offsets[at.row], end = p.row_offsets[at.row + 1];
    for (Int k = begin; k < end; ++k) values[k] = N{};
    if (split.states[at.row] == coarse) {
      return add(at.row, direct.col_indices[direct.row_offsets[at.row]], cast<N>(1.0));
    }
    N spread{};
    for (Int k = strong.row_offsets[at.row]; k < strong.row_offsets[at.row + 1]; ++k) {
      const Int other = strong.col_indices[k];
      if (other == at.row) continue;
      const N entry = m.values[split.strong_source[k]];
      const bool is_coarse = split.states[other] == coarse;
      spread += is_coarse ? entry : entry * passed[other];
      for (Int j = direct.row_offsets[other]; j < direct.row_offsets[other + 1]; ++j) {
        add(at.row, direct.col_indices[j],
            is_coarse ? entry : entry * (inverse[other] * m.values[split.direct_source[j]]));
      }
    }
    // All else counts as diagonal, but for nodes that the smoother settles alone.
    N pivot = -spread, kept{};
    for (Int k = m.a.row_offsets[at.row]; k < m.a.row_offsets[at.row + 1]; ++k) {
      const Int col = m.a.col_indices[k];
      if (strong.row_offsets[col + 1] > strong.row_offsets[col]) pivot += m.values[k];
    }
    // Rows that are far from dominant would otherwise get huge or negative weights.
    const N diagonal = m.diagonal[at.row];
    if (-pull(pivot, diagonal) < magnitude(spread) / 2) pivot = -spread;
    for (Int k = begin; k < end; ++k) kept += values[k];
    const N factor = is_zero(kept) || is_zero(pivot) ? N{} : -(spread / pivot) / kept;
    for (Int k = begin; k < end; ++k) values[k] = is_finite(factor) ? factor * values[k] : N{};
  }
};

/// Marks the `most` largest entries of each row, and no zero.
template <class N>
struct MarkLargest {
  using Family = InterpolationKernels;
  Graph p;
  const N* values;
  Int most;
  Int* marks;

  ROWAN_HD void operator()(At at) const {
    const Int begin = p.row_offsets[at.row], end = p.row_offsets[at.row + 1];
    for (Int k = begin; k < end; ++k) marks[k] = 0;
    for (Int taken = 0; taken < most; ++taken) {
      Int best = -1;
      double largest = 0;
      for (Int k = begin; k < end; ++k) {
        // A hash decides between equal weights, so that neither rounding nor a direction does.
        const double size = magnitude(values[k]) * (1 + 0x1p-41 * shuffled(k));
        if (marks[k] != 0 || size <= largest) continue;
        largest = size;
        best = k;
      }
      if (best < 0) return;
      marks[best] = 1;
    }
  }
};

template <class N>
using InterpolationList =
    List<Map<RigidBodies<N>>, Map<Orthonormalise<N>>, Map<SmoothAggregates<N>>, Map<FindShares<N>>,
         Map<Interpolate<N>>, Map<MarkLargest<N>>>;

}  // namespace amg

struct InterpolationKernels {
  static constexpr std::size_t id = 68;
  using Kernels = ForEachValue<amg::InterpolationList>;
};

}  // namespace rowan::detail
