// The kernels that tell a matrix's strong couplings from its weak ones.
#pragma once

#include <cmath>
#include <cstddef>

#include "core/kernels/coarsening.hpp"

namespace rowan::detail {

struct StrengthKernels;

namespace amg {

/// How far an entry pulls its row's unknown towards its column's. Smooth errors are level across
/// such entries alone, which are those with the other sign than the diagonal.
template <class N>
ROWAN_HD double pull(N entry, N diagonal) {
  if constexpr (is_complex<N>) {
    return -real_part(inner(diagonal / static_cast<Real<N>>(magnitude(diagonal)), entry));
  } else {
    return diagonal > 0 ? -entry : entry;
  }
}

/// A matrix whose diagonal has no zero.
template <class N>
struct Couplings {
  Graph a;
  const N* values;
  const N* diagonal;
};

/// Each row's strongest pull. It is 0 where the diagonal outweighs them all by so much that the
/// smoother needs no help.
template <class N>
struct FindStrongest {
  using Family = StrengthKernels;
  Couplings<N> m;
  double least_share;
  double* strongest;

  ROWAN_HD void operator()(At at) const {
    const N diagonal = m.diagonal[at.row];
    double largest = 0, sum = 0;
    for (Int k = m.a.row_offsets[at.row]; k < m.a.row_offsets[at.row + 1]; ++k) {
      const double weight = pull(m.values[k], diagonal);
      largest = weight > largest ? weight : largest;
      sum += weight > 0 ? weight : 0;
    }
    strongest[at.row] = sum > least_share * magnitude(diagonal) ? largest : 0;
  }
};

/// Whether an entry is strong for its row, and whether for its column too.
template <class N>
struct Strength {
  Couplings<N> m;
  const double* strongest;
  double threshold;

  /// Calls `body(entry, weight, strong, mutual)`, where the last two are 0 or 1.
  template <class Body>
  ROWAN_HD void for_each_entry(Size row, const Body& body) const {
    const double own = strongest[row];
    const N diagonal = m.diagonal[row];
    for (Int k = m.a.row_offsets[row]; own > 0 && k < m.a.row_offsets[row + 1]; ++k) {
      const Int col = m.a.col_indices[k];
      const double weight = col == row ? own : pull(m.values[k], diagonal);
      const Int strong = Int{weight > threshold * own} & Int{strongest[col] > 0};
      body(k, weight, strong, strong & Int{weight > threshold * strongest[col]});
    }
  }
};

template <class N>
struct CountStrong {
  using Family = StrengthKernels;
  Strength<N> strength;
  Int *strong_counts, *mutual_counts;

  ROWAN_HD void operator()(At at) const {
    Int strongs = 0, mutuals = 0;
    strength.for_each_entry(at.row, [&](Int /*entry*/, double /*weight*/, Int strong, Int mutual) {
      strongs += strong;
      mutuals += mutual;
    });
    strong_counts[at.row] = strongs;
    mutual_counts[at.row] = mutuals;
  }
};

template <class N>
struct ListStrong {
  using Family = StrengthKernels;
  Strength<N> strength;
  const Int *strong_offsets, *mutual_offsets;
  Int* strong_cols;
  /// Each may be null. With a strong entry go its share of the row's strongest, and its place.
  Int* mutual_cols;
  float* weights;
  Int* source;

  ROWAN_HD void operator()(At at) const {
    Int next = strong_offsets[at.row], next_mutual = mutual_offsets[at.row];
    const double unit = 1 / strength.strongest[at.row];
    strength.for_each_entry(at.row, [&](Int entry, double weight, Int strong, Int mutual) {
      if (strong == 0) return;
      const Int col = strong_cols[next] = strength.m.a.col_indices[entry];
      if (weights != nullptr) weights[next] = static_cast<float>(weight * unit);
      if (source != nullptr) source[next] = entry;
      if (mutual_cols != nullptr && mutual != 0) mutual_cols[next_mutual++] = col;
      ++next;
    });
  }
};

/// The matrix of the nodes: each block's norm once the diagonal is scaled to 1, which makes
/// unknowns of different kinds count alike. It is negative off the diagonal.
template <class N>
struct BlockNorms {
  using Family = StrengthKernels;
  Couplings<N> m;
  Int block;
  const Int* node_cols;
  double* norms;

  ROWAN_HD void operator()(Size node, Size entry) const {
    const Int first = node_cols[entry] * block;
    double squares = 0;
    for (Size row = node * block; row < (node + 1) * block; ++row) {
      const Size end = m.a.row_offsets[row + 1];
      const double own = 1 / magnitude(m.diagonal[row]);
      for (Size k = csr::lower_bound(m.a.col_indices, m.a.row_offsets[row], end, first);
           k < end && m.a.col_indices[k] < first + block; ++k) {
        const double size = magnitude(m.values[k]);
        squares += (size * own) * (size / magnitude(m.diagonal[m.a.col_indices[k]]));
      }
    }
    norms[entry] = node_cols[entry] == node ? std::sqrt(squares) : -std::sqrt(squares);
  }
};

template <class N>
using StrengthList = List<Map<FindStrongest<N>>, Map<CountStrong<N>>, Map<ListStrong<N>>,
                          Map<structure::EntryRun<Int, BlockNorms<N>>>>;

}  // namespace amg

struct StrengthKernels {
  static constexpr std::size_t id = 67;
  using Kernels = ForEachValue<amg::StrengthList>;
};

}  // namespace rowan::detail
