// The memory that an LU factorization may take.
#pragma once

#include <cstddef>
#include <string>

#include "rowan/executor.hpp"

namespace rowan::detail::lu {

/// Throws AllocationError if factors with so many values of `width` bytes would not fit the
/// executor's memory, the host's, or 32-bit offsets.
void check_fill(const Executor& exec, std::size_t width, double entries, const std::string& path);

}  // namespace rowan::detail::lu
