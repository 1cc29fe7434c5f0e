// From an elimination tree to relaxed supernodes and their rows.
#pragma once

#include <cstdint>
#include <vector>

#include "core/cholesky/tree.hpp"
#include "core/kernels/supernodes.hpp"

namespace rowan::detail::cholesky {

/// A `Structure` on the host.
struct Supernodes {
  std::vector<Supernode> nodes;
  std::vector<std::int32_t> rows;
  std::vector<std::int32_t> in_parent;
  std::vector<std::int32_t> owners;
  std::vector<std::int32_t> vertices;
  /// Those of all panels.
  Size entries = 0;

  std::int32_t count() const { return static_cast<std::int32_t>(nodes.size()); }
};

/// The columns, the tree and the entries, in memory that is proportional to the columns. It may
/// renumber the columns within a supernode.
Supernodes group_columns(const Graph& graph, const Tree& tree);

/// Adds the rows.
void find_rows(const Graph& graph, Supernodes& supernodes);

/// For each supernode, the number of its ancestors.
std::vector<std::int32_t> depths_of(const Supernodes& supernodes);

}  // namespace rowan::detail::cholesky
