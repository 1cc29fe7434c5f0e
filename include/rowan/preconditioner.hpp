// The preconditioners' options. `setup` is described at `Method::setup`.
//
// A preconditioner M that is set up on its own is a Solver too. Its `apply` gives M x, and its
// `solve` repeats x += M (b − A x) under the default Stop.
#pragma once

#include "rowan/solver.hpp"

namespace rowan {

/// Division by the diagonal. `setup` and `update` throw NumericalError for the first diagonal entry
/// that is zero, missing or not finite, or whose inverse overflows.
struct Jacobi {
  template <class V = void, class... Ops>
  auto setup(const Ops&... ops) const {
    return Method(*this).setup<V>(ops...);
  }
};

}  // namespace rowan
