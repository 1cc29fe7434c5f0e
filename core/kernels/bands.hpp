// The layout for matrices whose rows share a few diagonals: an array of values for each diagonal,
// and no indices. In a symmetric matrix, the entry (i, i - d) is read from row i - d of the
// diagonal d, which the cache still holds.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "core/kernels/optimize.hpp"

namespace rowan::detail {

struct BandKernels;

namespace bands {

using layout::Index;
using layout::Mark;
using layout::Pattern;

/// Enough for a 27-point stencil with three unknowns at each point, which has 99.
inline constexpr int max_diagonals = 128;

/// Column minus row, ascending.
struct Diagonals {
  int count;
  Index offsets[max_diagonals];
};

/// A position without an entry holds -0. An entry of -0 is stored as +0, which changes no sum.
template <class S>
ROWAN_HD bool is_padding(S value) {
  using Bits = std::conditional_t<sizeof(S) == 8, std::uint64_t, std::uint32_t>;
  Bits bits = 0;
  memcpy(&bits, &value, sizeof(S));
  return bits == Bits{1} << (8 * sizeof(S) - 1);
}

template <class S>
struct Matrix {
  Size rows;
  Size cols;
  const S* values;
  /// Null if no row is set apart.
  const Mark* marks;
  /// The first this many diagonals are read from their mirror images.
  int mirrored;
  Diagonals diagonals;
  /// Diagonal k has `values[starts[k] + row]` in each row where its column is inside the matrix.
  Size starts[max_diagonals];

  ROWAN_HD bool has_row(Size row) const { return marks == nullptr || marks[row] != layout::apart; }
};

/// One row of A x. This is the definition, and the way that never multiplies by padding.
template <class S, class N>
ROWAN_HD N row_product(const Matrix<S>& a, View<const N> x, Size row, Size vector) {
  N sum = 0;
  for (int k = 0; k < a.diagonals.count; ++k) {
    const Size col = row + a.diagonals.offsets[k];
    if (col < 0 || col >= a.cols) continue;
    const S value = a.values[a.starts[k] + row];
    if (!is_padding(value)) sum += times(value, x(col, vector));
  }
  return sum;
}

/// Finds entries of a row, for ascending columns that are often `step` entries apart. A dense row
/// costs it one search a column.
class Cursor {
 public:
  ROWAN_HD Cursor(const Pattern& a, Size row, int step)
      : cols_(a.col_indices),
        at_(a.row_offsets[row]),
        end_(a.row_offsets[row + 1]),
        skip_(step - 1) {}

  /// Where the entry is stored, or -1.
  ROWAN_HD Size find(Size col) {
    if (at_ + skip_ < end_ && cols_[at_ + skip_] == col) {
      at_ += skip_;
    } else if (at_ < end_ && cols_[at_] < col) {
      at_ = csr::lower_bound(cols_, at_ + 1, end_, col);
    }
    return at_ < end_ && cols_[at_] == col ? at_++ : -1;
  }

  /// The first entry beyond the last column that was asked for.
  ROWAN_HD Size next() const { return at_; }

 private:
  const Index* cols_;
  Size at_;
  Size end_;
  int skip_;
};

/// Over samples and their entries: writes the diagonals of rows that are spread without a period.
struct Sample {
  using Family = BandKernels;
  static constexpr Index none = INT32_MAX;

  Pattern a;
  Size width;
  Packed<Index> offsets;

  ROWAN_HD void operator()(At at) const {
    std::uint64_t hash = static_cast<std::uint64_t>(at.row + 1) * 0x9e3779b97f4a7c15;
    hash = (hash ^ hash >> 31) * 0xbf58476d1ce4e5b9;
    const auto row = static_cast<Size>((hash >> 20) % static_cast<std::uint64_t>(a.rows));
    const Size length = layout::length_of_row(a, row);
    offsets[at] = at.col < length && length <= width
                      ? static_cast<Index>(a.col_indices[a.row_offsets[row] + at.col] - row)
                      : none;
  }
};

/// Sets the rows apart that have an entry off the diagonals, and counts their entries.
struct MarkStrayRows : Reduction<BandKernels, Size> {
  Pattern a;
  Diagonals diagonals;
  Mark* marks;

