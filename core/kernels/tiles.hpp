// The layout for scattered columns, on processors with large caches of their own.
//
// The rows are cut into panels whose part of y fits the cache. A panel's entries are sorted by
// buckets of columns, so that a product goes through x once, in order. Each entry has one word: its
// row within the panel, and its column within a tile of 65,536.
//
// All arrays lie on the host. Only a backend that asks for tiles installs this family.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/kernels/optimize.hpp"

namespace rowan::detail {

struct TileKernels;

namespace tiles {

using layout::Index;
using layout::Mark;
using layout::Pattern;
using Word = std::uint32_t;

inline constexpr int tile_bits = 16;
inline constexpr Word tile_mask = (Word{1} << tile_bits) - 1;

/// A product looks at the words up to this far beyond the last.
inline constexpr Size slack = 192;

struct Structure {
  Size panels;
  const Index* first_rows;
  /// A bucket has 2^bucket_bits columns, and is no wider than a tile.
  int bucket_bits;
  Size buckets;
  /// Where each bucket of each panel starts.
  const Index* starts;
  Word* words;
  /// Null if no row is set apart.
  const Mark* marks;

  bool has_row(Size row) const { return marks == nullptr || marks[row] != layout::apart; }

  /// The tiles of each panel.
  Size tiles() const { return ((buckets - 1) >> (tile_bits - bucket_bits)) + 1; }

  /// Where a tile starts. The one after the last starts at the panel's end.
  Size start(Size panel, Size tile) const {
    const Size bucket = tile << (tile_bits - bucket_bits);
    return starts[panel * buckets + (bucket < buckets ? bucket : buckets)];
  }

  /// Calls `visit(first column, begin, end)` for each tile of a panel.
  template <class Visit>
  void for_each_tile(Size panel, const Visit& visit) const {
    for (Size tile = 0; tile < tiles(); ++tile) {
      visit(tile << tile_bits, start(panel, tile), start(panel, tile + 1));
    }
  }

  /// Calls `visit(bucket, entry, word)` for each entry that a panel takes from the Csr.
  template <class Visit>
  void for_each_source(const Pattern& a, Size panel, const Visit& visit) const {
    for (Size row = first_rows[panel]; row < first_rows[panel + 1]; ++row) {
      if (!has_row(row)) continue;
      const Word high = static_cast<Word>(row - first_rows[panel]) << tile_bits;
      const Size end = a.row_offsets[row + 1];
      for (Size entry = a.row_offsets[row]; entry < end; ++entry) {
        const auto col = static_cast<Word>(a.col_indices[entry]);
        visit(panel * buckets + (col >> bucket_bits), entry, high | (col & tile_mask));
      }
    }
  }
};

/// Calls `body(panel)` for every panel.
template <class Body>
struct EachPanel {
  using Family = TileKernels;
  Size panels;
  Body body;
};

struct Count {
  Pattern a;
  Structure to;
  Index* counts;

  void operator()(Size panel) const {
    for (Size bucket = 0; bucket < to.buckets; ++bucket) counts[panel * to.buckets + bucket] = 0;
    to.for_each_source(a, panel, [&](Size bucket, Size, Word) { ++counts[bucket]; });
  }
};

/// Writes the words and the values. `cursors` is a copy of the starts.
template <class S, class N>
struct Fill {
  Pattern a;
  const N* values;
  Structure to;
  Index* cursors;
  S* stored;

  void operator()(Size panel) const {
    to.for_each_source(a, panel, [&](Size bucket, Size entry, Word word) {
      const Index place = cursors[bucket]++;
      to.words[place] = word;
      stored[place] = static_cast<S>(values[entry]);
    });
  }
};

template <class S, class N>
struct Diagonal {
  Structure a;
  const S* values;
  Size length;
  View<N> diagonal;

  void operator()(Size panel) const {
    const Size first = a.first_rows[panel];
    const Size last = a.first_rows[panel + 1] < length ? a.first_rows[panel + 1] : length;
    for (Size row = first; row < last; ++row) diagonal(row, 0) = 0;
    a.for_each_tile(panel, [&](Size col, Size begin, Size end) {
      if (col >= last || col + tile_mask < first) return;
      for (Size k = begin; k < end; ++k) {
        const Size row = first + (a.words[k] >> tile_bits);
        if (row == col + (a.words[k] & tile_mask)) diagonal(row, 0) = static_cast<N>(values[k]);
      }
    });
  }
};

/// The product, in the rows that are not set apart. With beta = 0 it may overwrite those too.
template <class S, class N>
struct Spmv {
  using Family = TileKernels;
  Structure a;
  const S* values;
  layout::Operands<N> operands;
};

template <class S, class N>
using ValueKernels = List<EachPanel<Fill<S, N>>, EachPanel<Diagonal<S, N>>, Spmv<S, N>>;

}  // namespace tiles

struct TileKernels {
  static constexpr std::size_t id = 28;
  using Kernels =
      Join<List<tiles::EachPanel<tiles::Count>>, layout::ForEachStored<tiles::ValueKernels>>;
};

}  // namespace rowan::detail
