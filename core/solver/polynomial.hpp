// What Refinement and Chebyshev share: with a fixed number of iterations, each is a polynomial.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/kernels/polynomial.hpp"
#include "core/solver/krylov.hpp"

namespace rowan::detail {

/// Given no tolerance, clock or callback, its `apply` is linear, takes no inner product, makes one
/// product fewer than it has iterations, and has an adjoint if A and the preconditioner do.
template <class V>
class PolynomialSolver : public KrylovSolver<V> {
 public:
  PolynomialSolver(const System<V>& system, std::unique_ptr<Prepared<V>> preconditioner,
                   const Stop& stop, const Callback& callback, bool optimize,
                   const std::string& path);

  void apply(const Dense<const V>& b, const Dense<V>& x) override;
  void update(const System<V>& system, const UpdateOptions& options) override;
  bool is_linear() const override;
  bool capturable() const override;
  std::shared_ptr<Operator<V>> adjoint() override;

 protected:
  polynomial::Interval interval() const { return interval_; }
  void set_interval(polynomial::Interval interval) { interval_ = interval; }

 private:
  LinOp<V> a_;
  std::optional<Size> count_;
  polynomial::Interval interval_;
};

}  // namespace rowan::detail
