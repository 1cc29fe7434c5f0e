// A method on a singular matrix whose null space is known.
//
// The method iterates on A itself, with a b that is within reach. What it factors or inverts is P
// with one diagonal entry raised for each null vector. That matrix is regular, and for such a b its
// solution is one of A's: the one that is zero in those rows.
#include "core/kernels/null_space.hpp"

#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "core/base/message.hpp"
#include "core/config/options.hpp"
#include "core/kernels/driver_tuning.hpp"
#include "core/kernels/survey.hpp"
#include "core/reorder/hoist.hpp"
#include "core/solver/entries.hpp"
#include "core/solver/loan.hpp"
#include "core/solver/null_basis.hpp"
#include "core/solver/watch.hpp"
#include "core/solver/with_solve.hpp"
#include "rowan/algebra.hpp"
#include "rowan/error.hpp"

namespace rowan::detail {
namespace null_space {
namespace {

/// The method with `stop` where `stop_within` finds one.
Method with_stop_within(const Method& method, const Stop& stop) {
  if (Access::impl(method) == nullptr) return method;
  MethodNode::Options options = Access::impl(method)->options;
  if (Stop* own = find_option<Stop>(options, "stop")) {
    *own = stop;
  } else if (auto* inner = find_option<Method>(options, "method")) {
    *inner = with_stop_within(*inner, stop);
  }
  return method_of(std::move(options));
}

/// One column's outcome, from the method's own and from the true residuals for b and for b's part
/// within reach, if that is known.
Monitor outcome(const ColumnResult& method, const ColumnResult& whole,
                const std::optional<ColumnResult>& reachable, const Limits& limits) {
  Monitor column;
  column.phase = Phase::done;
  column.iterations = method.iterations();
  column.rhs_norm = 1;
  column.residual = whole.relative_residual();
  column.rhs_unit = column.residual > 0 ? whole.residual() / column.residual : 1;
  const double tolerance = std::fmax(limits.rtol * column.rhs_unit, limits.atol);
  if (whole.converged() || whole.status() == Status::not_finite) {
    column.status = whole.status();
  } else if (reachable && reachable->residual() <= tolerance &&
             whole.residual() > std::hypot(tolerance, reachable->residual())) {
    column.status = Status::least_squares;
  } else {
    column.status = method.converged() ? Status::stagnated : method.status();
  }
  return column;
}

/// An orthonormal basis, on the executor.
template <class V>
class Space {
 public:
  Space(Executor exec, const NullBasis& basis) : exec_(std::move(exec)), anchors_(basis.anchors) {
    for (const std::vector<std::complex<double>>& vector : basis.vectors) {
      std::vector<V> values;
      values.reserve(vector.size());
      for (const std::complex<double>& entry : vector) {
        if constexpr (is_complex<V>) {
          values.push_back(from_plain<V>(plain(entry)));
        } else {
          values.push_back(from_plain<V>(entry.real()));
        }
      }
      vectors_.push_back(Dense<V>::from_host(exec_, std::ssize(values), 1, values));
    }
  }

  Size dimension() const { return std::ssize(vectors_); }

  /// y = x without its part in the space. y may be x.
  void project(const Dense<const V>& x, const Dense<V>& y) const {
    if (vectors_.empty()) return copy(on_executor(x, exec_), on_executor(y, exec_));
    const Size rows = y.rows(), cols = y.cols();
    const Context::Scratch memory(context_of(exec_),
                                  static_cast<std::size_t>(cols) * sizeof(Wide<N>));
    auto* const parts = memory.as<Wide<N>>();
    View<const N> from = input(x);
    for (const Dense<V>& q : vectors_) {
      launch(exec_, Sweep<Measure<N>>{rows, cols, parts, {{}, plain(q.data()), from}});
      map(exec_, rows, cols, Remove<N>{plain(q.data()), parts, from, output(y)});
      from = input<V>(y);
    }
  }

  /// Likewise for another y, whose part in the space is then small beside y, and not just beside x.
  void project_fully(const Dense<const V>& x, const Dense<V>& y) const {
    project(x, y);
    project(y, y);
    const Context::Scratch memory(context_of(exec_),
                                  static_cast<std::size_t>(y.cols()) * sizeof(Share));
    auto* const shares = memory.as<Share>();
    launch(exec_, Sweep<Compare<N>>{y.rows(), y.cols(), shares, {{}, input(x), input<V>(y)}});
    launch(exec_, Sweep<Flush<N>>{y.rows(), y.cols(), shares, {output(y)}});
  }

