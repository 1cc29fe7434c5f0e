// The length of a restarted method's cycle.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include "core/base/array.hpp"
#include "core/base/message.hpp"
#include "rowan/error.hpp"
#include "rowan/krylov.hpp"

namespace rowan::detail {

/// A cycle is never longer than the space has dimensions or the solve has iterations.
inline Size cycle_length(Size restart, const Stop& stop, Size rows, const std::string& path) {
  if (restart < 1) throw ArgumentError(message(path, ": restart must be at least 1"));
  const Size longest = (std::min)(rows, stop.max_iterations.value_or(INT64_MAX));
  const Size length = (std::min)(restart, (std::max<Size>)(longest, 1));
  checked_product(path, length, length);  // the small problem's size
  return length;
}

}  // namespace rowan::detail
