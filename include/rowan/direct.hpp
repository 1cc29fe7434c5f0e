// Direct solvers. `setup` is described at `Method::setup`.
//
// `apply` substitutes once, and `solve` refines until the true residual meets `stop`. Each throws
// AllocationError, before it starts to compute, for factors that would not fit the memory.
#pragma once

#include "rowan/krylov.hpp"
#include "rowan/reorder.hpp"
#include "rowan/solver.hpp"

namespace rowan {

/// Supernodal Cholesky. Throws NumericalError, with a row, unless A is Hermitian and definite.
struct Cholesky {
  /// For the iterative refinement in `solve`.
  Stop stop{};
  Ordering ordering = Ordering::automatic;

  template <class V = void, class... Ops>
  auto setup(const Ops&... ops) const {
    return Method(*this).setup<V>(ops...);
  }
};

/// LU with threshold pivoting. `update` keeps the pivots while they stay large enough. Throws
/// NumericalError, with a row, if A is singular.
struct Lu {
  /// For the iterative refinement in `solve`.
  Stop stop{};
  Ordering ordering = Ordering::automatic;
  /// A diagonal entry stays the pivot if it is this share of its column's largest. From 0 to 1.
  double pivot_threshold = 0.1;

  template <class V = void, class... Ops>
  auto setup(const Ops&... ops) const {
    return Method(*this).setup<V>(ops...);
  }
};

}  // namespace rowan
