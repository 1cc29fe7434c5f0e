// The entries of an operator, for the methods that need more than its products.
#pragma once

#include <optional>
#include <string>

#include "core/solver/method.hpp"
#include "rowan/csr.hpp"
#include "rowan/linop.hpp"

namespace rowan::detail {

/// The matrix behind `a`, on `exec`: itself if it is a Csr<V>, a copy if it is another built-in
/// matrix, and else nothing. Throws OverflowError if it needs 64-bit indices.
template <class V>
std::optional<Csr<V>> find_entries(const LinOp<V>& a, const Executor& exec);

/// Those of the system's P. Throws UnsupportedError, which names `path`, if it has none.
template <class V>
Csr<V> entries_of(const System<V>& system, const std::string& path);

}  // namespace rowan::detail
