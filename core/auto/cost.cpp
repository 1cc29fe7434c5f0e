#include "core/auto/cost.hpp"

#include "core/cholesky/tree.hpp"
#include "core/reorder/levels.hpp"
#include "core/reorder/libraries.hpp"

namespace rowan::detail {

double estimate_multiplications(std::span<const std::int32_t> row_offsets,
                                std::span<const std::int32_t> col_indices) {
  const Graph graph = graph_of(row_offsets, col_indices);
  if (const auto order = order_by_amd(graph)) return order->multiplications;
  return cholesky::cost_of(graph, dissect_by_levels(graph)).multiplications;
}

}  // namespace rowan::detail
