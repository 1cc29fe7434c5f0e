// The engine that runs each step of a Krylov method as a kernel, on any executor and operator.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "core/base/executor.hpp"
#include "core/kernels/krylov.hpp"
#include "core/kernels/team.hpp"
#include "core/solver/across_ranks.hpp"
#include "core/solver/fast_copy.hpp"
#include "core/solver/method.hpp"
#include "core/solver/replay.hpp"
#include "core/solver/watch.hpp"

namespace rowan::detail {

/// It owns the workspace, and the columns' states in the executor's memory. No primitive returns a
/// number to the host: only `start`, `cycle` and `look` wait for the stream, and the sums of a
/// system that lies on several ranks.
template <class V>
class QueuedEngine {
 public:
  using N = Plain<V>;

  /// `preconditioner` may be null. With `optimize`, iterations may run on a copy of the matrix.
  QueuedEngine(const System<V>& system, std::unique_ptr<Prepared<V>> preconditioner, Watch watch,
               bool optimize);

  // What a method's iteration uses.

  const Workspace<N>& workspace() const { return workspace_; }

  template <class Step>
  void sweep(const Step& step) {
    sweep_each(a_.rows(), 1, [&](Size /*k*/) { return step; });
  }

  /// Runs `step_at(k)` on this rank's `rows` for each k below `count`. One message adds up the
  /// sums.
  template <class StepAt>
  void sweep_each(Size rows, Size count, const StepAt& step_at) {
    using Step = decltype(step_at(0));
    if constexpr (has_sum<Step>) {
      using Sum = typename Step::Sum;
      static_assert(sizeof(Sum) <= AcrossRanks::most_sum_bytes);
      if (across_) {
        Sum* const sums = static_cast<Sum*>(across_->sums());
        for (Size k = 0; k < count; ++k) scalar_sweep(rows, step_at(k), {sums + k * cols_, false});
        across_->add_up(static_cast<std::size_t>(count * cols_) * sizeof(Sum),
                        &Ranks::add_all<Sum>);
        for (Size k = 0; k < count; ++k) scalar_sweep(0, step_at(k), {sums + k * cols_, true});
        return;
      }
    }
    for (Size k = 0; k < count; ++k) scalar_sweep(rows, step_at(k));
  }

  template <class Batched>
  void sweep_together(const Batched& step, Size count) {
    sweep_each(a_.rows(), count, [&](Size k) { return step.batch(k); });
  }

  /// Runs a step whose `count` rows are not the system's, and that touches no vector.
  template <class Step>
  void scalar_sweep(Size count, const Step& step, Split split = {}) {
    const Sweep<Step> kernel{count, cols_, states(), step, split};
    const auto queue = [&] { launch(exec_, kernel); };
    locally(Work(&queue));
  }

  /// y = A x, in every column.
  void multiply(Packed<N> x, Packed<N> y) { iterated().apply(dense(x), dense(y)); }

  /// y = A x, then a Dot or DotAndSquares of y: in one pass if the operator offers that.
  template <class Step>
  void multiply(Packed<N> x, Packed<N> y, const Step& step) {
    const Size count = dot_parts();
    if (count == 0) {
      multiply(x, y);
      return sweep(step);
    }
    const Context::Scratch scratch(context_of(exec_),
                                   static_cast<std::size_t>(count) * sizeof(DotSums<N>));
    auto* const parts = scratch.as<DotSums<N>>();
    operator_of(iterated()).apply_with_dots(x.data, y.data, {step.w.data, Step::squares, parts});
    scalar_sweep(count, Gather<Step>{{}, parts});
  }

  /// y = M x, in every column, where y is from `room_for`. Nothing, unless the workspace says
  /// `preconditioned`.
  void precondition(Packed<N> x, Packed<N> y);

  /// y = M x, then a step that reads y; or likewise neither.
  template <class Step>
  void precondition(Packed<N> x, Packed<N> y, const Step& step) {
    precondition(x, y);
    if (workspace_.preconditioned) sweep(step);
  }

