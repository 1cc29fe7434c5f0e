// Cuts a CSR matrix into pieces of equal work, for the parallel backends.
//
// The work is a path with one step for each entry and one for the end of each row (Merrill and
// Garland, "Merge-based parallel sparse matrix-vector multiplication", 2016). Unlike there, a cut
// moves back to the start of a short row, so that only long rows need their parts put together.
#pragma once

#include "core/kernels/csr.hpp"

namespace rowan::detail::csr {

/// A piece runs from one cut to the next. It finishes the rows before the next cut's.
template <class I>
struct Cut {
  I row;
  I entry;
  /// Whether some entries of `row` lie before the cut.
  bool inside_row;
};

template <class I>
ROWAN_HD Size path_length(const Pattern<I>& a) {
  return a.rows + a.nonzeros;
}

/// Where `row` starts on the path.
template <class I>
ROWAN_HD Size path_start(const Pattern<I>& a, Size row) {
  return a.row_offsets[row] + row;
}

/// The cut at `position`, or up to `longest_whole_row` steps before it.
template <class I>
ROWAN_HD Cut<I> cut_at(const Pattern<I>& a, Size position, Size longest_whole_row) {
  if (position >= path_length(a)) {
    return {static_cast<I>(a.rows), static_cast<I>(a.nonzeros), false};
  }
  Size row = 0;
  for (Size beyond = a.rows; beyond - row > 1;) {
    const Size middle = row + (beyond - row) / 2;
    if (path_start(a, middle) <= position) {
      row = middle;
    } else {
      beyond = middle;
    }
  }
  const Size begin = a.row_offsets[row];
  const Size entry = a.row_offsets[row + 1] - begin > longest_whole_row ? position - row : begin;
  return {static_cast<I>(row), static_cast<I>(entry), entry > begin};
}

/// One piece's share of the rows that it does not hold whole.
template <class N>
struct Parts {
  /// Of the first row, if the piece finishes a row that began earlier.
  N head;
  /// Of the last row, if the next cut lies inside it.
  N tail;
};

}  // namespace rowan::detail::csr
