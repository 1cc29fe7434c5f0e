// Any method as one that can `solve`.
#pragma once

#include <memory>
#include <utility>

#include "core/solver/method.hpp"

namespace rowan::detail {

/// The method itself if it has an iteration, and else its refinement.
template <class V>
std::unique_ptr<Iterative<V>> with_solve(std::unique_ptr<Prepared<V>> method,
                                         const System<V>& system) {
  if (dynamic_cast<Iterative<V>*>(method.get()) == nullptr)
    return refinement(std::move(method), system);
  return std::unique_ptr<Iterative<V>>(static_cast<Iterative<V>*>(method.release()));
}

}  // namespace rowan::detail
