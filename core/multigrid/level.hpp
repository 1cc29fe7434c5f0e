// A level's matrix, and what coarsening and smoothing need to know of its values.
#pragma once

#include <optional>

#include "core/kernels/strength.hpp"
#include "core/multigrid/plan.hpp"

namespace rowan::detail::amg {

template <class V>
struct Level {
  Csr<V> a;
  Array<V> diagonal;
  /// Of a Jacobi step.
  Array<V> factors;
  /// At least the spectral radius of D⁻¹ A, and near it if the plan needs that.
  double radius;
  /// The diagonal as it would be without cancellation. On the finest level that is the diagonal.
  std::optional<Array<double>> sizes;

  Couplings<Plain<V>> couplings() const {
    return {pattern_of(a), plain(a.values().data()), plain(diagonal.data())};
  }
};

/// Throws NumericalError for a row that is not finite, or cannot be divided by its diagonal entry.
template <class V>
Level<V> measure(const Csr<V>& a, std::optional<Array<double>> sizes, const Plan& plan);

}  // namespace rowan::detail::amg
