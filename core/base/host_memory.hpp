// The default allocator of host executors.
#pragma once

#include "rowan/executor.hpp"

namespace rowan::detail {

/// Aligns to a cache line, and asks for huge pages for large arrays.
Allocator host_allocator();

}  // namespace rowan::detail
