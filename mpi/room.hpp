// A work vector. It is allocated ahead, when a failure can still reach the other ranks.
#pragma once

#include "core/base/array.hpp"
#include "core/matrix/dense.hpp"

namespace rowan::detail::distributed {

template <class V>
class Room {
 public:
  Room(const Executor& exec, Size rows) : rows_(rows), memory_(Array<V>::uninitialized(exec, 0)) {}

  void reserve(Size cols) {
    const Size size = checked_product("apply", rows_, cols);
    if (size > memory_.size()) memory_ = Array<V>::uninitialized(memory_.executor(), size);
  }

  Dense<V> operator()(Size cols) const {
    return packed_dense(memory_.executor(), memory_.data(), rows_, cols);
  }

 private:
  Size rows_;
  Array<V> memory_;
};

}  // namespace rowan::detail::distributed
