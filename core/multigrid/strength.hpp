// The graph of a level's strong couplings, as core/kernels/coarsening.hpp describes it.
#pragma once

#include "core/multigrid/level.hpp"

namespace rowan::detail::amg {

/// For aggregation.
struct Ties {
  /// Every coupling between nodes.
  Structure all;
  /// Those that are strong for the row, with the share that each has of the row's strongest.
  Structure strong;
  Array<float> weights;
  /// Those that are strong for both ends.
  Structure mutual;
};

/// Between single rows, where smooth errors are level.
template <class V>
Ties scalar_ties(const Level<V>& level, double threshold);

/// Between nodes of `block` rows, by the norms of their blocks, whatever the smooth errors are.
template <class V>
Ties block_ties(const Level<V>& level, Int block, double threshold, const std::string& path);

/// For classical coarsening: the entries on which each row depends.
template <class V>
Rearranged<Int> dependences(const Level<V>& level, double threshold);

/// A row for each of the rows of `nodes` nodes, with one entry in the column of its node.
Structure nodes_of_rows(const Executor& exec, Size nodes, Int block);

}  // namespace rowan::detail::amg
