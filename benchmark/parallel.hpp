// The benchmark's own threads, for work that is not a contender's.
#pragma once

#include <functional>

#include "rowan/types.hpp"

namespace rowan::bench {

/// OpenMP's setting, or 1 in a build without it.
int host_threads();

/// Calls `body(first, last)` on pieces of [0, count) that start at multiples of `piece`, in any
/// order and on every thread. If pieces throw, one of the exceptions is passed on.
void for_pieces(Size count, Size piece, const std::function<void(Size, Size)>& body);

/// Calls `body(t)` on thread t, for each t below `threads`. It must not throw.
void on_each_thread(int threads, const std::function<void(int)>& body);

}  // namespace rowan::bench