  /// Which of A and Aᴴ take the space to zero, judged beside A's effect on random vectors.
  struct Fit {
    bool finite = true, right = true, left = true;
  };

  Fit fit(const LinOp<V>& a) const {
    Fit found;
    if (vectors_.empty()) return found;
    const Size n = a.rows();
    const Loan<V> random(exec_, n, 1), image(exec_, n, 1);
    double tolerance = 0;
    for (const std::uint64_t seed : {1U, 2U}) {
      map(exec_, n, 1, survey::Probe<N>{nullptr, seed, random.packed().data});
      const double length = norm(*random);
      a.apply(*random, *image);
      const double size = norm(*image) / length;
      found.finite = found.finite && std::isfinite(size);
      tolerance = std::fmax(tolerance, std::cbrt(epsilon<N> * epsilon<N>) * size);
      for (const Dense<V>& q : vectors_) {
        const Wide<N> part = reduce(exec_, n, 1, Measure<N>{{}, plain(q.data()), input<V>(*image)});
        found.left = found.left && magnitude(part) <= tolerance;
      }
    }
    for (const Dense<V>& q : vectors_) {
      a.apply(q, *image);
      found.right = found.right && norm(*image) <= tolerance;
    }
    return found;
  }

  /// P with its diagonal doubled at the anchors; or as it is, if it shows no entries.
  LinOp<V> anchored(const LinOp<V>& p) const {
    std::optional<Csr<V>> entries;
    try {
      if (!anchors_.empty()) entries = find_entries(p, exec_);
    } catch (const OverflowError&) {
      // Too large to factor; the methods that need only products remain.
      entries.reset();
    }
    if (!entries) return p;
    const Dense<V> own = diagonal(*entries);
    std::vector<Triplet<V>> raises;
    raises.reserve(anchors_.size());
    for (const Size row : anchors_) {
      V raise = read_element(Access::storage<Dense<const V>>(own), row);
      if (raise == V{}) raise = norm(*entries, Norm::max);
      raises.push_back({row, row, raise == V{} ? V{1} : raise});
    }
    return add(V{1}, *entries, V{1}, Csr<V>::from_triplets(exec_, p.rows(), p.cols(), raises));
  }

 private:
  using N = Plain<V>;

  Executor exec_;
  std::vector<Size> anchors_;
  std::vector<Dense<V>> vectors_;
};

/// M between two projections, either of which may be left out.
template <class V>
class Projected final : public Operator<V> {
 public:
  Projected(std::shared_ptr<Operator<V>> m, Space<V> space, bool before, bool after)
      : Operator<V>(m->executor(), m->rows(), m->cols()),
        m_(std::move(m)),
        space_(std::move(space)),
        before_(before),
        after_(after) {}

  void apply(const Dense<const V>& x, const Dense<V>& y) override {
    const Loan<V> reachable(this->executor(), before_ ? x.rows() : 0, x.cols());
    if (before_ && m_->is_linear()) {
      space_.project(x, *reachable);
    } else if (before_) {
      space_.project_fully(x, *reachable);
    }
    m_->apply(before_ ? Dense<const V>(*reachable) : x, y);
    if (after_) space_.project(y, y);
  }

  bool capturable() const override { return m_->capturable(); }

  std::shared_ptr<Operator<V>> adjoint() override {
    std::shared_ptr<Operator<V>> m = m_->adjoint();
    if (m == nullptr) return nullptr;
    return std::make_shared<Projected>(std::move(m), space_, after_, before_);
  }

  void set_projects_input(bool before) { before_ = before; }

 private:
  std::shared_ptr<Operator<V>> m_;
  Space<V> space_;
  bool before_, after_;
};

template <class V>
class NullSpaceSolver final : public Iterative<V> {
 public:
  NullSpaceSolver(const NullSpace& options, const System<V>& system, const std::string& path)
      : Iterative<V>(system),
        path_(path),
        watch_(stop_within(options.method), {}, system.exec, system.a.rows(), is_single<V>, path),
        limits_(watch_.start(false)),
        space_(system.exec, null_basis(options.basis, system.a.rows(), !is_complex<V>, path)),
        two_sided_(check(system.a)),
        method_(set_up(options.method, system)),
        op_(method_, space_, two_sided_, true),
        judge_(refinement<V>(nullptr, system, {limits_.rtol, limits_.atol, 0}, path)) {}

