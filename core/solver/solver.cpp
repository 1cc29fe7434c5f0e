// The Solver handle: it checks what the caller passes, and hands it to the method at the root.
#include "rowan/solver.hpp"

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "core/base/instantiate.hpp"
#include "core/base/message.hpp"
#include "core/base/operands.hpp"
#include "core/profile/range.hpp"
#include "core/solver/method.hpp"
#include "core/solver/node.hpp"
#include "core/solver/with_solve.hpp"
#include "rowan/error.hpp"

namespace rowan {
namespace detail {
namespace {

/// P stands for A in a preconditioner, which acts on x.
template <class V>
void check_p(std::string_view operation, const LinOp<V>& p, const LinOp<V>& a) {
  if (a.rows() != a.cols() && (p.rows() != a.cols() || p.cols() != a.cols())) {
    throw DimensionError(message(operation, ": P is ", shape_of(p), ", but must be ",
                                 Shape{a.cols(), a.cols()}, " for a ", shape_of(a), " matrix"));
  }
  if (a.rows() == a.cols()) check_matches(operation, "P", p, a);
  const Borrowed same_memory(operation, a.executor(), "P", p.executor());
}

template <class V>
class Root final : public Operator<V>, public std::enable_shared_from_this<Root<V>> {
 public:
  Root(std::unique_ptr<Iterative<V>> method, std::optional<LinOp<V>> p, std::string name)
      : Operator<V>(method->executor(), method->rows(), method->cols()),
        method_(std::move(method)),
        p_(std::move(p)),
        name_(std::move(name)) {}

  void apply(const Dense<const V>& x, const Dense<V>& y) override {
    const Busy busy(busy_, "apply");
    const TraceRange range(this->executor(), name_, "apply");
    method_->apply(x, y);
  }

  const Described& described() const { return *method_; }

  bool is_linear() const override { return method_->is_linear(); }

  std::shared_ptr<Operator<V>> adjoint() override {
    const Busy busy(busy_, "adjoint");
    if (current_adjoint() == nullptr) return nullptr;
    return std::make_shared<Adjoint>(this->shared_from_this());
  }

  SolveResult solve(const Dense<const V>& b, const Dense<V>& x) {
    if (b.rows() != this->cols() || x.rows() != this->rows() || b.cols() != x.cols()) {
      throw DimensionError(message("solve: the matrix is ", this->cols(), " x ", this->rows(),
                                   ", but b is ", shape_of(b), " and x is ", shape_of(x)));
    }
    const Borrowed input("solve", this->executor(), "b", b.executor());
    const Borrowed output("solve", this->executor(), "x", x.executor());
    check_disjoint("solve", "b and x", footprint(b), footprint(x));
    const Busy busy(busy_, "solve");
    const TraceRange range(this->executor(), name_, "solve");
    return method_->solve(b, x);
  }

  void update(const LinOp<V>& a, const std::optional<LinOp<V>>& p, const UpdateOptions& options) {
    if (a.rows() != this->cols() || a.cols() != this->rows()) {
      throw DimensionError(message("update: A is ", shape_of(a), ", but the system is ",
                                   Shape{this->cols(), this->rows()}));
    }
    if (const Borrowed same_memory("update", this->executor(), "A", a.executor()); p) {
      check_p("update", *p, a);
    }
    const Busy busy(busy_, "update");
    const TraceRange range(this->executor(), name_, "update");
    adjoint_ = nullptr;
    method_->update({a, p ? *p : p_.value_or(a), this->executor()}, options);
    if (p) p_ = p;
  }

 private:
  /// Copies of a handle share one workspace. Two users at once get an error, not a wrong answer.
  class Busy {
   public:
    Busy(std::atomic<bool>& flag, std::string_view operation) : flag_(flag) {
      if (flag_.exchange(true)) {
        throw ArgumentError(message(operation, ": the solver is already running; set up one ",
                                    "solver for each thread"));
      }
    }
    ~Busy() { flag_ = false; }
    Busy(const Busy&) = delete;
    Busy& operator=(const Busy&) = delete;

   private:
    std::atomic<bool>& flag_;
  };

  /// It keeps the solver alive, and follows its updates.
  class Adjoint final : public Operator<V> {
   public:
    explicit Adjoint(std::shared_ptr<Root> root)
        : Operator<V>(root->executor(), root->cols(), root->rows()), root_(std::move(root)) {}

    void apply(const Dense<const V>& x, const Dense<V>& y) override {
      const Busy busy(root_->busy_, "apply");
      Operator<V>* op = root_->current_adjoint();
      if (op == nullptr) throw UnsupportedError("apply: the updated solver offers no adjoint");
      op->apply(x, y);
    }

    bool is_linear() const override { return root_->is_linear(); }
    std::shared_ptr<Operator<V>> adjoint() override { return root_; }

   private:
    std::shared_ptr<Root> root_;
  };

  Operator<V>* current_adjoint() {
    if (adjoint_ == nullptr) adjoint_ = method_->adjoint();
    return adjoint_.get();
  }

  std::unique_ptr<Iterative<V>> method_;
  /// The method's, from its first use until the next update.
  std::shared_ptr<Operator<V>> adjoint_;
  std::optional<LinOp<V>> p_;
  std::string name_;
  std::atomic<bool> busy_ = false;
};

template <class V>
Root<V>& root_of(const LinOp<V>& solver) {
  // A Solver's operator is a Root, unless another was assigned through a reference to its base.
  auto* root = dynamic_cast<Root<V>*>(&operator_of(solver));
  if (root == nullptr) throw ArgumentError("Solver: it was overwritten with a plain LinOp");
  return *root;
}

}  // namespace

template <class V>
Solver<V> setup(const Method& method, const LinOp<V>& a, const std::optional<LinOp<V>>& p) {
  if (p) check_p("setup", *p, a);
  const System<V> system{a, p.value_or(a), a.executor()};
  std::unique_ptr<Iterative<V>> iterative = with_solve(prepare<V>(method, system, ""), system);
  return Access::make<Solver<V>>(
      std::make_shared<Root<V>>(std::move(iterative), p, name_of(method)));
}

}  // namespace detail

template <class V>
SolveResult Solver<V>::solve(const Dense<const V>& b, const Dense<V>& x) const {
  return detail::root_of(*this).solve(b, x);
}

template <class V>
void Solver<V>::update(const LinOp<V>& a, const UpdateOptions& options) {
  detail::root_of(*this).update(a, std::nullopt, options);
}

template <class V>
void Solver<V>::update(const LinOp<V>& a, const LinOp<V>& p) {
  detail::root_of(*this).update(a, p, {});
}

template <class V>
std::string Solver<V>::description() const {
  return detail::description_of(detail::root_of(*this).described());
}

template <class V>
Method Solver<V>::method() const {
  return detail::root_of(*this).described().method();
}

#define ROWAN_INSTANTIATE(V)                                          \
  template class Solver<V>;                                           \
  template Solver<V> detail::setup<V>(const Method&, const LinOp<V>&, \
                                      const std::optional<LinOp<V>>&);
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan
