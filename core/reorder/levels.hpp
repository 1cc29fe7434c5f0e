// Orderings from breadth-first levels (George and Liu, 1981).
#pragma once

#include "core/reorder/ordering.hpp"

namespace rowan::detail {

std::vector<std::int32_t> reverse_cuthill_mckee(const Graph& graph);

/// Nested dissection, whose separators are levels.
std::vector<std::int32_t> dissect_by_levels(const Graph& graph);

}  // namespace rowan::detail
