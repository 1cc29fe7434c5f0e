#include "core/solver/polynomial.hpp"

#include <utility>

#include "core/solver/loan.hpp"

namespace rowan::detail {
namespace polynomial {
namespace {

std::optional<Size> fixed_count(const Stop& stop, const Callback& callback) {
  const bool has_tolerance =
      stop.rtol.value_or(stop.atol ? 0 : 1) != 0 || stop.atol.value_or(0) != 0;
  return has_tolerance || stop.max_seconds || callback ? std::nullopt : stop.max_iterations;
}

/// The preconditioner: row factors, or else an operator, or neither.
template <class V>
struct Inverse {
  Scaling<Plain<V>> scaling;
  Operator<V>* op;
};

/// x after `count` iterations from 0. With Jacobi, each moves 7 vectors besides its product.
template <class V>
void evaluate(const Executor& exec, const LinOp<V>& a, Inverse<V> m, Interval interval, Size count,
              const Dense<const V>& b, const Dense<V>& x) {
  const Dense<V> own_x = on_executor(x, exec);
  if (count == 0) return fill(V{}, own_x);
  const Size rows = x.rows(), cols = x.cols();
  const Loan<V> p(exec, rows, cols), q(exec, rows, cols), z(exec, m.op == nullptr ? 0 : rows, cols);
  Weights weights = Weights::first(interval);
  for (Size k = 0; k < count; ++k) {
    Term<Plain<V>> term{input(b), nullptr, m.scaling, weights, k == 0, p.packed(), output(x)};
    if (k > 0) a.apply(own_x, *q);
    if (m.op != nullptr) {
      if (k > 0) axpby(V{1}, on_executor(b, exec), V{-1}, *q);
      m.op->apply(k > 0 ? Dense<const V>(*q) : b, *z);
      term.b = input<V>(*z);
    } else if (k > 0) {
      term.q = q.packed().data;
    }
    map(exec, rows, cols, term);
    weights = weights.next(interval, k == 0);
  }
}

/// The coefficients are real, so the adjoint is the same polynomial in Mᴴ Aᴴ.
template <class V>
class AdjointPolynomial final : public Operator<V> {
 public:
  AdjointPolynomial(const Executor& exec, const LinOp<V>& a, std::shared_ptr<Operator<V>> m,
                    Interval interval, Size count)
      : Operator<V>(exec, a.rows(), a.cols()),
        a_(a),
        m_(std::move(m)),
        interval_(interval),
        count_(count) {}

  void apply(const Dense<const V>& b, const Dense<V>& x) override {
    evaluate<V>(this->executor(), a_, {{}, m_.get()}, interval_, count_, b, x);
  }

 private:
  LinOp<V> a_;
  std::shared_ptr<Operator<V>> m_;
  Interval interval_;
  Size count_;
};

}  // namespace
}  // namespace polynomial

template <class V>
PolynomialSolver<V>::PolynomialSolver(const System<V>& system,
                                      std::unique_ptr<Prepared<V>> preconditioner, const Stop& stop,
                                      const Callback& callback, bool optimize,
                                      const std::string& path)
    : KrylovSolver<V>(system, std::move(preconditioner),
                      Watch(stop, callback, system.exec, system.a.rows(), is_single<V>, path),
                      optimize && !(system.is_inner && polynomial::fixed_count(stop, callback))),
      a_(system.a),
      count_(polynomial::fixed_count(stop, callback)) {}

template <class V>
void PolynomialSolver<V>::apply(const Dense<const V>& b, const Dense<V>& x) {
  if (!count_) return KrylovSolver<V>::apply(b, x);
  const Workspace<Plain<V>>& w = this->engine().workspace();
  Operator<V>* const m = w.preconditioned ? this->engine().preconditioner() : nullptr;
  polynomial::evaluate<V>(this->executor(), a_, {w.scaling, m}, interval_, *count_, b, x);
}

template <class V>
void PolynomialSolver<V>::update(const System<V>& system, const UpdateOptions& options) {
  KrylovSolver<V>::update(system, options);
  a_ = system.a;
}

template <class V>
bool PolynomialSolver<V>::is_linear() const {
  return count_ && !this->engine().workspace().varies;
}

template <class V>
bool PolynomialSolver<V>::capturable() const {
  const QueuedEngine<V>& e = this->engine();
  return count_ && can_record(a_, this->executor()) &&
         (!e.workspace().preconditioned || e.preconditioner()->capturable());
}

template <class V>
std::shared_ptr<Operator<V>> PolynomialSolver<V>::adjoint() {
  if (!count_) return nullptr;
  Prepared<V>* const m = this->engine().preconditioner();
  std::shared_ptr<Operator<V>> m_adjoint = m == nullptr ? nullptr : m->adjoint();
  if (m != nullptr && m_adjoint == nullptr) return nullptr;
  const std::optional<LinOp<V>> a_adjoint = a_.adjoint();
  if (!a_adjoint) return nullptr;
  return std::make_shared<polynomial::AdjointPolynomial<V>>(
      this->executor(), *a_adjoint, std::move(m_adjoint), interval_, *count_);
}

#define ROWAN_INSTANTIATE(V) template class PolynomialSolver<V>;
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan::detail
