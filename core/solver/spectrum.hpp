// Bounds for the eigenvalues of a preconditioned matrix.
#pragma once

#include <string>

#include "core/solver/method.hpp"

namespace rowan::detail {

/// Estimates with a margin, of one sign: the eigenvalue nearest to zero, and the farthest.
struct Spectrum {
  double smallest = 1;
  double largest = 1;
  Size products = 0;
};

/// Estimates the eigenvalues of M A, by Lanczos's method or, where A or M turns out not to be
/// Hermitian, by the power method. `m` may be null. It spends about `budget` products at most on
/// the smallest, leaving out zero; with a budget of 0, `smallest` means nothing. Throws
/// NumericalError, which names `path`, for NaN or for eigenvalues that Chebyshev cannot work with.
template <class V>
Spectrum estimate_spectrum(const System<V>& system, Operator<V>* m, Size budget,
                           const std::string& path);

}  // namespace rowan::detail
