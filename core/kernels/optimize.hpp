// What the layouts of `optimize` have in common: the backend's wishes, a look at the rows and the
// values, and the rows that a layout sets apart.
#pragma once

#include <cfloat>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "core/kernels/csr.hpp"
#include "core/kernels/dots.hpp"

namespace rowan::detail {

struct OptimizeKernels;

namespace layout {

using Index = std::int32_t;
using Pattern = csr::Pattern<Index>;

/// A layout has a mark for each row. This one says that the row is stored apart from the others.
using Mark = std::uint8_t;
inline constexpr Mark apart = 255;

/// Which layouts a backend multiplies faster than a Csr, and from what size on.
struct Preferences {
  static constexpr Size never = INT64_MAX;

  Size min_nonzeros = never;
  /// Below this, a second pass for the rows that are set apart costs more than the layout saves.
  Size min_split_nonzeros = never;
  /// The rows that keep the backend busy, for each entry of an average row.
  Size min_band_rows = never;
  Size min_slice_rows = never;
  /// Slices cost more instructions than a Csr, for each row and in all. They gain on bytes alone.
  Size min_slice_nonzeros = never;
  Size min_slice_length = 0;
  /// The size of x from which tiles pay for scattered columns.
  Size min_tiled_bytes = never;
  /// A panel of tiles has at most this many rows, and this share of the entries.
  Size tile_rows = 0;
  Size min_tile_panels = 0;
  /// The part of x that the rows set apart go through together, before they take the next.
  Size panel_bytes = 0;
  /// The lanes that share a long row while it is copied. On a GPU, a row each overflows the cache.
  int row_lanes = 1;
};

struct Ask {
  using Family = OptimizeKernels;
  Preferences* answer;
};

/// The parts into which the backend deals the rows of bands and slices.
struct CountParts {
  using Family = OptimizeKernels;
  Size rows;
  Size nonzeros;
  Size* parts;
};

/// Joins the lists `For<S, N>` of each type that a layout stores under vectors of N.
template <template <class, class> class For>
using ForEachStored = Join<For<float, float>, For<float, double>, For<double, double>>;

/// The operands of y = alpha A x + beta y. There is at least one row and one vector.
template <class N>
struct Operands {
  Size vectors;
  N alpha;
  View<const N> x;
  N beta;
  View<N> y;
  /// Wanted only of y = A x for one vector without gaps, with no row set apart.
  Dots<N> dots{};

  /// The epilogue of a plain product.
  ROWAN_HD void operator()(Size row, Size vector, N sum) const {
    blend(alpha, sum, beta, y(row, vector));
  }
};

/// Rows up to `short_row` long suit a lane in any company, and up to `medium_row` among their like.
inline constexpr int short_row = 64;
inline constexpr int medium_row = apart - 1;

struct RowLengths {
  Size longest = 0;
  Size short_entries = 0;
  Size medium_entries = 0;

  friend ROWAN_HD RowLengths operator+(const RowLengths& a, const RowLengths& b) {
    return {a.longest > b.longest ? a.longest : b.longest, a.short_entries + b.short_entries,
            a.medium_entries + b.medium_entries};
  }
};

ROWAN_HD inline Size length_of_row(const Pattern& a, Size row) {
  return a.row_offsets[row + 1] - a.row_offsets[row];
}

struct MeasureRows : Reduction<OptimizeKernels, RowLengths> {
  Pattern a;

  ROWAN_HD RowLengths operator()(At at, const RowLengths& /*state*/) const {
    const Size length = length_of_row(a, at.row);
    return {length, length <= short_row ? length : 0,
            length > short_row && length <= medium_row ? length : 0};
  }
};

/// A hash of an array of indices, over pairs of them. It is one to one in each pair.
struct HashIndices : Reduction<OptimizeKernels, std::uint64_t> {
  const Index* indices;
  Size size;

  ROWAN_HD std::uint64_t operator()(At at, std::uint64_t /*state*/) const {
    const auto first = static_cast<std::uint64_t>(indices[2 * at.row]);
    const auto second =
        static_cast<std::uint64_t>(2 * at.row + 1 < size ? indices[2 * at.row + 1] : 0);
    // SplitMix64 (Steele, Lea and Flood, 2014), with the pair as its seed.
    std::uint64_t bits =
        (first | second << 32) + static_cast<std::uint64_t>(at.row + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
  }
};

/// Sets the rows apart that are longer than `limit`, and counts their entries.
struct MarkLongRows : Reduction<OptimizeKernels, Size> {
  Pattern a;
  Size limit;
  Mark* marks;

  ROWAN_HD Size operator()(At at, const Size& /*state*/) const {
    const Size length = length_of_row(a, at.row);
    marks[at.row] = length > limit ? apart : Mark{0};
    return length > limit ? length : 0;
  }
};

/// Counts the values that are neither zero nor a normal float. A processor may flush a subnormal
/// one.
struct CountWideValues : Reduction<OptimizeKernels, double> {
  const double* values;

