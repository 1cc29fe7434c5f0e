// The constants of the Cholesky analysis. None depends on the number of threads.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "core/kernels/supernodes.hpp"

namespace rowan::detail::cholesky::tuning {

/// What joining a child to its parent saves, in multiplications of a dense product: for each entry
/// that the child would scatter, and for its calls.
inline constexpr double scatter_cost = 16;
inline constexpr double supernode_cost = 2048;

/// The zeros that a supernode may store. Narrow ones gain the most from growing, and hold the
/// least of a factor that is large enough for its memory to matter.
constexpr double share_of_zeros(double width) {
  return width <= 8 ? 1 : width <= 16 ? 0.5 : width <= 64 ? 0.15 : 0.05;
}

/// A supernode goes through its children one by one, and a dense row may have millions.
inline constexpr std::size_t most_siblings = 16;

/// Narrower supernodes fit one tile in any order.
inline constexpr int least_sorted_width = 32;

/// One host thread takes a subtree with up to this share of the entries, or this many of them.
inline constexpr Size subtree_shares = 256;
inline constexpr Size least_subtree_entries = 8192;

/// The edge of the host's tiles. Large ones suit the dense product, and small ones shorten the
/// chain of diagonal tiles, which one thread at a time goes along.
inline Size host_edge(double multiplications) {
  return 32 * std::clamp<Size>(static_cast<Size>(std::cbrt(multiplications) / 640), 3,
                               HostSchedule::largest_edge / 32);
}

/// Each level costs a device some microseconds in each solve. Beyond this many, the automatic order
/// is a dissection, whose tree is shallow.
inline constexpr int most_device_levels = 256;

}  // namespace rowan::detail::cholesky::tuning
