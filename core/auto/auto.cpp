// The solver that climbs the ladder of core/auto/ladder.hpp.
#include <cstddef>
#include <exception>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/auto/cost.hpp"
#include "core/auto/journal.hpp"
#include "core/auto/ladder.hpp"
#include "core/base/message.hpp"
#include "core/matrix/dense.hpp"
#include "core/solver/entries.hpp"
#include "core/solver/watch.hpp"
#include "core/solver/with_solve.hpp"
#include "rowan/config.hpp"
#include "rowan/error.hpp"
#include "rowan/solve.hpp"

namespace rowan::detail {
namespace {

template <class V>
class AutoSolver final : public Iterative<V> {
 public:
  AutoSolver(const Auto& options, const System<V>& system, std::string path)
      : Iterative<V>(system),
        stop_(options.stop),
        path_(std::move(path)),
        system_(system),
        ladder_(full_survey_of(system)),
        journal_(options.stop, options.callback, epsilon<Plain<V>>) {
    if (!climb(ladder_, 0)) std::rethrow_exception(refusal_);
  }

  SolveResult solve(const Dense<const V>& b, const Dense<V>& x) override {
    journal_.start(b.cols());
    const Dense<V> own_x = on_executor(x, this->executor());
    copy(own_x, room(start_, x));
    if (!attempt(b, own_x)) go_on(b, own_x);
    return journal_.result();
  }

  void apply(const Dense<const V>& b, const Dense<V>& x) override {
    const Dense<V> own_x = on_executor(x, this->executor());
    fill(V{}, own_x);
    const SolveResult result = solve(b, x);
    for (Size j = 0; j < x.cols(); ++j) {
      const ColumnResult column = result.column(j);
      const Status status = column.status();
      const bool stuck = status == Status::indefinite || status == Status::breakdown;
      if (status == Status::not_finite || status == Status::diverged ||
          (stuck && !(column.relative_residual() < 1))) {
        fill(V{std::numeric_limits<Real<V>>::quiet_NaN()}, own_x.column(j));
      }
    }
  }

  void update(const System<V>& system, const UpdateOptions& options) override {
    // Lsmr refuses no matrix, and would stay for good.
    if (ladder_[position_].kind == Rung::Kind::least_squares && !options.keep_preconditioner) {
      return start_over(system, "A may no longer be singular");
    }
    try {
      if (current_ != nullptr) current_->update(system, options);
      system_ = system;
      ladder_.forget_values();
    } catch (const NumericalError& error) {
      start_over(system, error.what());
    } catch (const ArgumentError& error) {
      start_over(system, error.what());
    }
  }

  bool is_linear() const override { return false; }
  Method method() const override { return with_stop(ladder_[position_].method, stop_); }
  Description describe() const override { return {log_, {{"runs", current_.get()}}}; }

 private:
  Dense<V> room(std::optional<Dense<V>>& kept, const Dense<V>& like) const {
    if (!kept || kept->cols() < like.cols()) {
      kept = Dense<V>::uninitialized(this->executor(), like.rows(), like.cols());
    }
    return kept->columns(0, like.cols());
  }

  /// Sets up the rung at `position_`.
  void build() {
    current_ = nullptr;
    built_for_ = journal_.stop_for(ladder_[position_].budget);
    const Method method =
        with_callback(with_stop(ladder_[position_].method, built_for_), journal_.relay());
    current_ = with_solve(prepare<V>(method, system_, path_), system_);
  }

  bool is_cheap() {
    if (!multiplications_) {
      const Csr<V> p = entries_of(system_, path_);
      multiplications_ =
          estimate_multiplications(p.row_offsets().to_vector(), p.col_indices().to_vector());
    }
    return *multiplications_ <= ladder_.cheap_limit();
  }

