// Colouring a matrix's rows, so that no entry joins two of one colour.
#pragma once

#include <cstdint>
#include <vector>

#include "core/algebra/rearrange.hpp"

namespace rowan::detail {

/// Each row has the first colour that none of the earlier rows beside it in A + Aᵀ has. That is the
/// same on every executor, and gives a 5- or 7-point stencil two colours.
struct Colouring {
  Array<const std::int32_t> colours;
  /// The rows, by colour and then by number.
  Array<const std::int32_t> order;
  /// Where each row stands in `order`.
  Array<const std::int32_t> places;
  /// On the host: where each colour begins in `order`, and then the number of rows.
  std::vector<std::int32_t> starts;

  Size count() const { return std::ssize(starts) - 1; }
};

/// For a square pattern, on its executor. Waits for the stream.
Colouring colour_rows(const SparsePattern<std::int32_t>& a);

/// The pattern with its rows and columns in the colouring's order.
Rearranged<std::int32_t> in_colour_order(const SparsePattern<std::int32_t>& a,
                                         const Colouring& colouring);

}  // namespace rowan::detail
