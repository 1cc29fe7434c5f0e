// How one triangle of a matrix follows from the other.
#pragma once

#include <complex>
#include <type_traits>

#include "rowan/io.hpp"

namespace rowan::detail {

/// The value at (j, i), given the one at (i, j).
template <class V>
V mirrored(V value, Symmetry symmetry) {
  if (symmetry == Symmetry::skew_symmetric) return -value;
  if constexpr (!std::is_same_v<V, Real<V>>) {
    if (symmetry == Symmetry::hermitian) return std::conj(value);
  }
  return value;
}

/// Whether a matrix with this symmetry can have `value` on its diagonal.
template <class V>
bool fits_diagonal(V value, Symmetry symmetry) {
  if (symmetry == Symmetry::skew_symmetric) return value == V{};
  return symmetry != Symmetry::hermitian || std::imag(value) == 0;
}

}  // namespace rowan::detail