  /// Sets up the first rung from `from` on that can be. False if there is none.
  bool climb(Ladder& ladder, std::size_t from) {
    for (auto next = ladder.next(from); next; next = ladder.next(*next + 1)) {
      const Rung& rung = ladder[*next];
      const auto refuse = [&](const Error& error) {
        refusal_ = std::current_exception();
        note(short_name(rung.method) + " is ruled out: " + error.what());
      };
      try {
        if (rung.kind == Rung::Kind::cheap_direct && !is_cheap()) {
          note(short_name(rung.method) + " would take long, and waits");
          continue;
        }
        position_ = *next;
        build();
        note(short_name(rung.method) + ", since " + rung.reason);
        return true;
      } catch (const NumericalError& error) {
        refuse(error);
        ladder.note_refusal(*next);
      } catch (const AllocationError& error) {
        refuse(error);
      } catch (const OverflowError& error) {
        refuse(error);
      } catch (const UnsupportedError& error) {
        refuse(error);
      }
    }
    return false;
  }

  /// Runs the present rung, and returns whether that leaves nothing to do.
  bool attempt(const Dense<const V>& b, const Dense<V>& x) {
    for (bool again = false;; again = true) {
      if (current_ == nullptr || journal_.exceeds(built_for_)) build();
      const bool is_best = journal_.record(current_->solve(b, x));
      if (is_best) best_position_ = position_;
      if (!journal_.open_column()) return true;
      if (is_best) copy(x, room(best_, x));
      if (again || !journal_.is_nearly_there() || journal_.is_cut_short()) return false;
    }
  }

  /// After a failed attempt. Each method starts from the caller's x, so that the configuration of
  /// the last one repeats the solve.
  void go_on(const Dense<const V>& b, const Dense<V>& x) {
    Ladder ladder = ladder_;
    const auto return_to_best = [&] {
      copy(room(best_, x), x);
      if (position_ != best_position_) current_ = nullptr;
      position_ = best_position_;
    };
    try {
      while (!journal_.is_cut_short()) {
        note(short_name(ladder[position_].method) + ": " + journal_.last_outcome());
        ladder.note_result(position_, journal_.open_column().value(), epsilon<Plain<V>>);
        if (!climb(ladder, position_ + 1)) break;
        copy(room(start_, x), x);
        if (attempt(b, x)) return;
      }
    } catch (...) {
      return_to_best();
      throw;
    }
    return_to_best();
  }

  /// For values or a pattern that the present method refuses.
  void start_over(const System<V>& system, const std::string& cause) {
    ladder_ = Ladder(full_survey_of(system));
    system_ = system;
    multiplications_.reset();
    journal_.start(0);
    log_.assign(1, "it chose again after an update: " + cause);
    position_ = 0;
    current_ = nullptr;
    if (!climb(ladder_, 0)) std::rethrow_exception(refusal_);
  }

  /// A simulation may fail in many steps; the latest notes tell enough.
  void note(std::string text) {
    constexpr std::size_t most_notes = 32;
    if (log_.size() == most_notes) log_.erase(log_.begin());
    log_.push_back(std::move(text));
  }

  Stop stop_;
  std::string path_;
  System<V> system_;
  Ladder ladder_;
  Journal journal_;
  std::optional<double> multiplications_;
  std::vector<std::string> log_;
  std::exception_ptr refusal_;

  std::size_t position_ = 0;
  std::size_t best_position_ = 0;
  /// Null after a solve that failed on a later rung, until it is needed.
  std::unique_ptr<Iterative<V>> current_;
  Stop built_for_;
  std::optional<Dense<V>> start_, best_;
};

}  // namespace

template <class V>
std::unique_ptr<Prepared<V>> prepare(const Auto& options, const System<V>& system,
                                     const std::string& path) {
  // It checks the options, which the attempts get only in part.
  const Watch watch(options.stop, {}, system.exec, system.a.rows(), is_single<V>, path);
  return std::make_unique<AutoSolver<V>>(options, system, path);
}

ROWAN_INSTANTIATE_METHOD(Auto)

}  // namespace rowan::detail
