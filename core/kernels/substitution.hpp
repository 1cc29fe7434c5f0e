// The kernels whose rows wait for earlier rows: substitution, and elimination within a pattern.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "core/kernels/csr.hpp"
#include "core/kernels/list.hpp"
#include "core/kernels/sums.hpp"
#include "core/kernels/sweep.hpp"

namespace rowan {
class Executor;
}

namespace rowan::detail {

struct SubstitutionKernels;

namespace substitution {

using Index = std::int32_t;

/// A square pattern, cut at its diagonal. Row i has its lower entries before `left[i]`, and its
/// upper ones from `right[i]` on. Its diagonal entry, if it has one, lies between.
struct Split {
  csr::Pattern<Index> a;
  const Index* left;
  const Index* right;
};

/// The entries on one side of the diagonal: those of row i are from `begin[i]` to before `end[i]`.
struct Side {
  Size rows;
  Size entries;
  bool upper;
  const Index* begin;
  const Index* end;
  const Index* cols;

  /// Where a row that has a diagonal entry stores it.
  ROWAN_HD Size diagonal(Size row) const { return upper ? begin[row] - 1 : end[row]; }
};

struct Survey {
  Size lower_entries = 0;
  Size upper_entries = 0;
  Size longest_row = 0;
  /// The largest distance of an entry from the diagonal.
  Size reach = 0;
  FirstRow without_diagonal{};

  friend ROWAN_HD Survey operator+(const Survey& a, const Survey& b) {
    return {a.lower_entries + b.lower_entries, a.upper_entries + b.upper_entries,
            a.longest_row > b.longest_row ? a.longest_row : b.longest_row,
            a.reach > b.reach ? a.reach : b.reach, a.without_diagonal + b.without_diagonal};
  }
};

/// Writes the arrays of a Split.
struct Cut : Reduction<SubstitutionKernels, Survey> {
  csr::Pattern<Index> a;
  Index* left;
  Index* right;

  ROWAN_HD Survey operator()(At at, const Survey& /*state*/) const {
    const Size begin = a.row_offsets[at.row];
    const Size end = a.row_offsets[at.row + 1];
    const Size cut = csr::lower_bound(a.col_indices, begin, end, at.row);
    const Size next = cut < end && a.col_indices[cut] == at.row ? cut + 1 : cut;
    left[at.row] = static_cast<Index>(cut);
    right[at.row] = static_cast<Index>(next);
    const Size back = begin < cut ? at.row - a.col_indices[begin] : 0;
    const Size ahead = next < end ? a.col_indices[end - 1] - at.row : 0;
    return {cut - begin, end - next, end - begin, back > ahead ? back : ahead,
            next > cut ? FirstRow{} : FirstRow{at.row}};
  }
};

template <class N>
ROWAN_HD bool has_inverse(N pivot) {
  if (is_zero(pivot) || !is_finite(pivot)) return false;
  const N inverse = cast<N>(1.0) / pivot;
  return !is_zero(inverse) && is_finite(inverse);
}

/// Finds the first row with an entry that is not finite, or without a diagonal entry that has an
/// inverse. It runs over the entries and the rows at once.
template <class N>
struct FindBadRow : Reduction<SubstitutionKernels, FirstRow> {
  Split split;
  const N* values;

  ROWAN_HD FirstRow operator()(At at, const FirstRow& /*state*/) const {
    const Size k = at.row;
    FirstRow bad;
    if (k < split.a.nonzeros && !is_finite(values[k])) bad = {csr::row_of(split.a, k)};
    if (k < split.a.rows &&
        (split.left[k] == split.right[k] || !has_inverse(values[split.left[k]]))) {
      bad = bad + FirstRow{k};
    }
    return bad;
  }
};

/// Orders the rows of a side, which has at least one, and lays out its entries in that order.
struct Analyse {
  using Family = SubstitutionKernels;
  Side side;
  /// The executor that runs this kernel, for its memory and its sort.
  const Executor* exec;
  std::shared_ptr<void>* plan;
  /// The number of steps that follow one another, or 0 if the rows do.
  Size* levels;
};

/// Copies the side's values to `packed`, and the inverses of the diagonal to `inverse` unless that
/// is null, both in the plan's order.
template <class N>
struct Load {
  using Family = SubstitutionKernels;
  Side side;
  const void* plan;
  const N* values;
  N* packed;
  N* inverse;
};

/// x = T⁻¹ b for each of `vectors` columns, with what Load wrote. Without `inverse`, T has a unit
/// diagonal. b may be x itself.
template <class N>
struct Solve {
  using Family = SubstitutionKernels;
  Side side;
  const void* plan;
  const N* packed;
  const N* inverse;
  Size vectors;
  View<const N> b;
  View<N> x;
};

/// Gaussian elimination in place, without pivoting, that drops what falls outside the pattern.
/// Every row has a diagonal entry. `plan` is that of the lower side. A bad pivot spoils the rows
/// that depend on it, and nothing else.
template <class N>
struct Eliminate {
  using Family = SubstitutionKernels;
  Split split;
  Survey survey;
  const void* plan;
  N* values;
};

template <class N>
using Kernels = List<Sweep<FindBadRow<N>>, Load<N>, Solve<N>, Eliminate<N>>;

}  // namespace substitution

struct SubstitutionKernels {
  static constexpr std::size_t id = 48;
  using Kernels = Join<List<Sweep<substitution::Cut>, substitution::Analyse>,
                       ForEachValue<substitution::Kernels>>;
};

}  // namespace rowan::detail
