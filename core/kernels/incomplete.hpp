// The kernels of incomplete factorizations whose entries are independent of each other.
//
// Factors share one pattern: U, and below its diagonal a unit L. Hermitian ones have U = D Lᴴ.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "core/kernels/structure.hpp"
#include "core/kernels/substitution.hpp"

namespace rowan::detail {

struct IncompleteKernels;

namespace incomplete {

using substitution::Index;

template <class N>
struct Matrix {
  csr::Pattern<Index> pattern;
  const N* values;

  /// Zero where nothing is stored.
  ROWAN_HD N operator()(Size row, Size col) const {
    const Size entry = csr::find_entry(pattern, row, col);
    return entry < 0 ? N{} : values[entry];
  }
};

/// The first row with an entry of each kind.
struct Findings {
  FirstRow not_finite{};
  /// Not zero, and on that side of the diagonal.
  FirstRow below{};
  FirstRow above{};

  friend ROWAN_HD Findings operator+(const Findings& a, const Findings& b) {
    return {a.not_finite + b.not_finite, a.below + b.below, a.above + b.above};
  }
};

template <class N>
struct Inspect : Reduction<IncompleteKernels, Findings> {
  Matrix<N> a;

  ROWAN_HD Findings operator()(At at, const Findings& /*state*/) const {
    const Index* const cols = a.pattern.col_indices;
    const Size begin = a.pattern.row_offsets[at.row];
    const Size end = a.pattern.row_offsets[at.row + 1];
    Findings found;
    for (Size entry = begin; entry < end; ++entry) {
      if (!is_finite(a.values[entry])) found.not_finite = {at.row};
    }
    Size first = begin;
    Size last = end - 1;
    while (first < end && is_zero(a.values[first])) ++first;
    if (first == end) return found;
    while (is_zero(a.values[last])) --last;
    if (cols[first] < at.row) found.below = {at.row};
    if (cols[last] > at.row) found.above = {at.row};
    return found;
  }
};

/// For each entry (i, j) below the diagonal, writes where (j, i) lies. Counts those that it finds.
struct FindMirrors : Reduction<IncompleteKernels, Size> {
  substitution::Split split;
  Index* mirrors;

  ROWAN_HD Size operator()(At at, const Size& /*state*/) const {
    const Index* const cols = split.a.col_indices;
    Size found = 0;
    for (Size entry = split.a.row_offsets[at.row], end = split.left[at.row]; entry < end; ++entry) {
      // A bisection whose branches depend on the length alone.
      Index mirror = split.right[cols[entry]];
      Index length = split.a.row_offsets[cols[entry] + 1] - mirror;
      for (; length > 1; length -= length / 2) {
        mirror += (cols[mirror + length / 2] <= at.row ? 1 : 0) * (length / 2);
      }
      mirrors[entry] = mirror;
      found += length > 0 && cols[mirror] == at.row ? 1 : 0;
    }
    return found;
  }
};

/// The first row that rules out a Hermitian definite matrix, in each of two ways.
struct Objections {
  /// It is not the adjoint of its column, up to the diagonal.
  FirstRow skew{};
  /// Its diagonal entry is zero, or lacks the sign of that of row 0.
  FirstRow sign{};

  friend ROWAN_HD Objections operator+(const Objections& a, const Objections& b) {
    return {a.skew + b.skew, a.sign + b.sign};
  }
};

/// It also copies the diagonal. Assembly and files leave small differences between the triangles,
/// which do a preconditioner no harm.
template <class N>
struct FindObjections : Reduction<IncompleteKernels, Objections> {
  substitution::Split split;
  const Index* mirrors;
  const N* values;
  Real<N>* diagonal;

  ROWAN_HD Objections operator()(At at, const Objections& /*state*/) const {
    const Size pivot = split.left[at.row];
    const Real<N> own = diagonal[at.row] = real_part(values[pivot]);
    Objections found;
    if (real_part(values[split.left[0]]) < 0 ? own >= 0 : own <= 0) found.sign = {at.row};
    for (Size entry = split.a.row_offsets[at.row]; entry <= pivot; ++entry) {
      const N skew = values[entry] - conjugate(values[entry < pivot ? mirrors[entry] : pivot]);
      if (is_zero(skew)) continue;
      const N other = values[split.left[split.a.col_indices[entry]]];
      const double scale = std::sqrt(magnitude(own)) * std::sqrt(magnitude(other));
      if (magnitude(skew) > std::sqrt(epsilon<N>) * scale) found.skew = {at.row};
    }
    return found;
  }
};

/// Writes the values of `from` in another pattern, with each diagonal entry d as `scale d +
/// offset`.
template <class N>
struct Spread {
  using Family = IncompleteKernels;
  Matrix<N> from;
  Real<N> scale;
  N offset;
  const Index* cols;
  N* to;

