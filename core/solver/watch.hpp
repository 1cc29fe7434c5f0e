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

  Size max_iterations() const { return limits_.max_iterations; }

  /// Begins a solve, or an application as an operator, and returns the device's limits for it.
  Limits start(bool as_operator);

  /// Whether this run does a fixed number of iterations and never looks at the device.
  bool blind() const { return blind_; }

  /// Whether a blind run has iterations left to queue.
  bool has_budget() const { return queued_ < limits_.max_iterations; }

  /// Whether it is time to `look`, before the next iteration.
  bool due() const { return queued_ - queued_at_look_ >= check_every_; }

  void count_iteration() { ++queued_; }

  /// Takes the columns as they are now, and runs the callback and the clock.
  void look(std::span<const Monitor> columns);

  /// Whether the callback or the clock has ended this run.
  bool interrupted() const { return interruption_.has_value(); }

  /// The result for columns whose true residuals are current. A single one may stand for all.
  SolveResult result(std::span<const Monitor> columns, Size cols) const;

 private:
  Limits limits_{};
  std::optional<double> max_seconds_;
  Size check_every_ = 1;
  bool fixed_count_ = false;
  Callback callback_;

  bool blind_ = false;
  Size queued_ = 0;
  Size queued_at_look_ = 0;
  Size reported_ = 0;
  std::chrono::steady_clock::time_point started_;
  std::optional<Status> interruption_;
};

}  // namespace rowan::detail
