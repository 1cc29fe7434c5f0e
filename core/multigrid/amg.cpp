// The hierarchy of `Amg`, and its set-up and update.
#include "rowan/amg.hpp"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "core/auto/survey.hpp"
#include "core/matrix/optimize.hpp"
#include "core/multigrid/cycle.hpp"
#include "core/multigrid/table.hpp"
#include "core/multigrid/transfer.hpp"
#include "core/solver/entries.hpp"
#include "rowan/algebra.hpp"

namespace rowan::detail {
namespace amg {
namespace {

template <class V>
bool seems_definite(const Csr<V>& a) {
  const LinOp<V> op = a;
  const Survey found = survey_of<V>({op, op, a.executor()});
  return found.hermitian && found.one_sign;
}

template <class V>
class AdjointCycle final : public Operator<V> {
 public:
  AdjointCycle(const Operator<V>& original, std::vector<Stage<V>> stages, CycleShape shape)
      : Operator<V>(original.executor(), original.rows(), original.cols()),
        stages_(std::move(stages)),
        shape_(shape),
        is_linear_(original.is_linear()) {}

  void apply(const Dense<const V>& b, const Dense<V>& x) override {
    run_cycle(stages_, shape_, true, b, x);
  }

  bool is_linear() const override { return is_linear_; }

 private:
  std::vector<Stage<V>> stages_;
  CycleShape shape_;
  bool is_linear_;
};

/// The levels for one set of values. Those for the next share what has analysed a pattern: the
/// optimized copies, and the relaxations that are kept.
template <class V>
struct Hierarchy {
  struct Source {
    /// On the finest level it is dropped where nothing needs it.
    std::optional<Csr<V>> matrix;
    std::optional<Optimized<V>> copy{};
  };

  std::vector<Stage<V>> stages;
  std::vector<Source> sources;
  /// From each level to the next.
  std::vector<Coarsened<V>> steps;

  /// Gives a level's shared parts this hierarchy's values.
  void refresh(std::size_t depth) {
    Source& source = sources[depth];
    if (!source.matrix) return;
    stages[depth].relaxation->update(*source.matrix);
    if (source.copy) source.copy->update(*source.matrix);
  }
};

template <class V>
class AmgMethod final : public Prepared<V> {
 public:
  AmgMethod(const Amg& options, const System<V>& system, const Csr<V>& a, bool definite,
            const std::string& path)
      : Prepared<V>(system),
        pattern_(a),
        plan_(plan_for(options, pattern_.pattern(), definite, path)),
        now_(build(a, plan_, true)) {
    // Only now, when the products' temporaries are gone.
    for (std::size_t depth = 0; depth < now_.stages.size(); ++depth) {
      auto& [matrix, copy] = now_.sources[depth];
      const bool is_callers = depth == 0 && !needs_own_matrix(plan_);
      copy = is_callers ? optimize(*matrix) : optimize_if_faster<V>(*matrix);
      if (copy) now_.stages[depth].a = *copy;
      if (is_callers) matrix.reset();
    }
  }

  void apply(const Dense<const V>& b, const Dense<V>& x) override {
    run_cycle(now_.stages, plan_.options.cycle, false, b, x);
  }

  void update(const System<V>& system, const UpdateOptions& options) override {
    if (options.keep_preconditioner) return;
    const Csr<V> a = entries_of(system, plan_.path);
    pattern_.check(plan_.path, "the matrix", a);
    Plan plan = plan_;
    plan.definite = seems_definite(a);
    Hierarchy<V> next = build(a, plan, false);
    // The finest level goes last, since its old values may be gone.
    std::size_t depth = next.stages.size();
    try {
      while (depth > 0) next.refresh(--depth);
    } catch (...) {
      for (; depth < now_.stages.size(); ++depth) now_.refresh(depth);
      throw;
    }
    if (next.sources[0].copy && !needs_own_matrix(plan)) next.sources[0].matrix.reset();
    now_ = std::move(next);
    plan_.definite = plan.definite;
  }

  bool is_linear() const override { return holds_for_methods(&Operator<V>::is_linear); }

  bool outweighs_products() const override { return true; }

  /// Whoever has recorded it drops the recording at an update.
  bool capturable() const override { return holds_for_methods(&Operator<V>::capturable); }