  ROWAN_HD void operator()(Size row, Size entry) const {
    const N value = from(row, cols[entry]);
    to[entry] = cols[entry] == row ? scale * value + offset : value;
  }
};

/// Makes a row of L: from its own values, or for Hermitian factors from those of U.
template <class N>
struct Divide {
  using Family = IncompleteKernels;
  substitution::Split split;
  /// Null unless the factors are Hermitian.
  const Index* mirrors;
  N* values;

  ROWAN_HD void operator()(At at) const {
    for (Size entry = split.a.row_offsets[at.row], end = split.left[at.row]; entry < end; ++entry) {
      const N pivot = values[split.left[split.a.col_indices[entry]]];
      values[entry] = mirrors != nullptr ? conjugate(values[mirrors[entry]]) / real_part(pivot)
                                         : values[entry] / pivot;
    }
  }
};

/// One sweep of the fixed-point iteration (E. Chow and A. Patel, SIAM J. Sci. Comput. 37, 2015),
/// but for Divide. It reads only the factors of the sweep before, so no result depends on timing.
template <class N>
struct Relax {
  using Family = IncompleteKernels;
  substitution::Split split;
  /// The transposed pattern, and where each of its entries lies in the other.
  csr::Pattern<Index> columns;
  const Index* source;
  /// Leaves out L.
  bool hermitian;
  const N* matrix;
  const N* factors;
  N* next;

  /// A position after `at`, and not after the first that holds at least `value`.
  ROWAN_HD static Size advance(const Index* sorted, Size at, Size end, Size value) {
    constexpr Size leap = 8;
    return at + leap < end && sorted[at + leap] < value
               ? csr::lower_bound(sorted, at + leap, end, value)
               : at + 1;
  }

  ROWAN_HD void operator()(Size row, Size entry) const {
    const Index* const cols = split.a.col_indices;
    const Index* const rows = columns.col_indices;
    const Size col = cols[entry];
    if (hermitian && col < row) return;
    const Size own_end = col < row ? entry : split.left[row];
    const Size other_end = columns.row_offsets[col + 1];
    N sum = matrix[entry];
    for (Size own = split.a.row_offsets[row], other = columns.row_offsets[col];
         own < own_end && other < other_end;) {
      if (cols[own] == rows[other]) {
        sum -= factors[own++] * factors[source[other++]];
      } else if (cols[own] < rows[other]) {
        own = advance(cols, own, own_end, rows[other]);
      } else {
        other = advance(rows, other, other_end, cols[own]);
      }
    }
    next[entry] = sum;
  }
};

/// Makes the pivots of Hermitian factors real, and finds the first that is not above `least` times
/// the matrix's diagonal entry.
template <class N>
struct SettlePivots : Reduction<IncompleteKernels, FirstRow> {
  const Index* pivots;
  const Real<N>* diagonal;
  double least;
  N* values;

  ROWAN_HD FirstRow operator()(At at, const FirstRow& /*state*/) const {
    const Real<N> pivot = real_part(values[pivots[at.row]]);
    values[pivots[at.row]] = cast<N>(pivot);
    return pivot / diagonal[at.row] > least ? FirstRow{} : FirstRow{at.row};
  }
};

/// Marks with 1 the entries whose column less their row is from `first` to `last`.
struct MarkBand {
  using Family = IncompleteKernels;
  const Index* cols;
  Size first;
  Size last;
  Index* marks;

  ROWAN_HD void operator()(Size row, Size entry) const {
    marks[entry] = cols[entry] - row >= first && cols[entry] - row <= last ? 1 : 0;
  }
};

template <class Body>
using OnEntries = Map<structure::EntryRun<Index, Body>>;

template <class N>
using Kernels = List<Sweep<Inspect<N>>, Sweep<FindObjections<N>>, OnEntries<Spread<N>>,
                     Map<Divide<N>>, OnEntries<Relax<N>>, Sweep<SettlePivots<N>>>;

}  // namespace incomplete

struct IncompleteKernels {
  static constexpr std::size_t id = 49;
  using Kernels =
      Join<List<incomplete::OnEntries<incomplete::MarkBand>, Sweep<incomplete::FindMirrors>>,
           ForEachValue<incomplete::Kernels>>;
};

}  // namespace rowan::detail