  ROWAN_HD double operator()(At at, const double& /*state*/) const {
    // Without a branch, so that it vectorises. Veltkamp's splitting rounds to a float's 24 bits.
    const double size = std::fabs(values[at.row]), spread = size * 0x1p29 + size;
    const Index is_float =
        Index{size >= FLT_MIN} & Index{size <= FLT_MAX} & Index{spread - (spread - size) == size};
    return (is_float | Index{size == 0}) != 0 ? 0 : 1;
  }
};

/// The rows set apart, cut at the borders of column panels. The pieces are the rows of another
/// Csr, panel after panel, so that its product goes through x once.
struct Pieces {
  Size rows;
  const Index* row_numbers;
  Size panels;
  Size panel_width;

  /// Where a piece starts among the entries of the whole matrix.
  ROWAN_HD Size source(const Pattern& a, Size panel, Size k) const {
    const Size row = row_numbers[k];
    if (panel == 0) return a.row_offsets[row];
    return csr::lower_bound(a.col_indices, a.row_offsets[row], a.row_offsets[row + 1],
                            panel * panel_width);
  }
};

struct CountApart {
  using Family = OptimizeKernels;
  const Mark* marks;
  Index* counts;

  ROWAN_HD void operator()(At at) const { counts[at.row] = marks[at.row] == apart ? 1 : 0; }
};

struct ListApart {
  using Family = OptimizeKernels;
  const Index* places;
  Index* row_numbers;

  ROWAN_HD void operator()(At at) const {
    if (places[at.row + 1] > places[at.row]) {
      row_numbers[places[at.row]] = static_cast<Index>(at.row);
    }
  }
};

/// Over the pieces.
struct MeasurePieces {
  using Family = OptimizeKernels;
  Pattern a;
  Pieces pieces;
  Index* sources;
  Index* lengths;

  ROWAN_HD void operator()(At at) const {
    const Size panel = at.row / pieces.rows;
    const Size k = at.row % pieces.rows;
    const Size begin = pieces.source(a, panel, k);
    sources[at.row] = static_cast<Index>(begin);
    if (lengths != nullptr) {
      lengths[at.row] = static_cast<Index>(pieces.source(a, panel + 1, k) - begin);
    }
  }
};

/// Over groups of `step` x `depth` entries of the pieces, with `step` columns. Neighbouring lanes
/// copy neighbouring entries, and one search for the piece serves `depth` of them.
template <class T>
struct CopyPieces {
  using Family = OptimizeKernels;
  static constexpr Size step = 8;
  static constexpr Size depth = 16;

  Pattern pieces;
  const Index* sources;
  const T* from;
  T* to;

  ROWAN_HD void operator()(At at) const {
    Size entry = at.row * step * depth + at.col;
    Size piece = csr::row_of(pieces, entry);
    for (Size k = 0; k < depth && entry < pieces.nonzeros; ++k, entry += step) {
      // One step is the rule. The search is for a long run of empty pieces.
      if (entry >= pieces.row_offsets[piece + 1]) ++piece;
      if (entry >= pieces.row_offsets[piece + 1]) piece = csr::row_of(pieces, entry);
      to[entry] = from[sources[piece] + (entry - pieces.row_offsets[piece])];
    }
  }
};

/// Over the rows set apart and the vectors.
template <class N>
struct AddPieces {
  using Family = OptimizeKernels;
  Pieces pieces;
  View<const N> sums;
  Operands<N> finish;

  ROWAN_HD void operator()(At at) const {
    N sum = 0;
    for (Size panel = 0; panel < pieces.panels; ++panel) {
      sum += sums(panel * pieces.rows + at.row, at.col);
    }
    finish(pieces.row_numbers[at.row], at.col, sum);
  }
};

/// Over the rows set apart.
template <class N>
struct DiagonalOfPieces {
  using Family = OptimizeKernels;
  Pieces pieces;
  Pattern stored;
  const N* values;
  View<N> diagonal;

  ROWAN_HD void operator()(At at) const {
    const Size row = pieces.row_numbers[at.row];
    if (row >= stored.cols) return;
    const Size piece = row / pieces.panel_width * pieces.rows + at.row;
    const Size entry = csr::find_entry(stored, piece, row);
    diagonal(row, 0) = entry >= 0 ? values[entry] : N{};
  }
};

template <class N>
using ValueKernels = List<Map<CopyPieces<N>>, Map<AddPieces<N>>, Map<DiagonalOfPieces<N>>>;

}  // namespace layout

struct OptimizeKernels {
  static constexpr std::size_t id = 25;
  using Kernels =
      Join<List<layout::Ask, layout::CountParts, Sweep<layout::MeasureRows>,
                Sweep<layout::HashIndices>, Sweep<layout::MarkLongRows>,
                Sweep<layout::CountWideValues>, Map<layout::CountApart>, Map<layout::ListApart>,
                Map<layout::MeasurePieces>, Map<layout::CopyPieces<layout::Index>>>,
           layout::ValueKernels<float>, layout::ValueKernels<double>>;
};

}  // namespace rowan::detail
