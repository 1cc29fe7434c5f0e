// Everything that a Krylov solver does outside its method's loop. core/kernels/monitor.hpp
// describes the cycles.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <utility>

#include "core/solver/method.hpp"
#include "core/solver/queued_engine.hpp"

namespace rowan::detail {

template <class V>
class KrylovSolver : public Iterative<V> {
 public:
  KrylovSolver(const System<V>& system, std::unique_ptr<Prepared<V>> preconditioner, Watch watch,
               bool optimize);

  SolveResult solve(const Dense<const V>& b, const Dense<V>& x) override;
  void apply(const Dense<const V>& b, const Dense<V>& x) override;
  void update(const System<V>& system, const UpdateOptions& options) override;
  bool is_linear() const override { return false; }
  Size all_rows() const override { return all_rows_; }
  Description describe() const override {
    return {{}, {{"preconditioner", engine_.preconditioner()}}};
  }

 protected:
  QueuedEngine<V>& engine() { return engine_; }
  const QueuedEngine<V>& engine() const { return engine_; }

 private:
  virtual Needs needs() = 0;

  /// Works on A d = r from d = 0, where d and r are the engine's vectors 0 and 1.
  virtual void cycle() = 0;

  std::span<const Monitor> solve_cycles(const Dense<const V>& b, const Dense<V>& x,
                                        const Limits& limits, Packed<Plain<V>> best);
  void apply_cycles(const Dense<const V>& b, const Dense<V>& x, const Limits& limits);
  void correct(const Dense<V>& x);
  void judge(const Dense<const V>& b);

  Size all_rows_;
  QueuedEngine<V> engine_;
};

/// A KrylovSolver whose cycle is an Iteration from core/kernels/.
template <class V, class Iteration>
class IterationSolver final : public KrylovSolver<V> {
 public:
  IterationSolver(const System<V>& system, std::unique_ptr<Prepared<V>> preconditioner, Watch watch,
                  bool optimize, Iteration iteration)
      : KrylovSolver<V>(system, std::move(preconditioner), std::move(watch), optimize),
        iteration_(iteration) {}

 private:
  Needs needs() override { return iteration_.needs(this->engine().workspace()); }
  void cycle() override { this->engine().cycle(iteration_); }

  Iteration iteration_;
};

/// Sets up a method from the options that all share: `stop`, `preconditioner`, `callback` and
/// `optimize`.
template <class V, class Options, class Iteration>
std::unique_ptr<Iterative<V>> prepare_krylov(const Options& options, const System<V>& system,
                                             const std::string& path, Iteration iteration) {
  Watch watch(options.stop, options.callback, system.exec, operator_of(system.a).all_rows(),
              is_single<V>, path);
  auto preconditioner =
      prepare<V>(options.preconditioner, system.inner(), path + ".preconditioner");
  // An inner solve that never waits could not refresh a stale copy, and would fail the outer one.
  const bool optimize = options.optimize && !(system.is_inner && watch.has_fixed_count());
  return std::make_unique<IterationSolver<V, Iteration>>(system, std::move(preconditioner),
                                                         std::move(watch), optimize, iteration);
}

}  // namespace rowan::detail
