// A batch's pattern as strips of rows. Where a strip's entries lie on a few diagonals, as in a
// stencil, a product takes whole registers of values and of x, with no index for each entry.
#pragma once

#include <vector>

#include "core/kernels/batch_items.hpp"

namespace rowan::detail::omp {

struct BatchStrips {
  static constexpr int height = 8;

  /// A diagonal may leave the matrix within a strip, so a vector has this many zeros at each end.
  static constexpr int margin = height;

  explicit BatchStrips(const batched::Pattern& a);

  int count() const { return static_cast<int>(starts.size()) - 1; }

  int longest_row = 0;
  /// Each whole strip's diagonals. One that has none goes row by row.
  std::vector<int> starts;
  /// Of each diagonal's first row.
  std::vector<int> columns;
  /// For each diagonal and row, the slot of its value, or -1 for a zero.
  std::vector<int> slots;
};

}  // namespace rowan::detail::omp