  SolveResult solve(const Dense<const V>& b, const Dense<V>& x) override {
    if (b.rows() == 0 || b.cols() == 0) return judge_->solve(b, x);
    const Loan<V> reachable(this->executor(), two_sided_ ? b.rows() : 0, b.cols());
    if (two_sided_) space_.project_fully(b, *reachable);
    space_.project(x, x);
    const SolveResult own = method_->solve(two_sided_ ? Dense<const V>(*reachable) : b, x);
    space_.project(x, x);

    const SolveResult whole = judge_->solve(b, x);
    std::optional<SolveResult> part;
    if (two_sided_ && !whole.converged()) part = judge_->solve(*reachable, x);
    std::vector<Monitor> columns;
    columns.reserve(static_cast<std::size_t>(b.cols()));
    for (Size j = 0; j < b.cols(); ++j) {
      columns.push_back(outcome(own.column(j), whole.column(j),
                                part ? std::optional(part->column(j)) : std::nullopt, limits_));
    }
    return watch_.result(columns, b.cols());
  }

  void apply(const Dense<const V>& b, const Dense<V>& x) override { op_.apply(b, x); }

  void update(const System<V>& system, const UpdateOptions& options) override {
    const bool two_sided = check(system.a);
    method_->update(options.keep_preconditioner ? system : regular(system), options);
    judge_->update(system, options);
    two_sided_ = two_sided;
    op_.set_projects_input(two_sided);
  }

  bool is_linear() const override { return method_->is_linear(); }
  bool capturable() const override { return op_.capturable(); }
  std::shared_ptr<Operator<V>> adjoint() override { return op_.adjoint(); }

  Description describe() const override {
    return {{message("a null space of dimension ", space_.dimension(),
                     two_sided_ ? ", which the adjoint shares" : ", but not the adjoint's")},
            {{"method", method_.get()}}};
  }

 private:
  /// Whether the adjoint has the same null space. Only then is b's part in it out of reach.
  bool check(const LinOp<V>& a) const {
    const typename Space<V>::Fit fit = space_.fit(a);
    if (!fit.finite) {
      throw NumericalError(
          message(path_, ": the matrix gives an infinity or a NaN; check its entries"), -1);
    }
    if (!fit.right) {
      throw ArgumentError(message(path_, ": the matrix does not take the basis to zero; give ",
                                  "its null vectors, or use the method without NullSpace"));
    }
    return fit.left;
  }

  /// A P of the caller's own may be regular already.
  System<V> regular(System<V> system) const {
    if (&operator_of(system.p) == &operator_of(system.a) || space_.fit(system.p).right) {
      system.p = space_.anchored(system.p);
    }
    return system;
  }

  std::unique_ptr<Iterative<V>> set_up(const Method& method, const System<V>& system) const {
    Stop stop = stop_within(method);
    stop.rtol = driver_tuning::null_space_share * limits_.rtol;
    if (stop.atol) stop.atol = driver_tuning::null_space_share * limits_.atol;
    const System<V> inner = regular(system);
    std::unique_ptr<Prepared<V>> prepared = prepare<V>(
        system.is_inner ? method : with_stop_within(method, stop), inner, path_ + ".method");
    if (dynamic_cast<Iterative<V>*>(prepared.get()) != nullptr) {
      return with_solve(std::move(prepared), inner);
    }
    return refinement(std::move(prepared), inner, stop, path_);
  }

  std::string path_;
  Watch watch_;
  Limits limits_;
  Space<V> space_;
  bool two_sided_;
  std::shared_ptr<Iterative<V>> method_;
  Projected<V> op_;
  /// A solver of no iterations, which takes the true residual as every solver does.
  std::unique_ptr<Iterative<V>> judge_;
};

}  // namespace
}  // namespace null_space

template <class V>
std::unique_ptr<Prepared<V>> prepare(const NullSpace& options, const System<V>& system,
                                     const std::string& path) {
  return std::make_unique<null_space::NullSpaceSolver<V>>(options, system, path);
}

ROWAN_INSTANTIATE_METHOD(NullSpace)

}  // namespace rowan::detail
