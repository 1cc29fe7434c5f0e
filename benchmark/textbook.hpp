// The Krylov methods as one writes them on a library's calls, with the scalars on the host.
#pragma once

#include <memory>

#include "benchmark/measure.hpp"
#include "rowan/dense.hpp"

namespace rowan::bench {

enum class Krylov { jacobi_cg, jacobi_bicgstab, gmres };

inline constexpr int gmres_restart = 30;

/// A library's calls, on contiguous vectors.
class VectorOps {
 public:
  using In = const Dense<const double>&;
  using Out = const Dense<double>&;

  virtual ~VectorOps() = default;

  /// y = A x.
  virtual void multiply(In x, Out y) = 0;
  /// The same, and returns (x, y).
  virtual double multiply_and_dot(In x, Out y) {
    multiply(x, y);
    return dot(x, y);
  }
  /// y = d x, entry by entry.
  virtual void times(In d, In x, Out y) = 0;
  virtual double dot(In x, In y) = 0;
  virtual void copy(In x, Out y) = 0;
  virtual void scale(double alpha, Out y) = 0;
  /// y = alpha x + y.
  virtual void axpy(double alpha, In x, Out y) = 0;
  /// y = x + beta y.
  virtual void xpby(In x, double beta, Out y) = 0;
};

struct LinearSystem {
  /// Has no rows for a method without Jacobi.
  Dense<const double> inverse_diagonal;
  Dense<const double> b;
  Dense<double> x;
};

/// Allocates the method's vectors. The launch runs `iterations` iterations from x = 0, and takes
/// the residual's norm in each, as a solver must. CG throws Skip if A is not positive definite.
Launch textbook_solver(Krylov method, std::shared_ptr<VectorOps> ops, const LinearSystem& system,
                       int iterations);

}  // namespace rowan::bench
