// LSMR. It has cycles like a KrylovSolver, but vectors of two lengths, and a second way to end.
#include "core/kernels/lsmr.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "core/base/message.hpp"
#include "core/base/operands.hpp"
#include "core/kernels/survey.hpp"
#include "core/solver/adjoints.hpp"
#include "core/solver/loan.hpp"
#include "core/solver/queued_engine.hpp"
#include "rowan/diagonal.hpp"
#include "rowan/error.hpp"

namespace rowan::detail {
namespace lsmr {
namespace {

Goals goals_for(const Stop& stop, bool single_precision) {
  const double usual = single_precision ? 1e-5 : 1e-8;
  const double rtol = stop.rtol.value_or(0);
  const bool has_none = rtol == 0 && stop.atol.value_or(0) == 0 && (stop.rtol || stop.atol);
  const double loose = rtol > 0 || has_none ? rtol : usual;
  return {std::fmin(loose, usual), loose};
}

template <class Test>
bool any_column(std::span<const Monitor> columns, const Test& test) {
  return std::any_of(columns.begin(), columns.end(), test);
}

/// From the entries if there are any, and else from a product with random vectors.
template <class V>
void find_column_norms(const Adjoints<V>& adjoints, double damping, const Array<V>& norms) {
  using N = Plain<V>;
  const Executor& exec = norms.executor();
  if (const std::optional<Csr<V>>& entries = adjoints.entries()) {
    const Borrowed borrowed("lsmr", exec, "the matrix", entries->executor());
    return map(exec, norms.size(), 1,
               ColumnNorms<N>{entries->row_offsets().data(), plain(entries->values().data()),
                              damping, plain(norms.data())});
  }
  constexpr Size probes = driver_tuning::norm_probes;
  const Size rows = adjoints.matrix().cols();
  const Loan<V> random(exec, rows, probes), images(exec, norms.size(), probes);
  map(exec, rows * probes, 1, survey::Probe<N>{nullptr, 1, random.packed().data});
  adjoints.matrix().apply(*random, *images);
  map(exec, norms.size(), 1,
      ColumnNorms<N>{nullptr, images.packed().data, damping, plain(norms.data())});
}

/// A rectangular matrix cannot be its own P. The diagonal of its columns' norms stands in.
template <class V>
System<V> with_square_p(System<V> system, const Adjoints<V>& adjoints, double damping) {
  if (system.p.rows() == system.p.cols()) return system;
  const auto norms = Array<V>::uninitialized(system.exec, system.a.cols());
  find_column_norms(adjoints, damping, norms);
  system.p = Diagonal<V>::wrap(system.exec, {norms.data(), norms.size()},
                               {.owner = Access::owner<Array<const V>>(norms)});
  return system;
}

template <class V>
class LsmrSolver final : public Iterative<V> {
 public:
  LsmrSolver(const Lsmr& options, const System<V>& system, Watch watch, Adjoints<V> adjoints,
             const std::string& path)
      : Iterative<V>(system),
        a_(system.a),
        damping_(static_cast<Real<V>>(options.damping)),
        goals_(goals_for(options.stop, is_single<V>)),
        adjoints_(std::move(adjoints)),
        engine_(
            system,
            prepare<V>(options.preconditioner, with_square_p(system, adjoints_, damping_).inner(),
                       path + ".preconditioner"),
            std::move(watch), false),
        norms_(Array<V>::uninitialized(system.exec, system.a.cols())) {
    adjoints_.add_preconditioner(engine_.preconditioner());
    find_column_norms(adjoints_, damping_, norms_);
  }

  SolveResult solve(const Dense<const V>& b, const Dense<V>& x) override {
    const Limits limits = engine_.start(false, b.cols());
    if (b.rows() == 0 || b.cols() == 0) {
      fill(V{}, on_executor(x, this->executor()));
      Monitor zero;
      zero.start({}, limits, epsilon<N>);
      return engine_.watch().result({&zero, 1}, b.cols());
    }
    adjoints_.refresh(true);
    find_column_norms(adjoints_, damping_, norms_);
    reserve(b.cols());
    std::span<const Monitor> columns;
    const auto work = [&] { columns = solve_cycles(b, x, limits); };
    engine_.run(Work(&work));
    return engine_.watch().result(columns, b.cols());
  }

