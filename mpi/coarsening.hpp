// From a distributed matrix to a coarser one, by smoothed aggregation. An aggregate lies on one
// rank, but its smoothed shape reaches onto the neighbours.
#pragma once

#include <memory>
#include <optional>

#include "mpi/product.hpp"

namespace rowan::detail::distributed {

template <class V>
struct Coarsened {
  /// The prolongation, its adjoint, and R A P.
  std::shared_ptr<Product<V>> p, r, a;
  /// Whether all rows of `a` lie on rank 0.
  bool is_gathered;
};

/// Collective. Nothing if the matrix does not coarsen. Throws NumericalError for a row that cannot
/// be divided by its diagonal entry.
template <class V>
std::optional<Coarsened<V>> coarsen(const Product<V>& a);

/// l1-Jacobi's factor for each of the rank's rows.
template <class V>
Dense<V> smoothing_factors(const Product<V>& a);

}  // namespace rowan::detail::distributed
