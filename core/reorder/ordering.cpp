#include "core/reorder/ordering.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <numeric>
#include <utility>

#include "core/base/message.hpp"
#include "core/cholesky/tree.hpp"
#include "core/reorder/levels.hpp"
#include "core/reorder/libraries.hpp"
#include "core/reorder/ordering_tuning.hpp"
#include "rowan/error.hpp"

namespace rowan::detail {
namespace {

constexpr const char* by_metis = "nested dissection";
constexpr const char* by_levels = "nested dissection by levels";

Order dissection(const Graph& graph) {
  if (auto vertices = order_by_metis(graph)) return {std::move(*vertices), by_metis};
  return {dissect_by_levels(graph), by_levels};
}

/// Tries ever slower orderings, for as long as the factorization would take longer.
Order least_fill(const Graph& graph) {
  Order best;
  double least = HUGE_VAL;
  if (auto order = order_by_amd(graph)) {
    best = {std::move(order->vertices), "amd"};
    least = order->multiplications;
  }
  const auto consider = [&](std::vector<std::int32_t> vertices, const char* name) {
    const double multiplications = cholesky::cost_of(graph, vertices).multiplications;
    if (multiplications >= least) return;
    best = {std::move(vertices), name};
    least = multiplications;
  };
  const double size = ordering_tuning::search_size(graph);
  if (least > ordering_tuning::least_work_for_levels * size) {
    consider(dissect_by_levels(graph), by_levels);
  }
  if (least > ordering_tuning::least_work_for_metis * size) {
    if (auto vertices = order_by_metis(graph)) consider(std::move(*vertices), by_metis);
  }
  return best;
}

}  // namespace

Graph graph_of(std::span<const std::int32_t> row_offsets,
               std::span<const std::int32_t> col_indices) {
  const std::size_t n = row_offsets.size() - 1;
  std::vector<std::int32_t> starts(n + 2), rows(col_indices.size());
  for (const std::int32_t col : col_indices) ++starts[static_cast<std::size_t>(col) + 2];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (std::size_t i = 0; i < n; ++i) {
    for (std::int32_t k = row_offsets[i]; k < row_offsets[i + 1]; ++k) {
      rows[starts[col_indices[k] + 1]++] = static_cast<std::int32_t>(i);
    }
  }
  Graph graph;
  graph.offsets.reserve(n + 1);
  graph.neighbours.reserve(col_indices.size());
  std::vector<std::int32_t>& all = graph.neighbours;
  for (std::size_t i = 0; i < n; ++i) {
    std::set_union(col_indices.begin() + row_offsets[i], col_indices.begin() + row_offsets[i + 1],
                   rows.begin() + starts[i], rows.begin() + starts[i + 1], std::back_inserter(all));
    all.erase(
        std::remove(all.begin() + graph.offsets.back(), all.end(), static_cast<std::int32_t>(i)),
        all.end());
    if (all.size() > INT32_MAX) {
      throw OverflowError("ordering: A and its transpose have more than 2^31 entries together");
    }
    graph.offsets.push_back(static_cast<std::int32_t>(all.size()));
  }
  return graph;
}

Order order_of(const Graph& graph, Ordering ordering, const std::string& path) {
  switch (ordering) {
    case Ordering::automatic:
      return least_fill(graph);
    case Ordering::natural: {
      std::vector<std::int32_t> vertices(static_cast<std::size_t>(graph.vertices()));
      std::iota(vertices.begin(), vertices.end(), 0);
      return {std::move(vertices), "natural"};
    }
    case Ordering::rcm:
      return {reverse_cuthill_mckee(graph), "rcm"};
    case Ordering::amd:
      if (auto order = order_by_amd(graph)) return {std::move(order->vertices), "amd"};
      throw UnsupportedError(
          message(path, ": SuiteSparse's AMD is not in this build, or does not ",
                  "load; install libsuitesparse-dev, or choose another ordering"));
    case Ordering::nested_dissection:
      return dissection(graph);
  }
  throw ArgumentError(message(path, ": ordering is no valid enumerator"));
}

}  // namespace rowan::detail
