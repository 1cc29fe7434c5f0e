// The host's side of stopping: when to look at the device, the callback, the clock and the result.
#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>

#include "core/kernels/monitor.hpp"
#include "rowan/executor.hpp"
#include "rowan/krylov.hpp"

namespace rowan::detail {

class Watch {
 public:
  /// Fills in Stop's defaults. Throws ArgumentError, which names `path`, for an invalid field.
  Watch(const Stop& stop, Callback callback, const Executor& exec, Size rows, bool single_precision,
        const std::string& path);

  const Limits& limits() const { return limits_; }
  Size max_iterations() const { return limits_.max_iterations; }

  /// Begins a solve, or an application as an operator, and returns the device's limits for it.
  Limits start(bool as_operator);

  /// Whether every application as an operator is blind.
  bool has_fixed_count() const { return fixed_count_; }

  /// Whether this run does a fixed number of iterations and never looks at the device.
  bool blind() const { return blind_; }

  /// Whether a blind run has iterations left to queue.
  bool has_budget() const { return queued_ < limits_.max_iterations; }

  /// Whether the caller's own code runs at each look.
  bool calls_back() const { return static_cast<bool>(callback_); }

  /// The iterations to queue before the next look, or in a blind run before the end. It is more
  /// for an engine that stops by itself when the columns pause.
  Size allowance(bool stops_itself) const;

  void count_iterations(Size count) { queued_ += count; }

  /// Takes the columns as they are now, and runs the callback and the clock.
  void look(std::span<const Monitor> columns);

  /// Whether the callback or the clock has ended this run.
  bool interrupted() const { return interruption_.has_value(); }
  bool may_interrupt() const { return callback_ || max_seconds_; }
  std::optional<Status> interruption() const { return interruption_; }
  void interrupt(Status reason) { interruption_ = reason; }

  /// The result for columns whose true residuals are current. A single one may stand for all.
  SolveResult result(std::span<const Monitor> columns, Size cols) const;

 private:
  Limits limits_{};
  std::optional<double> max_seconds_;
  Size check_every_ = 1;
  /// Whether the interval is ours to choose, and neither a callback nor a clock depends on it.
  bool free_interval_ = false;
  bool fixed_count_ = false;
  Callback callback_;

  bool blind_ = false;
  Size queued_ = 0;
  Size queued_at_look_ = 0;
  Size interval_ = 1;
  /// The iterations after the last look at which every column will have reached its limit.
  Size until_limit_ = 0;
  Size reported_ = 0;
  std::chrono::steady_clock::time_point started_;
  std::optional<Status> interruption_;
};

}  // namespace rowan::detail
