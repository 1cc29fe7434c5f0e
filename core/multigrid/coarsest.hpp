// The dense inverse of a small last level.
#pragma once

#include "core/multigrid/level.hpp"

namespace rowan::detail::amg {

/// It is found on the host. A singular matrix gets one that solves each system with a solution, and
/// does not magnify the rest.
template <class V>
Csr<V> dense_inverse(const Level<V>& level);

}  // namespace rowan::detail::amg
