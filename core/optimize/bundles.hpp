// The plan of the layout in core/kernels/bundles.hpp.
#pragma once

#include "core/optimize/parts.hpp"

namespace rowan::detail::layout {

/// Null if the backend has no bundles, or they would not pay. It sets no row apart.
template <class V>
std::unique_ptr<Layout<V>> plan_bundles(const Source& source);

}  // namespace rowan::detail::layout
