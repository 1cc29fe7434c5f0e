// The vectors that aggregation reproduces on each level.
#pragma once

#include <optional>

#include "core/multigrid/plan.hpp"

namespace rowan::detail::amg {

template <class V>
struct Modes {
  /// The rows of a node.
  Int block = 1;
  /// The number of vectors.
  Int width = 1;
  /// Row by row. None: the constant.
  std::optional<Array<V>> vectors{};
};

/// Those of the finest level. Throws ArgumentError for values that are not finite, or complex where
/// V is not.
template <class V>
Modes<V> finest_modes(const Executor& exec, Size rows, const Plan& plan);

}  // namespace rowan::detail::amg
