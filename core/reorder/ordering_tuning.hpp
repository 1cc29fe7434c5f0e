// When the automatic ordering looks further. Each figure is a Cholesky factor's multiplications, in
// the best order so far, for each unit of `search_size`.
#pragma once

#include "core/reorder/ordering.hpp"

namespace rowan::detail::ordering_tuning {

/// The time of a search for separators goes by this.
inline double search_size(const Graph& graph) {
  return static_cast<double>(graph.neighbours.size()) + 10.0 * graph.vertices();
}

/// Cuts along levels take about as long as AMD, and on regular meshes save half the work or more.
inline constexpr double least_work_for_levels = 250;

/// METIS takes as long as one core does for this many, and saves up to half of them.
inline constexpr double least_work_for_metis = 8000;

}  // namespace rowan::detail::ordering_tuning
