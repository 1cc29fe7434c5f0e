// How a wrapper that reorders or scales gets round a Krylov method.
//
// A Krylov method on L A R with the preconditioner M builds the same space as one on A with the
// preconditioner R M L. In that form it measures the caller's residual with the caller's operator,
// so its tolerance, limits and callback keep their meaning.
#pragma once

#include <optional>

#include "rowan/krylov.hpp"
#include "rowan/solver.hpp"

namespace rowan::detail {

/// The same tree with the wrapper at its root moved into the preconditioner of the Krylov method
/// that it wraps, or inside a `NullSpace`. Nothing if it wraps neither.
std::optional<Method> hoisted(const Method& wrapper);

/// The `stop` of the first method down a chain of wrappers that has one.
Stop stop_within(const Method& method);

}  // namespace rowan::detail
