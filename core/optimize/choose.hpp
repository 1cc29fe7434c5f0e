// Which layout a matrix gets.
#pragma once

#include <cstdint>
#include <memory>

#include "core/optimize/layout.hpp"

namespace rowan::detail::layout {

// Both exist for float and double.

/// Whether the size and the executor leave room for a layout that beats the Csr. Runs no kernel.
template <class V>
bool may_pay(const Csr<V, std::int32_t>& a);

/// A layout without values, or null if none beats the Csr.
template <class V>
std::unique_ptr<Layout<V>> choose(const Executor& exec, const csr::Pattern<std::int32_t>& a);

}  // namespace rowan::detail::layout
