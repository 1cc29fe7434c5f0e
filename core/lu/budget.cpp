#include "core/lu/budget.hpp"

#include <algorithm>
#include <cstdint>

#include "core/base/executor.hpp"
#include "core/base/host_memory.hpp"
#include "core/base/message.hpp"
#include "rowan/error.hpp"

namespace rowan::detail::lu {

void check_fill(const Executor& exec, std::size_t width, double entries, const std::string& path) {
  constexpr double mebibyte = 0x1p20;
  // At the peak there are the supernodes or the last factors, and two copies by rows.
  const double bytes = 3 * entries * static_cast<double>(width + sizeof(std::int32_t));
  // Asking for the capacity may cost more than a small factorization does.
  if (bytes < 16 * mebibyte) return;
  const auto refuse = [&](const std::string& cause) {
    throw AllocationError(message(path, ": L and U would have ", static_cast<Size>(entries),
                                  " entries or more, which ", cause,
                                  "; choose an ordering with less fill, or Gmres with Ilut"));
  };
  const Size capacity = context_of(exec).capacity();
  const Size room = (std::min)(capacity, machine_memory());
  if (bytes > static_cast<double>(room)) {
    refuse(message("need ", static_cast<Size>(bytes / mebibyte), " MiB, but there are ", room >> 20,
                   " MiB of ", room == capacity ? memory_name(exec) : "host memory"));
  }
  if (entries >= INT32_MAX) refuse("do not fit 32-bit offsets");
}

}  // namespace rowan::detail::lu
