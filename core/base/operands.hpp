// The checks that every operation makes of its operands.
#pragma once

#include <cstddef>
#include <string_view>

#include "core/base/executor.hpp"
#include "core/base/message.hpp"
#include "rowan/dense.hpp"
#include "rowan/error.hpp"

namespace rowan::detail {

/// `waiter.wait_for(other)` for destructors. A stream that has failed says so at its next use.
void wait_quietly(Context& waiter, Context& other) noexcept;

/// Lets an operation on `exec` use an operand that was made on another executor. Where their
/// streams differ, the operation follows the operand's earlier work and precedes its later work.
/// Throws MemorySpaceError if they do not share memory.
class Borrowed {
 public:
  ROWAN_API Borrowed(std::string_view operation, const Executor& exec, std::string_view operand,
                     const Executor& operand_exec);
  ROWAN_API ~Borrowed();
  Borrowed(const Borrowed&) = delete;
  Borrowed& operator=(const Borrowed&) = delete;

 private:
  Context& user_;
  Context& origin_;
};

/// Throws unless `op` has the size and the memory of `like`.
template <class Op, class Like>
void check_matches(std::string_view operation, std::string_view name, const Op& op,
                   const Like& like) {
  if (op.rows() != like.rows() || op.cols() != like.cols()) {
    throw DimensionError(message(operation, ": ", name, " is ", shape_of(op),
                                 ", but the system is ", shape_of(like)));
  }
  const Borrowed same_memory(operation, like.executor(), name, op.executor());
}

/// The bytes that a Dense covers.
struct Footprint {
  const void* data;
  Size rows;
  Size row_bytes;
  Size stride_bytes;

  bool operator==(const Footprint&) const = default;
};

template <class V>
Footprint footprint(const Dense<const V>& x) {
  constexpr auto width = static_cast<Size>(sizeof(V));
  return {x.data(), x.rows(), x.cols() * width, (x.rows() > 1 ? x.stride() : x.cols()) * width};
}

/// Throws ArgumentError if the two may share a byte. Different columns of one matrix do not.
ROWAN_API void check_disjoint(std::string_view operation, std::string_view operands,
                              const Footprint& a, const Footprint& b);

}  // namespace rowan::detail