  void apply(const Dense<const V>& b, const Dense<V>& x) override {
    if (b.rows() == 0) return fill(V{}, on_executor(x, this->executor()));
    const Limits limits = engine_.start(true, b.cols());
    adjoints_.refresh(false);
    reserve(b.cols());
    const auto work = [&] {
      start(b, x, limits, true);
      correct(x);
      const N not_a_number = cast<N>(std::numeric_limits<double>::quiet_NaN());
      over_x(krylov::Poison<N>{{}, output(x), not_a_number});
    };
    engine_.run(Work(&work));
  }

  void update(const System<V>& system, const UpdateOptions& options) override {
    Adjoints<V> next = adjoints_.for_update(system.a, options);
    engine_.update(is_preconditioned() ? with_square_p(system, next, damping_) : system, options);
    a_ = system.a;
    adjoints_ = std::move(next);
    adjoints_.finish_update();
    find_column_norms(adjoints_, damping_, norms_);
  }

  bool is_linear() const override { return false; }
  Description describe() const override {
    return {{}, {{"preconditioner", engine_.preconditioner()}}};
  }

 private:
  using N = Plain<V>;

  /// u and q are as long as the damped matrix, and the others as long as x. Without a
  /// preconditioner, z is v.
  enum Slot { u, q, v, t, h, h_bar, d, best, z, slots };

  struct Iteration : ShortRecurrence {
    LsmrSolver* solver;

    /// Iterations that cannot be recorded never count as alike.
    Size period() const { return solver->adjoints_.capturable() ? 1 : INT64_MAX; }
    void begin(QueuedEngine<V>& /*e*/) const { solver->extend_v(Gain::first_v); }
    void step(QueuedEngine<V>& /*e*/, Size /*j*/) const { solver->step(); }
    static void end(QueuedEngine<V>& /*e*/) {}
  };

  // Besides the two products, an iteration moves 5 vectors as long as b, and 12 as long as x.
  void step() {
    multiply(z);
    over_u(Extend<N>{{}, Gain::u, packed(q), packed(u), goals_, columns()});
    multiply_adjoint(Stage::iterate);
    extend_v(Gain::v);
  }

  /// The second half of an iteration, from t = Aᴴ u.
  void extend_v(Gain gain) {
    if (is_preconditioned()) adjoints_.precondition(dense(t), dense(z));
    over_x(Extend<N>{{}, gain, packed(is_preconditioned() ? z : t), packed(v), goals_, columns()});
    over_x(Normalise<N>{{{}, Stage::iterate}, packed(v), false});
    if (is_preconditioned()) engine_.preconditioner()->apply(dense(v), dense(z));
    over_x(Advance<N>{
        {}, gain == Gain::first_v, packed(z), packed(h), packed(h_bar), packed(d), columns()});
  }

  /// q = A x, with the damping.
  void multiply(Slot x) {
    a_.apply(dense(x), head(q));
    if (damping_ != 0) axpby(V{damping_}, dense(x), V{}, tail(q));
  }

  /// Normalises u, and then t = Aᴴ u, with the damping.
  void multiply_adjoint(Stage stage) {
    over_u(Normalise<N>{{{}, stage}, packed(u), true});
    adjoints_.matrix().apply(head(u), dense(t));
    if (damping_ != 0) axpby(V{damping_}, tail(u), V{1}, dense(t));
  }

  std::span<const Monitor> solve_cycles(const Dense<const V>& b, const Dense<V>& x,
                                        const Limits& limits) {
    start(b, x, limits, false);
    std::span<const Monitor> states = engine_.look();
    const auto goes_on = [&] {
      return !engine_.watch().interrupted() &&
             any_column(states, [](const Monitor& s) { return !s.done(); });
    };
    do {
      while (goes_on()) {
        over_x(krylov::Keep<N>{{}, output(x), packed(best)});
        correct(x);
        evaluate(b, Stage::judge);
        states = engine_.look();
      }
      if (!any_column(states, krylov::Confirm<N>::active)) break;
      over_x(krylov::Load<N>{{}, output(x), packed(d), krylov::Confirm<N>::factor, false});
      evaluate(b, Stage::confirm);
      states = engine_.look();
    } while (goes_on());
    over_x(krylov::Restore<N>{{}, output(x), packed(best)});
    if (damping_ != 0) {
      over_x(krylov::Load<N>{{}, output(x), packed(d), 1, false});
      evaluate(b, Stage::report);
    }
    if (!engine_.confirm_exactly(b, x, packed(u), true)) engine_.doubt(x, dense(d), head(q));
    return engine_.look();
  }

