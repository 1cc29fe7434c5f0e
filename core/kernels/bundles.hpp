// The layout for short rows in a processor's caches. A Csr loses its time there at the end of each
// row, to a mispredicted branch and to the sum across a register.
//
// The rows of each window are sorted by falling length, and stored side by side in bundles, each
// padded to its first row. A column's code is its distance from the first one that its window has,
// in two bytes, or in three if any window needs them.
//
// All arrays lie on the host. Only a backend that gains from bundles installs this family.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "core/kernels/bands.hpp"

namespace rowan::detail {

struct BundleKernels;

namespace bundles {

using layout::Index;
using layout::Pattern;
using Place = std::uint8_t;

inline constexpr Size height = 8;
inline constexpr Size window_rows = 128;
inline constexpr Size per_window = window_rows / height;

/// The codes of all slots, for a little-endian processor.
struct Codes {
  /// A code is read as four bytes, so this many follow the last.
  static constexpr Size slack = 2;

  std::uint8_t* data;
  int bytes;

  const std::uint8_t* address(Size slot) const { return data + slot * bytes; }

  Size operator[](Size slot) const {
    std::uint32_t word = 0;
    std::memcpy(&word, address(slot), sizeof word);
    return word & ((std::uint32_t{1} << (8 * bytes)) - 1);
  }

  void set(Size slot, Size code) const {
    std::uint8_t* const own = data + slot * bytes;
    own[0] = static_cast<std::uint8_t>(code);
    own[1] = static_cast<std::uint8_t>(code >> 8);
    if (bytes == 3) own[2] = static_cast<std::uint8_t>(code >> 16);
  }
};

/// The slots of one row, which lie `height` apart. Padding follows the entries. It has the code 0,
/// and the value that `bands::is_padding` knows.
struct Row {
  Size number;
  Size first_slot;
  Size end_slot;
};

struct Structure {
  Size rows;
  /// For each window, the column of the code 0.
  Index* bases;
  /// For each position, its row within the window. Rows beyond the last are empty.
  Place* order;
  /// Where each bundle starts, in steps of `height` slots.
  Index* starts;
  Codes codes;

  Size windows() const { return (rows + window_rows - 1) / window_rows; }

  Row row_at(Size position) const {
    const Size bundle = position / height;
    return {position / window_rows * window_rows + order[position],
            starts[bundle] * height + position % height, starts[bundle + 1] * height};
  }

  template <class Visit>
  void for_each_position(Size window, const Visit& visit) const {
    for (Size k = 0; k < window_rows; ++k) visit(row_at(window * window_rows + k));
  }
};

/// Calls `body(window)` for every window of a matrix with this many entries.
template <class Body>
struct EachWindow {
  using Family = BundleKernels;
  Size windows;
  Size entries;
  Body body;
};

/// Writes the bases and the order, and each bundle's steps in place of its start. No row is longer
/// than `layout::medium_row`.
struct Sort {
  Pattern a;
  Structure to;
  /// Gets each window's largest code, which is negative if it has no entry.
  Index* reaches;

  void operator()(Size window) const {
    constexpr int longest = layout::medium_row;
    int lengths[window_rows]{};
    int places[longest + 2]{};
    Size low = a.cols;
    Size high = 0;
    for (Size k = 0; k < window_rows; ++k) {
      const Size row = window * window_rows + k;
      if (row < a.rows) lengths[k] = static_cast<int>(layout::length_of_row(a, row));
      ++places[longest - lengths[k] + 1];
      if (lengths[k] == 0) continue;
      const Index* const cols = a.col_indices + a.row_offsets[row];
      if (cols[0] < low) low = cols[0];
      if (cols[lengths[k] - 1] > high) high = cols[lengths[k] - 1];
    }
    to.bases[window] = static_cast<Index>(low);
    reaches[window] = static_cast<Index>(high - low);
    for (int k = 0; k < longest; ++k) places[k + 1] += places[k];
    for (Size k = 0; k < window_rows; ++k) {
      const Size position = window * window_rows + places[longest - lengths[k]]++;
      to.order[position] = static_cast<Place>(k);
      if (position % height == 0) to.starts[position / height] = lengths[k];
    }
  }
};

/// Writes the codes and the values.
template <class S, class N>
struct Fill {
  Pattern a;
  const N* values;
  Structure to;
  S* stored;

  void operator()(Size window) const {
    const Index base = to.bases[window];
    to.for_each_position(window, [&](const Row& row) {
      const Fill k = *this;  // so that no store of a byte can change it
      Size slot = row.first_slot;
      if (row.number < a.rows) {
        const Size end = a.row_offsets[row.number + 1];
        for (Size entry = a.row_offsets[row.number]; entry < end; ++entry, slot += height) {
          k.to.codes.set(slot, k.a.col_indices[entry] - base);
          k.stored[slot] = k.values[entry] == 0 ? S{0} : static_cast<S>(k.values[entry]);
        }
      }
      for (; slot < row.end_slot; slot += height) {
        k.to.codes.set(slot, 0);
        k.stored[slot] = -S{0};
      }
    });
  }
};

template <class S, class N>
struct Diagonal {
  Structure a;
  const S* values;
  Size length;
  View<N> diagonal;

  void operator()(Size window) const {
    a.for_each_position(window, [&](const Row& row) {
      if (row.number >= length) return;
      N found = 0;
      for (Size slot = row.first_slot; slot < row.end_slot; slot += height) {
        if (a.bases[window] + a.codes[slot] == row.number) found += static_cast<N>(values[slot]);
      }
      diagonal(row.number, 0) = found;
    });
  }
};

template <class S, class N>
struct Spmv {
  using Family = BundleKernels;
  Structure a;
  const S* values;
  Size parts;
  layout::Operands<N> operands;
};

template <class S, class N>
using ValueKernels = List<EachWindow<Fill<S, N>>, EachWindow<Diagonal<S, N>>, Spmv<S, N>>;

}  // namespace bundles

struct BundleKernels {
  static constexpr std::size_t id = 24;
  using Kernels =
      Join<List<bundles::EachWindow<bundles::Sort>>, layout::ForEachStored<bundles::ValueKernels>>;
};

}  // namespace rowan::detail
