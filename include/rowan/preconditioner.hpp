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

/// Multiplication by the inverses of diagonal blocks, which it finds in the pattern. `setup` and
/// `update` throw NumericalError for a singular block.
struct BlockJacobi {
  /// From 1 to 32.
  Size max_block_size = 32;
  /// Stores each inverse in as few bits as its condition number allows.
  bool adaptive_precision = true;

  template <class V = void, class... Ops>
  auto setup(const Ops&... ops) const {
    return Method(*this).setup<V>(ops...);
  }
};

/// One forward sweep of Gauss-Seidel, or SOR, over rows that are coloured so as to run in parallel.
/// It throws for a diagonal entry as `Jacobi` does.
struct GaussSeidel {
  /// Above 0 and below 2.
  double relaxation = 1;

  template <class V = void, class... Ops>
  auto setup(const Ops&... ops) const {
    return Method(*this).setup<V>(ops...);
  }
};

/// A forward and a backward sweep of `GaussSeidel`, which is Hermitian if the matrix is.
struct Ssor {
  /// Above 0 and below 2.
  double relaxation = 1;

  template <class V = void, class... Ops>
  auto setup(const Ops&... ops) const {
    return Method(*this).setup<V>(ops...);
  }
};

/// An incomplete sparse approximate inverse. For a Hermitian matrix with a diagonal of one sign it
/// is a product of two triangular factors, and suits `Cg`. Throws NumericalError with a row whose
/// small system is singular.
struct Isai {
  /// The inverse has the pattern of this power of the matrix.
  Size power = 1;

  template <class V = void, class... Ops>
  auto setup(const Ops&... ops) const {
    return Method(*this).setup<V>(ops...);
  }
};

}  // namespace rowan
