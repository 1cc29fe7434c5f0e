// Roots and their neighbours form the aggregates, and the nodes between them join one.
#include "core/multigrid/aggregates.hpp"

#include <cstdint>
#include <utility>

#include "core/base/instantiate.hpp"
#include "core/base/primitives.hpp"
#include "core/multigrid/amg_tuning.hpp"

namespace rowan::detail::amg {
namespace {

Aggregates grow_around_roots(const Structure& mutual) {
  const Executor& exec = mutual.executor();
  const Graph graph = pattern_of(mutual);
  const Size nodes = graph.rows;
  const auto keys = Array<std::uint32_t>::uninitialized(exec, nodes);
  const auto nearby = Array<std::uint32_t>::uninitialized(exec, nodes);
  map(exec, nodes, 1, StartKeys{graph, keys.data(), nearby.data()});
  for (Size undecided = nodes;;) {
    map(exec, nodes, 1, SpreadKeys{graph, keys.data(), nearby.data()});
    if (undecided == 0) break;
    undecided = reduce(exec, nodes, 1, DecideRoots{{}, graph, nearby.data(), keys.data()});
  }
  const auto numbers = Array<Int>::uninitialized(exec, nodes + 1);
  map(exec, nodes, 1, MarkRoots{keys.data(), numbers.data()});
  Aggregates aggregates{Array<Int>::uninitialized(exec, nodes), counts_to_offsets(numbers)};
  map(exec, nodes, 1,
      GatherAroundRoots{graph, keys.data(), nearby.data(), numbers.data(),
                        aggregates.of_node.data()});
  return aggregates;
}

}  // namespace

Aggregates aggregate(const Ties& ties) {
  const Executor& exec = ties.all.executor();
  const Size nodes = ties.all.shape.rows;
  Aggregates aggregates = grow_around_roots(ties.mutual);
  auto next = Array<Int>::uninitialized(exec, nodes);
  for (int round = 0; round < amg_tuning::most_joining_rounds; ++round) {
    const auto [joined, waiting] = reduce(exec, nodes, 1,
                                          JoinAggregates{{},
                                                         pattern_of(ties.strong),
                                                         ties.weights.data(),
                                                         aggregates.of_node.data(),
                                                         next.data()});
    std::swap(aggregates.of_node, next);
    if (joined == 0 || waiting == 0) break;
  }
  return aggregates;
}

template <class V>
Aggregates aggregate_rows(const Csr<V>& a, const std::string& path) {
  const Plan plan{path, {.coarsening = Coarsening::aggregation}, false, 1, 1, a.nonzeros()};
  return aggregate(scalar_ties(measure<V>(a, std::nullopt, plan), plan.options.threshold));
}

#define ROWAN_INSTANTIATE(V) \
  template Aggregates aggregate_rows<V>(const Csr<V>&, const std::string&);
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan::detail::amg
