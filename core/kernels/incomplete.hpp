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
  /// These two are looked for only on request.
  FirstRow not_hermitian{};
  FirstRow without_mirror{};

  friend ROWAN_HD Findings operator+(const Findings& a, const Findings& b) {
    return {a.not_finite + b.not_finite, a.below + b.below, a.above + b.above,
            a.not_hermitian + b.not_hermitian, a.without_mirror + b.without_mirror};
  }
};

/// Looks at runs of `length` entries.
template <class N>
struct Inspect : Reduction<IncompleteKernels, Findings> {
  Matrix<N> a;
  Size length;
  bool mirrors;

  struct Entry {
    using Family = IncompleteKernels;
    const Inspect& k;
    Findings& found;

    ROWAN_HD void operator()(Size row, Size entry) const { k.look(row, entry, found); }
  };

  ROWAN_HD Findings operator()(At at, const Findings& /*state*/) const {
    Findings found;
    structure::EntryRun<Index, Entry>{a.pattern, length, {*this, found}}(at);
    return found;
  }

  ROWAN_HD void look(Size row, Size entry, Findings& found) const {
    const FirstRow here{row};
    const Size col = a.pattern.col_indices[entry];
    const N value = a.values[entry];
    if (!is_finite(value)) found.not_finite = found.not_finite + here;
    if (col < row && !is_zero(value)) found.below = found.below + here;
    if (col > row && !is_zero(value)) found.above = found.above + here;
    if (!mirrors) return;
    const Size mirror = csr::find_entry(a.pattern, col, row);
    if (mirror < 0) found.without_mirror = found.without_mirror + here;
    const N skew = mirror < 0 ? value : value - conjugate(a.values[mirror]);
    if (is_zero(skew)) return;
    // Assembly and files leave differences, which do a preconditioner no harm.
    const double scale = std::sqrt(magnitude(a(row, row))) * std::sqrt(magnitude(a(col, col)));
    if (magnitude(skew) > std::sqrt(epsilon<N>) * (scale + magnitude(value))) {
      found.not_hermitian = found.not_hermitian + here;
    }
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

/// Makes the entries of L: from their own values, or for Hermitian factors from those of U.
template <class N>
struct Divide {
  using Family = IncompleteKernels;
  substitution::Split split;
  bool hermitian;
  N* values;

  ROWAN_HD void operator()(Size row, Size entry) const {
    const Size col = split.a.col_indices[entry];
    if (col >= row) return;
    const N pivot = values[split.left[col]];
    values[entry] = hermitian
                        ? conjugate(values[csr::find_entry(split.a, col, row)]) / real_part(pivot)
                        : values[entry] / pivot;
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

/// Makes the pivots of Hermitian factors real. Finds the first row of A whose diagonal entry lacks
/// the sign of row 0, and the first whose pivot has changed sign or is lost in rounding.
template <class N>
struct SettlePivots : Reduction<IncompleteKernels, Both<FirstRow, FirstRow>> {
  Matrix<N> a;
  const Index* pivots;
  N* values;

  ROWAN_HD Both<FirstRow, FirstRow> operator()(At at,
                                               const Both<FirstRow, FirstRow>& /*state*/) const {
    const double sign = real_part(a(0, 0)) < 0 ? -1 : 1;
    const double diagonal = sign * real_part(a(at.row, at.row));
    if (diagonal <= 0) return {{at.row}, {}};
    const Real<N> pivot = real_part(values[pivots[at.row]]);
    values[pivots[at.row]] = cast<N>(pivot);
    return {{}, sign * pivot > 64 * epsilon<N> * diagonal ? FirstRow{} : FirstRow{at.row}};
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
using Kernels = List<Sweep<Inspect<N>>, OnEntries<Spread<N>>, OnEntries<Divide<N>>,
                     OnEntries<Relax<N>>, Sweep<SettlePivots<N>>>;

}  // namespace incomplete

struct IncompleteKernels {
  static constexpr std::size_t id = 49;
  using Kernels =
      Join<List<incomplete::OnEntries<incomplete::MarkBand>>, ForEachValue<incomplete::Kernels>>;
};

}  // namespace rowan::detail
