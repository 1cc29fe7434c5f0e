// From a level to the next: P, R = Pᴴ, and the coarse matrix R A P.
#pragma once

#include <memory>
#include <optional>

#include "core/algebra/product.hpp"
#include "core/multigrid/interpolation.hpp"

namespace rowan::detail::amg {

template <class V>
struct Coarsened {
  Csr<V> p, r, a;
  Array<double> sizes;
};

/// All that does not change with the values.
template <class V>
struct Transfer {
  std::unique_ptr<Interpolation<V>> interpolation;
  Rearranged<Int> r;
  Product<Int> ap, rap;
  /// Whether plain aggregation stands in for the plan's coarsening.
  bool fell_back = false;

  /// Nothing if the level does not coarsen. Else `modes` become the coarse level's.
  static std::optional<Transfer> find(const Level<V>& level, Modes<V>& modes, const Plan& plan);

  /// The matrices share their products' plans with an `earlier` result, if there is one.
  Coarsened<V> coarsen(const Level<V>& level, const Coarsened<V>* earlier) const;
};

}  // namespace rowan::detail::amg
