// What `Auto` learns about a system, for the price of a few products on its executor.
#pragma once

#include "core/solver/method.hpp"

namespace rowan::detail {

struct Survey {
  Size rows = 0;
  Size cols = 0;
  bool on_host = true;
  /// Whether P shows its entries, and how many it has.
  bool has_entries = false;
  Size nonzeros = 0;
  /// Whether P is A.
  bool one_matrix = true;
  bool has_adjoint = false;
  /// A, but for rounding.
  bool hermitian = false;
  // Of P's diagonal.
  bool knows_diagonal = false;
  Size unusable_diagonal = 0;
  bool one_sign = false;
  /// A guess at the iterations of Cg with Jacobi, where P has entries and may be definite.
  double jacobi_iterations = 0;

  bool jacobi_works() const { return knows_diagonal && unusable_diagonal == 0; }
};

/// All but `jacobi_iterations`.
template <class V>
Survey survey_of(const System<V>& system);

/// With it.
template <class V>
Survey full_survey_of(const System<V>& system);

}  // namespace rowan::detail
