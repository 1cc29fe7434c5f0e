// Solving without choosing a method.
#pragma once

#include <type_traits>
#include <utility>

#include "rowan/dense.hpp"
#include "rowan/krylov.hpp"
#include "rowan/linop.hpp"
#include "rowan/result.hpp"
#include "rowan/solver.hpp"

namespace rowan {

/// Chooses a method from the matrix, and moves on to a stronger one when that stalls. The choice
/// depends on no timing, and may change in another release. `Solver::method` gives it as a
/// configuration, and `Solver::description` the reasons.
struct Auto {
  /// Its limits hold for all attempts together.
  Stop stop{};
  Callback callback{};

  template <class V = void, class... Ops>
  auto setup(const Ops&... ops) const {
    return Method(*this).setup<V>(ops...);
  }
};

template <class V>
struct [[nodiscard]] Solution {
  Dense<V> x;
  /// Says whether x solves the system.
  SolveResult result;
  /// Ready for more right-hand sides.
  Solver<V> solver;
};

/// Solves A x = b from x = 0, for each column of b; in the sense of least squares if A is not
/// square. Throws as `Method::setup` and `Solver::solve` do.
template <class T>
Solution<std::remove_const_t<T>> solve(const detail::As<LinOp<std::remove_const_t<T>>>& a,
                                       const Dense<T>& b, const Method& method = Auto{}) {
  using V = std::remove_const_t<T>;
  Solver<V> solver = method.setup<V>(a);
  auto x = Dense<V>::zeros(a.executor(), a.cols(), b.cols());
  SolveResult result = solver.solve(b, x);
  return {std::move(x), std::move(result), std::move(solver)};
}

}  // namespace rowan
