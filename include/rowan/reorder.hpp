// Methods that wrap another, and give it a reordered or scaled copy of the matrix. The caller's b
// and x keep their order and scale, and residuals are those of the caller's matrix.
#pragma once

#include "rowan/solver.hpp"

namespace rowan {

/// An order for both rows and columns, from the pattern of A + Aᵀ.
enum class Ordering {
  /// The one that this build expects the least fill from. The choice may change.
  automatic,
  natural,
  /// Reverse Cuthill-McKee, for a narrow band.
  rcm,
  /// Approximate minimum degree. Throws UnsupportedError in a build without SuiteSparse's AMD.
  amd,
  /// By METIS, or in a build without it by cuts along breadth-first levels, which fill more.
  nested_dissection
};

/// Runs `method` on the matrix in another order.
struct Reordered {
  Method method{};
  Ordering ordering = Ordering::rcm;

  template <class V = void, class... Ops>
  auto setup(const Ops&... ops) const {
    return Method(*this).setup<V>(ops...);
  }
};

/// Runs `method` on the matrix with its rows in the order that gives the diagonal its largest
/// product, and scaled so that no entry is much above it. That does not keep symmetry. Throws
/// NumericalError for a structurally singular matrix. `update` keeps the order and the scales.
struct Matched {
  Method method{};

  template <class V = void, class... Ops>
  auto setup(const Ops&... ops) const {
    return Method(*this).setup<V>(ops...);
  }
};

/// Runs `method` on the matrix scaled by powers of two, so that the largest entry of each row and
/// column is near 1. A Hermitian matrix stays so.
struct Equilibrated {
  Method method{};

  template <class V = void, class... Ops>
  auto setup(const Ops&... ops) const {
    return Method(*this).setup<V>(ops...);
  }
};

}  // namespace rowan
