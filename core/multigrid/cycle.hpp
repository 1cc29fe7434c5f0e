// A cycle through the levels.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/multigrid/relaxation.hpp"

namespace rowan::detail::amg {

/// What a cycle needs of a level.
template <class V>
struct Stage {
  LinOp<V> a;
  std::shared_ptr<Relaxation<V>> relaxation;
  /// Whether the relaxation solves the level, and so runs once.
  bool solves = false;
  /// From the next level and to it, except on the last.
  std::optional<LinOp<V>> p{}, r{};
};

/// x = M b. A `mirrored` F cycle takes its two coarse corrections in the other order, as the
/// adjoint has to.
template <class V>
void run_cycle(const std::vector<Stage<V>>& stages, CycleShape shape, bool mirrored,
               const Dense<const V>& b, const Dense<V>& x);

}  // namespace rowan::detail::amg
