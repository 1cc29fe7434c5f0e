// Iterative refinement: a cycle is one application of the preconditioner, so each step starts from
// the true residual.
#include <cmath>
#include <optional>
#include <utility>

#include "core/base/message.hpp"
#include "core/config/options.hpp"
#include "core/matrix/dense.hpp"
#include "core/solver/loan.hpp"
#include "core/solver/polynomial.hpp"
#include "rowan/error.hpp"
#include "rowan/identity.hpp"

namespace rowan::detail {
namespace {

/// Whether a factorization stands at the end of a chain of methods.
bool ends_in_factors(const Method& method) {
  if (Access::impl(method) == nullptr) return false;
  if (options_of<Cholesky>(method) != nullptr || options_of<Lu>(method) != nullptr) return true;
  MethodNode::Options options = Access::impl(method)->options;
  const Method* inner = find_option<Method>(options, "method");
  if (inner == nullptr) inner = find_option<Method>(options, "preconditioner");
  return inner != nullptr && ends_in_factors(*inner);
}

template <class V>
class RefinementSolver : public PolynomialSolver<V> {
 public:
  RefinementSolver(const System<V>& system, std::unique_ptr<Prepared<V>> preconditioner,
                   const Refinement& options, const std::string& path)
      : PolynomialSolver<V>(system, std::move(preconditioner), options.stop, options.callback,
                            false, path),
        relaxation_(static_cast<Real<V>>(options.relaxation)) {
    this->set_interval({1 / options.relaxation, 0});
  }

 protected:
  void precondition(const Dense<const V>& b, const Dense<V>& x) {
    if (Prepared<V>* method = this->engine().preconditioner()) return method->apply(b, x);
    copy(on_executor(b, this->executor()), on_executor(x, this->executor()));
  }

 private:
  using N = Plain<V>;

  Needs needs() override { return {2, scalars_for<polynomial::Trend, N>}; }

  void cycle() override {
    QueuedEngine<V>& e = this->engine();
    const Workspace<N>& w = e.workspace();
    // With factors, a step that does not help is rounding or a singular matrix, and no swing.
    if (!is_direct_) is_direct_ = ends_in_factors(this->method());
    auto* const trends = reinterpret_cast<polynomial::Trend*>(w.scalars);
    if (!*is_direct_) e.scalar_sweep(1, polynomial::Persist<N>{{}, trends});
    precondition(e.dense(w[1]), e.dense(w[0]));
    if (relaxation_ != 1) scale(V{relaxation_}, e.dense(w[0]));
    e.sweep(krylov::Refine<N>{{}, w[0]});
  }

  Real<V> relaxation_;
  /// Known from the first cycle on, since the options come after the constructor.
  std::optional<bool> is_direct_;
};

/// The solver of a method that has no iteration of its own. In all else it is that method.
template <class V>
class Refined final : public RefinementSolver<V> {
 public:
  using RefinementSolver<V>::RefinementSolver;

  void apply(const Dense<const V>& b, const Dense<V>& x) override { this->precondition(b, x); }
  bool is_linear() const override { return held() == nullptr || held()->is_linear(); }
  bool capturable() const override { return held() == nullptr || held()->capturable(); }

  const V* row_factors() const override {
    return held() == nullptr ? nullptr : held()->row_factors();
  }

  std::shared_ptr<Operator<V>> adjoint() override {
    if (held() != nullptr) return held()->adjoint();
    return Access::impl(LinOp<V>(Identity<V>(this->executor(), this->rows())));
  }

  Description describe() const override {
    return held() == nullptr ? Description{} : held()->describe();
  }

 private:
  Prepared<V>* held() const { return this->engine().preconditioner(); }
};

}  // namespace

template <class V>
std::unique_ptr<Prepared<V>> prepare(const Refinement& options, const System<V>& system,
                                     const std::string& path) {
  if (!std::isnormal(static_cast<Real<V>>(options.relaxation))) {
    throw ArgumentError(message(path, ": relaxation must be finite and not zero"));
  }
  return std::make_unique<RefinementSolver<V>>(
      system, prepare<V>(options.preconditioner, system.inner(), path + ".preconditioner"), options,
      path);
}

template <class V>
std::unique_ptr<Iterative<V>> refinement(std::unique_ptr<Prepared<V>> method,
                                         const System<V>& system, const Stop& stop,
                                         const std::string& path) {
  const Method options = method == nullptr ? Method() : method->method();
  auto solver = std::make_unique<Refined<V>>(system, std::move(method), Refinement{stop}, path);
  solver->set_method(options);
  return solver;
}

ROWAN_INSTANTIATE_METHOD(Refinement)

#define ROWAN_INSTANTIATE(V)                            \
  template std::unique_ptr<Iterative<V>> refinement<V>( \
      std::unique_ptr<Prepared<V>>, const System<V>&, const Stop&, const std::string&);
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan::detail