  // What the solver around the iteration uses.

  /// Begins a solve, or an application as an operator, and returns the device's limits for it.
  Limits start(bool as_operator, Size cols);

  /// A blind run cannot wait to learn whether its copy of the matrix is out of date. This fails its
  /// column, which has to be iterating, if so.
  void verify_copy();

  /// Makes room for the columns of this run. It allocates only for more than ever before.
  void reserve(const Needs& needs);

  /// Runs the rest of a solve, with the host's threads kept together where that pays.
  void run(Work work);

  /// Runs one cycle of a method.
  template <class Iteration>
  void cycle(const Iteration& iteration) {
    Team team;
    if constexpr (team::can_run<Iteration>) {
      team = [&](Size first, Size count) {
        bool accepted = false;
        launch(exec_, team::Iterate<Iteration>{problem(), iteration, first, count, &accepted});
        return accepted;
      };
    }
    iteration.begin(*this);
    iterate(
        iteration.length(), iteration.period(), [&](Size j) { iteration.step(*this, j); }, team);
    iteration.end(*this);
  }

  /// y = A x with the caller's own operator, never a copy.
  void multiply_live(Packed<N> x, Packed<N> y) { a_.apply(dense(x), dense(y)); }

  /// Checks the converged columns against A's entries, and leaves their residuals in r. False, with
  /// nothing done, unless A is a Csr.
  bool confirm_exactly(const Dense<const V>& b, const Dense<V>& x, Packed<N> r, bool is_last);

  /// For any other A: fails the converged columns that rounding could have made so. It overwrites
  /// two vectors, as long as x and as b.
  void doubt(const Dense<V>& x, const Dense<V>& like_x, const Dense<V>& like_b);

  /// Fetches the columns' states, and shows them to the watch.
  std::span<const Monitor> look();

  void update(const System<V>& system, const UpdateOptions& options);

  Dense<V> dense(Packed<N> x) const;
  Watch& watch() { return watch_; }
  Prepared<V>* preconditioner() const { return preconditioner_.get(); }

 private:
  /// Offers some iterations to the backend's team engine, and returns whether it has queued them.
  using Team = std::function<bool(Size first, Size count)>;

  /// Runs work whose failure, on one of several ranks, has to wait for the next sum.
  void locally(Work work);
  void grow(const Needs& needs);
  void agree_on_preconditioner();

  void iterate(Size length, Size period, const Replay::Step& step, const Team& team);
  bool goes_on(bool in_team);

  /// `a`, if it is a Csr whose products the engine may make in another way.
  std::optional<Csr<V>> plain_csr(const LinOp<V>& a) const;
  bool suits_team(const std::optional<Csr<V>>& csr) const;
  void copy_matrix(const std::optional<Csr<V>>& csr);
  void describe_preconditioner();

  /// The operator of this run's iterations.
  const LinOp<V>& iterated() const { return on_copy_ ? *copy_.get() : a_; }
  Size dot_parts() const;
  team::Problem<N> problem() const;
  KrylovState<N>* states() const { return static_cast<KrylovState<N>*>(states_.get()); }

  Executor exec_;
  LinOp<V> a_;
  std::unique_ptr<Prepared<V>> preconditioner_;
  Watch watch_;
  bool optimize_;
  std::optional<Csr<V>> csr_;
  bool suits_team_ = false;
  FastCopy<V> copy_;
  bool on_copy_ = false;
  Replay replay_;
  std::optional<AcrossRanks> across_;

  Size cols_ = 0;
  Size reserved_cols_ = 0;
  Needs reserved_{0, 0};
  Workspace<N> workspace_;
  std::shared_ptr<void> vectors_;
  std::shared_ptr<void> scalars_;
  std::shared_ptr<void> states_;
  std::vector<KrylovState<N>> fetched_;
  std::vector<Monitor> monitors_;
};

template <class V, class Batched>
void sweep_batches(QueuedEngine<V>& e, const Batched& step, Size count) {
  e.sweep_together(step, count);
}

}  // namespace rowan::detail
