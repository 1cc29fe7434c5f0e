// The elimination tree of a graph in some order, and from it the cost of a Cholesky factor.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/reorder/ordering.hpp"

namespace rowan::detail::cholesky {

struct Cost {
  /// Those of L, with its diagonal. Supernodes store some zeros besides.
  double entries = 0;
  /// Each with its subtraction.
  double multiplications = 0;
};

/// Exact, in nearly the time that it takes to read the graph. `order` is `Order::vertices`.
Cost cost_of(const Graph& graph, const std::vector<std::int32_t>& order);

/// Columns are numbered in a postorder, which has the same fill as the order that was given.
struct Tree {
  /// The vertex of each column.
  std::vector<std::int32_t> vertices;
  /// A later column, or -1.
  std::vector<std::int32_t> parents;
  /// The entries of each column of L, with its diagonal.
  std::vector<std::int32_t> counts;

  Cost cost() const;
};

Tree tree_of(const Graph& graph, const std::vector<std::int32_t>& order);

/// Where each number stands in a permutation.
std::vector<std::int32_t> places_in(std::span<const std::int32_t> permutation);

}  // namespace rowan::detail::cholesky