  void start(const Dense<const V>& b, const Dense<V>& x, const Limits& limits, bool from_zero) {
    engine_.sweep(krylov::Start<N>{{}, input(b), limits});
    over_x(krylov::Load<N>{{}, output(x), packed(d), 1, from_zero});
    evaluate(b, Stage::judge);
  }

  void correct(const Dense<V>& x) {
    engine_.cycle(Iteration{{}, this});
    over_x(krylov::Commit<N>{{}, output(x), packed(d)});
  }

  /// Takes both true residuals of the scaled x that d holds, which leaves u and t ready for a
  /// cycle.
  void evaluate(const Dense<const V>& b, Stage stage) {
    multiply(d);
    const double factor = stage == Stage::confirm ? krylov::Confirm<N>::factor : 1;
    const Residual<N> step{{{}, stage}, input(b),  b.rows(), factor,
                           packed(q),   packed(u), columns()};
    if (stage == Stage::report) return engine_.sweep(step);
    over_u(step);
    multiply_adjoint(stage);
    over_x(Decide<N>{{{}, stage}, packed(t), packed(d), plain(norms_.data()), goals_, columns()});
  }

  template <class Step>
  void over_x(const Step& step) {
    engine_.scalar_sweep(a_.cols(), step);
  }

  template <class Step>
  void over_u(const Step& step) {
    engine_.scalar_sweep(length_of(u), step);
  }

  void reserve(Size cols) {
    engine_.reserve({0, scalars_for<Column, N>});
    cols_ = cols;
    if (cols <= reserved_cols_) return;
    reserved_cols_ = 0;
    vectors_.clear();
    for (int slot = 0; slot < (is_preconditioned() ? slots : z); ++slot) {
      vectors_.push_back(Dense<V>::zeros(this->executor(), length_of(Slot(slot)), cols));
    }
    reserved_cols_ = cols;
  }

  bool is_preconditioned() const { return engine_.preconditioner() != nullptr; }
  Column* columns() const { return reinterpret_cast<Column*>(engine_.workspace().scalars); }

  Size length_of(Slot slot) const {
    return slot > q ? a_.cols() : a_.rows() + (damping_ != 0 ? a_.cols() : 0);
  }

  const Dense<V>& room(Slot slot) const {
    return vectors_[slot == z && !is_preconditioned() ? v : slot];
  }

  Dense<V> rows_of(Slot slot, Size first, Size count) const {
    return packed_dense(this->executor(), room(slot).data() + first * cols_, count, cols_,
                        Access::owner(Access::storage<Dense<const V>>(room(slot))));
  }

  Packed<N> packed(Slot slot) const { return {plain(room(slot).data())}; }
  Dense<V> dense(Slot slot) const { return rows_of(slot, 0, a_.cols()); }
  Dense<V> head(Slot slot) const { return rows_of(slot, 0, a_.rows()); }
  Dense<V> tail(Slot slot) const { return rows_of(slot, a_.rows(), a_.cols()); }

  LinOp<V> a_;
  Real<V> damping_;
  Goals goals_;
  Adjoints<V> adjoints_;
  /// For the states, the watch and the replay. The vectors are not its own.
  QueuedEngine<V> engine_;
  Array<V> norms_;
  std::vector<Dense<V>> vectors_;
  Size cols_ = 0;
  Size reserved_cols_ = 0;
};

}  // namespace
}  // namespace lsmr

template <class V>
std::unique_ptr<Prepared<V>> prepare(const Lsmr& options, const System<V>& system,
                                     const std::string& path) {
  if (!(options.damping >= 0 && options.damping <= (std::numeric_limits<Real<V>>::max)())) {
    throw ArgumentError(message(path, ": damping must be finite and not negative"));
  }
  Watch watch(options.stop, options.callback, system.exec, system.a.rows(), is_single<V>, path);
  return std::make_unique<lsmr::LsmrSolver<V>>(options, system, std::move(watch),
                                               Adjoints<V>(system, path), path);
}

ROWAN_INSTANTIATE_METHOD(Lsmr)

}  // namespace rowan::detail
