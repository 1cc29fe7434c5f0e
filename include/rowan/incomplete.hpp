// Incomplete factorizations, and substitution. `setup` is described at `Method::setup`.
//
// Each throws NumericalError, with the row, for a pivot that is zero, missing or not finite.
#pragma once

#include "rowan/solver.hpp"
#include "rowan/types.hpp"

namespace rowan {

/// Incomplete LU by levels of fill, ILU(k).
struct Ilu {
  /// The level of fill: 0 keeps the matrix's pattern.
  Size level = 0;
  /// What solves with each factor, such as `Isai{}`. None: substitution.
  Method triangular{};

  template <class V = void, class... Ops>
  auto setup(const Ops&... ops) const {
    return Method(*this).setup<V>(ops...);
  }
};

/// Incomplete LU by the size of the entries. `update` keeps the pattern that `setup` found.
struct Ilut {
  /// Drops what is smaller than this, relative to its row of the matrix.
  double drop_tolerance = 1e-4;
  /// The factors hold at most this many times the matrix's entries.
  double fill = 10;
  /// As for `Ilu`.
  Method triangular{};

  template <class V = void, class... Ops>
  auto setup(const Ops&... ops) const {
    return Method(*this).setup<V>(ops...);
  }
};

/// Incomplete Cholesky, for a Hermitian definite matrix. Where it breaks down, it starts again
/// with a larger diagonal. Throws NumericalError if the matrix is not Hermitian.
struct Ic {
  /// As for `Ilu`.
  Size level = 0;
  /// The first try factors A + shift diag(A).
  double shift = 0;
  /// As for `Ilu`.
  Method triangular{};

  template <class V = void, class... Ops>
  auto setup(const Ops&... ops) const {
    return Method(*this).setup<V>(ops...);
  }
};

/// `Ilu` by a fixed-point iteration, which works on all entries at once.
struct ParIlu {
  /// As for `Ilu`.
  Size level = 0;
  Size sweeps = 5;
  /// As for `Ilu`.
  Method triangular{};

  template <class V = void, class... Ops>
  auto setup(const Ops&... ops) const {
    return Method(*this).setup<V>(ops...);
  }
};

/// `Ic` by a fixed-point iteration.
struct ParIc {
  /// As for `Ilu`.
  Size level = 0;
  Size sweeps = 5;
  /// As for `Ilu`.
  Method triangular{};

  template <class V = void, class... Ops>
  auto setup(const Ops&... ops) const {
    return Method(*this).setup<V>(ops...);
  }
};

/// Substitution in a lower or upper triangular matrix. Throws ArgumentError for any other.
struct Triangular {
  template <class V = void, class... Ops>
  auto setup(const Ops&... ops) const {
    return Method(*this).setup<V>(ops...);
  }
};

}  // namespace rowan
