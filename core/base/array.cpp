#include "core/base/array.hpp"

#include <cstdint>
#include <utility>
#include <vector>

#include "core/base/message.hpp"
#include "core/base/operands.hpp"
#include "rowan/error.hpp"

namespace rowan::detail {
namespace {

/// Far above any memory, and low enough that rounding a count up cannot overflow.
constexpr Size max_count = Size{1} << 56;

struct Loan {
  Loan(Owner owner, Executor origin, Executor user)
      : owner(std::move(owner)), origin(std::move(origin)), user(std::move(user)) {}
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;
  ~Loan() { wait_quietly(context_of(origin), context_of(user)); }

  Owner owner;
  Executor origin;
  Executor user;
};

}  // namespace

Size checked_product(std::string_view operation, Size a, Size b) {
  if (b != 0 && a > max_count / b) {
    throw AllocationError(message(operation, ": ", Shape{a, b}, " is more than any memory holds"));
  }
  return a * b;
}

Owner lend(const Owner& owner, const Executor& origin, const Executor& user) {
  if (origin.stream() == user.stream()) return owner;
  context_of(user).wait_for(context_of(origin));
  return std::make_shared<const Loan>(owner, origin, user);
}

std::shared_ptr<void> allocate(const Executor& exec, Size count, std::size_t width) {
  if (count < 0) throw ArgumentError(message("Array: the size ", count, " is negative"));
  const auto bytes =
      static_cast<std::size_t>(checked_product("Array", count, static_cast<Size>(width)));
  Context& context = context_of(exec);
  std::shared_ptr<void> memory = context.allocate(bytes);
  context.place(memory.get(), bytes);
  return memory;
}

void copy_bytes(const Executor* from, const void* source, const Executor* to, void* target,
                std::size_t bytes) {
  if (bytes == 0) return;
  if (to != nullptr && (from == nullptr || from->is_host())) {
    context_of(*to).copy(Direction::from_host, source, target, bytes);
  } else if (to == nullptr || to->is_host()) {
    context_of(*from).copy(Direction::to_host, source, target, bytes);
  } else if (to->shares_memory_with(*from)) {
    const Borrowed borrowed("Array::to", *to, "the source", *from);
    context_of(*to).copy(Direction::within, source, target, bytes);
  } else {
    std::vector<std::byte> staged(bytes);
    context_of(*from).copy(Direction::to_host, source, staged.data(), bytes);
    context_of(*to).copy(Direction::from_host, staged.data(), target, bytes);
  }
}

void check_wrapped(const Executor& exec, const void* data, Size count, std::size_t alignment) {
  if (count < 0) throw ArgumentError(message("wrap: the size ", count, " is negative"));
  if (count == 0) return;
  if (data == nullptr) {
    throw ArgumentError(message("wrap: the pointer to ", count, " elements is null"));
  }
  if (reinterpret_cast<std::uintptr_t>(data) % alignment != 0) {
    throw ArgumentError(message("wrap: the pointer is not aligned to ", alignment, " bytes"));
  }
  context_of(exec).check_reachable(data);
}

}  // namespace rowan::detail
