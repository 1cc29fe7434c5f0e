// Dense helpers for the library's own code.
#pragma once

#include <utility>

#include "core/base/access.hpp"
#include "core/kernels/sweep.hpp"
#include "rowan/dense.hpp"

namespace rowan::detail {

template <class V>
View<const Plain<V>> input(const Dense<const V>& x) {
  return {plain(x.data()), x.stride()};
}

template <class V>
View<Plain<V>> output(const Dense<V>& x) {
  return {plain(x.data()), x.stride()};
}

/// A block with no gaps at `data`, unchecked.
template <class V>
Dense<V> packed_dense(const Executor& exec, V* data, Size rows, Size cols, Owner owner = {}) {
  auto storage = Access::make<Array<const V>>(exec, data, rows * cols, std::move(owner));
  return Access::make<Dense<V>>(Access::make<Dense<const V>>(std::move(storage), rows, cols, cols));
}

/// An operand as it is seen while it is Borrowed by `exec`: with that executor and stream.
template <class V>
Dense<const V> on_executor(const Dense<const V>& x, const Executor& exec) {
  const Array<const V>& storage = Access::storage(x);
  return Access::make<Dense<const V>>(
      Access::make<Array<const V>>(exec, storage.data(), storage.size(), Access::owner(storage)),
      x.rows(), x.cols(), x.stride());
}

template <class V>
  requires Value<V>
Dense<V> on_executor(const Dense<V>& x, const Executor& exec) {
  return Access::make<Dense<V>>(on_executor(static_cast<const Dense<const V>&>(x), exec));
}

}  // namespace rowan::detail
