// Groups of strongly coupled nodes.
#pragma once

#include "core/multigrid/strength.hpp"

namespace rowan::detail::amg {

struct Aggregates {
  /// Each node's, or `alone`.
  Array<Int> of_node;
  Size count;
};

/// They depend on the ties alone, and not on the executor or its threads.
Aggregates aggregate(const Ties& ties);

}  // namespace rowan::detail::amg