  std::shared_ptr<Operator<V>> adjoint() override {
    std::vector<Stage<V>> stages = now_.stages;
    for (std::size_t depth = 0; depth < stages.size(); ++depth) {
      Stage<V>& stage = stages[depth];
      if (const auto& matrix = now_.sources[depth].matrix) stage.a = conjugate_transpose(*matrix);
      stage.relaxation = stage.relaxation->adjoint();
      if (stage.relaxation == nullptr) return nullptr;
    }
    return std::make_shared<AdjointCycle<V>>(*this, std::move(stages), plan_.options.cycle);
  }

  Description describe() const override {
    std::vector<TableRow> rows{{this->rows(), pattern_.pattern().nonzeros()}};
    for (const Transfer<V>& transfer : transfers_) {
      rows.push_back({transfer.rap.c.shape.rows, transfer.rap.c.nonzeros(),
                      transfer.fell_back ? "by plain aggregation, to stay sparse" : ""});
    }
    const Stage<V>&first = now_.stages.front(), &last = now_.stages.back();
    if (!last.solves) rows.back().remark = "the smoother alone";
    return {table_of(plan_, rows),
            {{"smoother", first.solves ? nullptr : first.relaxation->method()},
             {"coarse_solver", last.solves ? last.relaxation->method() : nullptr}}};
  }

 private:
  /// The caller may change the values, or free them. An optimized copy is enough, unless a
  /// relaxation has to go back to the old values or the adjoint needs them.
  bool needs_own_matrix(const Plan& plan) const {
    const Amg& o = plan.options;
    return !plan.definite || plan.has_smoother() || o.smoothing == Smoothing::gauss_seidel ||
           Access::impl(o.coarse_solver) != nullptr || this->rows() <= o.coarse_rows;
  }

  bool holds_for_methods(bool (Operator<V>::*property)() const) const {
    return std::all_of(now_.stages.begin(), now_.stages.end(), [&](const Stage<V>& stage) {
      const Prepared<V>* method = stage.relaxation->method();
      return method == nullptr || (method->*property)();
    });
  }

  /// The first time, it finds the transfers. Later it leaves the shared parts to `refresh`.
  Hierarchy<V> build(const Csr<V>& given, const Plan& plan, bool is_first) {
    const Amg& o = plan.options;
    const bool has_copy = is_first || now_.sources[0].copy;
    const Csr<V> a = needs_own_matrix(plan) || !has_copy
                         ? with_values(pattern_.pattern(), given.values().clone())
                         : given;
    Level<V> level = measure<V>(a, std::nullopt, plan);
    Modes<V> modes = is_first ? finest_modes<V>(this->executor(), a.rows(), plan) : Modes<V>{};
    Hierarchy<V> next;
    for (std::size_t depth = 0;; ++depth) {
      if (is_first && level.a.rows() > o.coarse_rows && std::ssize(transfers_) + 1 < o.max_levels) {
        if (auto found = Transfer<V>::find(level, modes, plan)) {
          transfers_.push_back(std::move(*found));
        }
      }
      const bool is_last = depth == transfers_.size();
      next.sources.push_back({level.a, is_first ? std::nullopt : now_.sources[depth].copy});
      Stage<V>& stage = next.stages.emplace_back(
          stage_for(level, plan, is_last, is_first ? nullptr : &now_.stages[depth]));
      if (const auto& copy = next.sources.back().copy) stage.a = *copy;
      if (is_last) return next;
      const Coarsened<V>& coarse = next.steps.emplace_back(
          transfers_[depth].coarsen(level, is_first ? nullptr : &now_.steps[depth]));
      stage.p = coarse.p;
      stage.r = coarse.r;
      level = measure<V>(coarse.a, coarse.sizes, plan);
    }
  }

  static Stage<V> stage_for(const Level<V>& level, const Plan& plan, bool is_last,
                            const Stage<V>* old) {
    if (old != nullptr && old->relaxation->is_kept())
      return {level.a, old->relaxation, old->solves};
    if (auto solver = is_last ? solver_for(level, plan) : nullptr) return {level.a, solver, true};
    return {level.a, smoother_for(level, plan)};
  }

  KeptPattern<Int> pattern_;
  Plan plan_;
  std::vector<Transfer<V>> transfers_;
  Hierarchy<V> now_;
};

}  // namespace
}  // namespace amg

template <class V>
std::unique_ptr<Prepared<V>> prepare(const Amg& options, const System<V>& system,
                                     const std::string& path) {
  const Csr<V> a = entries_of(system, path);
  return std::make_unique<amg::AmgMethod<V>>(options, system, a, amg::seems_definite(a), path);
}

ROWAN_INSTANTIATE_METHOD(Amg)

}  // namespace rowan::detail