  ROWAN_HD Size operator()(At at, const Size& /*state*/) const {
    const Size begin = a.row_offsets[at.row];
    const Size end = a.row_offsets[at.row + 1];
    Size entry = begin;
    for (int k = 0; entry < end; ++entry, ++k) {
      const Size offset = a.col_indices[entry] - at.row;
      while (k < diagonals.count && diagonals.offsets[k] < offset) ++k;
      if (k == diagonals.count || diagonals.offsets[k] != offset) break;
    }
    marks[at.row] = entry < end ? layout::apart : Mark{0};
    return entry < end ? end - begin : 0;
  }
};

/// Finds a row in which one of the first `lower` diagonals differs from its mirror image. Over
/// rows and `lanes`.
template <class N>
struct FindAsymmetry : Reduction<BandKernels, FirstRow> {
  Pattern a;
  const N* values;
  Diagonals diagonals;
  int lower;
  int lanes;

  ROWAN_HD FirstRow operator()(At at, const FirstRow& /*state*/) const {
    Cursor cursor(a, at.row, lanes);
    for (Size k = at.col; k < lower; k += lanes) {
      const Size col = at.row + diagonals.offsets[k];
      if (col < 0) continue;
      const Size own = cursor.find(col);
      const Size image = find_near(col, at.row, cursor.next() - a.row_offsets[at.row]);
      if ((own < 0) != (image < 0) || (own >= 0 && values[own] != values[image])) return {at.row};
    }
    return {};
  }

  /// In a stencil, the image lies as far from the end of its row as the entry from the start. With
  /// blocks, it lies in the same run of columns as that place.
  ROWAN_HD Size find_near(Size row, Size col, Size from_end) const {
    const Size begin = a.row_offsets[row];
    const Size end = a.row_offsets[row + 1];
    const Size place = end - from_end;
    if (place >= begin && place < end) {
      const Size guess = place + (col - a.col_indices[place]);
      if (guess >= begin && guess < end && a.col_indices[guess] == col) return guess;
    }
    const Size entry = csr::lower_bound(a.col_indices, begin, end, col);
    return entry < end && a.col_indices[entry] == col ? entry : -1;
  }
};

/// Writes the diagonals from `first` on, `stride` apart. Rows set apart are written too, since
/// others may read their mirror images. Over rows and `lanes`.
template <class S, class N>
struct Fill {
  using Family = BandKernels;
  Pattern a;
  const N* values;
  Diagonals diagonals;
  int first;
  int lanes;
  Size stride;
  S* stored;

  ROWAN_HD void operator()(At at) const {
    Cursor cursor(a, at.row, lanes);
    for (Size k = first + at.col; k < diagonals.count; k += lanes) {
      const Size entry = cursor.find(at.row + diagonals.offsets[k]);
      S value = -S{0};
      if (entry >= 0) value = values[entry] == 0 ? S{0} : static_cast<S>(values[entry]);
      stored[(k - first) * stride + at.row] = value;
    }
  }
};

/// `main` is null if the main diagonal is not stored.
template <class S, class N>
struct Diagonal {
  using Family = BandKernels;
  const S* main;
  View<N> diagonal;

  ROWAN_HD void operator()(At at) const {
    diagonal[at] = main == nullptr || is_padding(main[at.row]) ? N{} : static_cast<N>(main[at.row]);
  }
};

/// The product, in the rows that are not set apart. `a` lies on the host.
template <class S, class N>
struct Spmv {
  using Family = BandKernels;
  const Matrix<S>* a;
  Size parts;
  layout::Operands<N> operands;
};

template <class S, class N>
using ValueKernels = List<Map<Fill<S, N>>, Map<Diagonal<S, N>>, Spmv<S, N>>;

}  // namespace bands

struct BandKernels {
  static constexpr std::size_t id = 26;
  using Kernels =
      Join<List<Map<bands::Sample>, Sweep<bands::MarkStrayRows>, Sweep<bands::FindAsymmetry<float>>,
                Sweep<bands::FindAsymmetry<double>>>,
           layout::ForEachStored<bands::ValueKernels>>;
};

}  // namespace rowan::detail
