#include "core/multigrid/relaxation.hpp"

#include <cmath>
#include <numbers>
#include <utility>
#include <vector>

#include "core/base/primitives.hpp"
#include "core/kernels/multigrid.hpp"
#include "core/multigrid/amg_tuning.hpp"
#include "core/multigrid/coarsest.hpp"
#include "core/preconditioner/smoother.hpp"
#include "core/solver/loan.hpp"
#include "rowan/direct.hpp"

namespace rowan::detail::amg {
namespace {

/// The inverses of the roots of Chebyshev's polynomial, from both ends in turn so that no partial
/// product grows large.
std::vector<double> chebyshev_weights(Size degree, double radius) {
  const double low = amg_tuning::smoothed_range * radius / static_cast<double>(degree);
  std::vector<double> weights;
  for (Size step = 0; step < degree; ++step) {
    const Size k = step % 2 == 0 ? step / 2 : degree - 1 - step / 2;
    const double angle =
        std::numbers::pi * (static_cast<double>(k) + 0.5) / static_cast<double>(degree);
    weights.push_back(2 / (radius + low + (radius - low) * std::cos(angle)));
  }
  return weights;
}

template <class V>
Size degree_for(const Level<V>& level, const Plan& plan) {
  const bool is_small = level.a.nonzeros() * amg_tuning::small_level <= plan.nonzeros;
  return is_small && !plan.options.sweeps ? amg_tuning::small_level_degree : plan.sweeps;
}

/// Jacobi steps, each with a weight of its own. They commute, so both ways are the same.
template <class V>
class JacobiSteps final : public Relaxation<V> {
 public:
  JacobiSteps(Array<V> factors, std::vector<double> weights)
      : factors_(std::move(factors)), weights_(std::move(weights)) {}

  void relax(Leg leg, Operator<V>& a, const Dense<const V>& b, const Dense<V>& x) override {
    using N = Plain<V>;
    const Executor& exec = a.executor();
    const Size rows = x.rows(), cols = x.cols();
    const N* const factors = plain(factors_.data());
    const Loan<V> ax(exec, rows, cols);
    bool is_first = leg == Leg::start;
    for (const double wide : weights_) {
      const auto weight = static_cast<Real<V>>(wide);
      if (std::exchange(is_first, false)) {
        map(exec, rows, cols, FirstStep<N>{factors, weight, input(b), output(x)});
      } else {
        a.apply(x, *ax);
        map(exec, rows, cols, NextStep<N>{factors, weight, input(b), ax.packed(), output(x)});
      }
    }
  }

  std::shared_ptr<Relaxation<V>> adjoint() override {
    const Array<Int> all = sequence<Int>(factors_.executor(), factors_.size());
    return std::make_shared<JacobiSteps>(gather<V, Int>(factors_, all, true), weights_);
  }

 private:
  Array<V> factors_;
  std::vector<double> weights_;
};

template <class V>
class ColouredSweeps final : public Relaxation<V> {
 public:
  ColouredSweeps(Smoother<V> smoother, Size sweeps)
      : smoother_(std::move(smoother)), sweeps_(sweeps) {}

  void relax(Leg leg, Operator<V>& /*a*/, const Dense<const V>& b, const Dense<V>& x) override {
    const SweepOrder order = leg == Leg::up ? SweepOrder::backward : SweepOrder::forward;
    if (leg == Leg::start) smoother_.sweep_from_zero(order, b, x);
    for (Size k = leg == Leg::start ? 1 : 0; k < sweeps_; ++k) smoother_.sweep(order, b, x);
  }

  std::shared_ptr<Relaxation<V>> adjoint() override {
    return std::make_shared<ColouredSweeps>(smoother_.adjoint(), sweeps_);
  }

  bool is_kept() const override { return true; }
  void update(const Csr<V>& a) override { smoother_.update(a); }

 private:
  Smoother<V> smoother_;
  Size sweeps_;
};

/// x += M (b − A x).
template <class V>
class Corrections : public Relaxation<V> {
 public:
  Corrections(std::shared_ptr<Operator<V>> m, Size sweeps) : m_(std::move(m)), sweeps_(sweeps) {}

  void relax(Leg leg, Operator<V>& a, const Dense<const V>& b, const Dense<V>& x) override {
    if (leg == Leg::start) m_->apply(b, x);
    for (Size k = leg == Leg::start ? 1 : 0; k < sweeps_; ++k) {
      const Loan<V> r(a.executor(), x.rows(), x.cols());
      a.apply(x, *r);
      map(a.executor(), x.rows(), x.cols(), Residual<Plain<V>>{input(b), r.packed()});
      m_->apply_scaled(V{1}, *r, V{1}, x);
    }
  }

  std::shared_ptr<Relaxation<V>> adjoint() override {
    std::shared_ptr<Operator<V>> m = m_->adjoint();
    return m == nullptr ? nullptr : std::make_shared<Corrections>(std::move(m), sweeps_);
  }

 private:
  std::shared_ptr<Operator<V>> m_;
  Size sweeps_;
};

template <class V>
System<V> system_of(const Csr<V>& a) {
  const LinOp<V> op = a;
  return {op, op, a.executor(), true};
}

template <class V>
class ByMethod final : public Corrections<V> {
 public:
  ByMethod(const std::shared_ptr<Prepared<V>>& method, Size sweeps)
      : Corrections<V>(method, sweeps), method_(*method) {}

  bool is_kept() const override { return true; }
  void update(const Csr<V>& a) override { method_.update(system_of(a), {}); }
  const Prepared<V>* method() const override { return &method_; }

 private:
  Prepared<V>& method_;
};

template <class V>
std::shared_ptr<Relaxation<V>> by_method(const Method& method, const Level<V>& level, Size sweeps,
                                         const std::string& path) {
  return std::make_shared<ByMethod<V>>(prepare<V>(method, system_of(level.a), path), sweeps);
}

}  // namespace

template <class V>
std::shared_ptr<Relaxation<V>> smoother_for(const Level<V>& level, const Plan& plan) {
  if (plan.has_smoother()) {
    return by_method(plan.options.smoother, level, plan.sweeps, plan.path + ".smoother");
  }
  if (plan.smoothing() == Smoothing::gauss_seidel) {
    return std::make_shared<ColouredSweeps<V>>(Smoother<V>(level.a, 1, plan.path), plan.sweeps);
  }
  return std::make_shared<JacobiSteps<V>>(
      level.factors, plan.smoothing() == Smoothing::chebyshev
                         ? chebyshev_weights(degree_for(level, plan), level.radius)
                         : std::vector<double>(static_cast<std::size_t>(plan.sweeps), 1));
}

template <class V>
std::shared_ptr<Relaxation<V>> solver_for(const Level<V>& level, const Plan& plan) {
  const std::string path = plan.path + ".coarse_solver";
  const Size rows = level.a.rows();
  if (Access::impl(plan.options.coarse_solver) != nullptr) {
    return by_method(plan.options.coarse_solver, level, 1, path);
  }
  if (rows <= amg_tuning::most_dense_rows) {
    return std::make_shared<Corrections<V>>(Access::impl(LinOp<V>(dense_inverse(level))), 1);
  }
  return rows <= plan.options.coarse_rows ? by_method(Lu{}, level, 1, path) : nullptr;
}

#define ROWAN_INSTANTIATE(V)                                                             \
  template std::shared_ptr<Relaxation<V>> smoother_for<V>(const Level<V>&, const Plan&); \
  template std::shared_ptr<Relaxation<V>> solver_for<V>(const Level<V>&, const Plan&);
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan::detail::amg
