#include "core/base/operands.hpp"

#include <cstdint>
#include <exception>

#include "core/base/message.hpp"
#include "rowan/error.hpp"

namespace rowan::detail {
namespace {

/// Whether `later`, which starts `distance` bytes after `earlier`, may share a byte with it.
bool overlap(const Footprint& earlier, const Footprint& later, std::uintptr_t distance) {
  const Size extent = (earlier.rows - 1) * earlier.stride_bytes + earlier.row_bytes;
  if (distance >= static_cast<std::uintptr_t>(extent)) return false;
  if (later.rows > 1 && earlier.stride_bytes != later.stride_bytes) return true;
  const Size column = static_cast<Size>(distance) % earlier.stride_bytes;
  return column < earlier.row_bytes || column + later.row_bytes > earlier.stride_bytes;
}

}  // namespace

void wait_quietly(Context& waiter, Context& other) noexcept {
  try {
    waiter.wait_for(other);
  } catch (const std::exception&) {
    return;
  }
}

Borrowed::Borrowed(std::string_view operation, const Executor& exec, std::string_view operand,
                   const Executor& operand_exec)
    : user_(context_of(exec)), origin_(context_of(operand_exec)) {
  if (user_.space() != origin_.space()) {
    throw MemorySpaceError(message(operation, ": ", operand, " lies in ", memory_name(operand_exec),
                                   ", but the ", exec.name(), " executor works in ",
                                   memory_name(exec), "; copy it with .to(exec)"));
  }
  if (user_.stream() != origin_.stream()) user_.wait_for(origin_);
}

Borrowed::~Borrowed() {
  if (user_.stream() != origin_.stream()) wait_quietly(origin_, user_);
}

void check_disjoint(std::string_view operation, std::string_view operands, const Footprint& a,
                    const Footprint& b) {
  if (a.rows == 0 || a.row_bytes == 0 || b.rows == 0 || b.row_bytes == 0) return;
  const auto start_a = reinterpret_cast<std::uintptr_t>(a.data);
  const auto start_b = reinterpret_cast<std::uintptr_t>(b.data);
  if (start_a <= start_b ? overlap(a, b, start_b - start_a) : overlap(b, a, start_a - start_b)) {
    throw ArgumentError(message(operation, ": ", operands, " overlap in memory; clone one"));
  }
}

}  // namespace rowan::detail
