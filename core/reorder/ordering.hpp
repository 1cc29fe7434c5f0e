// Orders of a matrix's rows and columns, found on the host from its pattern.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "rowan/reorder.hpp"

namespace rowan::detail {

/// An undirected graph without loops. Each vertex's neighbours are sorted.
struct Graph {
  std::vector<std::int32_t> offsets{0};
  std::vector<std::int32_t> neighbours;

  std::int32_t vertices() const { return static_cast<std::int32_t>(offsets.size() - 1); }
  std::span<const std::int32_t> operator[](std::int32_t v) const {
    return {neighbours.data() + offsets[v], neighbours.data() + offsets[v + 1]};
  }
};

/// The graph of A + Aᵀ, for a square pattern with sorted rows. Throws OverflowError.
Graph graph_of(std::span<const std::int32_t> row_offsets,
               std::span<const std::int32_t> col_indices);

struct Order {
  /// The vertex that comes k-th.
  std::vector<std::int32_t> vertices;
  /// For a description, such as "amd".
  std::string name;
};

/// The same in every run. Throws UnsupportedError, which names `path`, if the build lacks the
/// ordering.
Order order_of(const Graph& graph, Ordering ordering, const std::string& path);

}  // namespace rowan::detail
