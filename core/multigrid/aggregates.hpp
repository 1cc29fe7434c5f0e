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

/// Those of a matrix's single rows, by the default threshold. Throws as `measure` does.
template <class V>
ROWAN_API Aggregates aggregate_rows(const Csr<V>& a, const std::string& path);

}  // namespace rowan::detail::amg
