// Temporary memory for a method.
#pragma once

#include <cstddef>

#include "core/base/array.hpp"
#include "core/matrix/dense.hpp"

namespace rowan::detail {

/// The scalars to ask of an engine, in order to keep a T for each column in their place.
template <class T, class N>
inline constexpr Size scalars_for = (sizeof(T) + sizeof(Wide<N>) - 1) / sizeof(Wide<N>);

/// An uninitialised block with no gaps, in scratch memory.
template <class V>
class Loan {
 public:
  Loan(const Executor& exec, Size rows, Size cols)
      : memory_(context_of(exec),
                static_cast<std::size_t>(checked_product("apply", rows, cols)) * sizeof(V)),
        block_(packed_dense(exec, memory_.as<V>(), rows, cols)) {}

  const Dense<V>& operator*() const { return block_; }
  Packed<Plain<V>> packed() const { return {plain(block_.data())}; }

 private:
  Context::Scratch memory_;
  Dense<V> block_;
};

}  // namespace rowan::detail
