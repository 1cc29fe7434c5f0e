// The orderings of SuiteSparse's AMD and of METIS. Each gives nothing where its library is absent,
// and throws AllocationError where that runs out of memory.
#pragma once

#include <optional>

#include "core/reorder/ordering.hpp"

namespace rowan::detail {

struct MinimumDegree {
  std::vector<std::int32_t> vertices;
  /// A close upper bound on those of a Cholesky factorization.
  double multiplications = 0;
};

std::optional<MinimumDegree> order_by_amd(const Graph& graph);

std::optional<std::vector<std::int32_t>> order_by_metis(const Graph& graph);

}  // namespace rowan::detail
