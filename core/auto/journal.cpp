#include "core/auto/journal.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <utility>

#include "core/base/access.hpp"
#include "core/base/message.hpp"

namespace rowan::detail {
namespace {

/// An infinity or a NaN in A, b or the first x is there for every method.
bool is_settled(const ColumnResult& column) {
  return column.converged() || column.status() == Status::least_squares ||
         (column.iterations() == 0 && !std::isfinite(column.relative_residual()));
}

double badness(const ColumnResult& column) {
  return std::isnan(column.relative_residual()) ? HUGE_VAL : column.relative_residual();
}

}  // namespace

Journal::Journal(const Stop& stop, Callback callback, double precision)
    : stop_(stop), callback_(std::move(callback)), precision_(precision) {}

void Journal::start(Size cols) {
  started_ = std::chrono::steady_clock::now();
  iterations_.assign(static_cast<std::size_t>(cols), 0);
  least_.assign(iterations_.size(), HUGE_VAL);
  best_.reset();
  open_.reset();
  interruption_.reset();
}

Size Journal::spent() const {
  return iterations_.empty() ? 0 : *std::max_element(iterations_.begin(), iterations_.end());
}

Stop Journal::stop_for(std::optional<Size> budget) const {
  Stop stop = stop_;
  stop.max_iterations = budget;
  if (stop_.max_iterations) {
    const Size left = *stop_.max_iterations - spent();
    stop.max_iterations = (std::min)(left, budget.value_or(left));
  }
  return stop;
}

bool Journal::exceeds(const Stop& stop) const {
  return stop_.max_iterations && stop.max_iterations.value_or(0) > *stop_.max_iterations - spent();
}

bool Journal::is_late() const {
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - started_;
  return stop_.max_seconds && elapsed.count() >= *stop_.max_seconds;
}

Callback Journal::relay() {
  if (!callback_ && !stop_.max_seconds) return {};
  return [this](const Progress& progress) {
    if (callback_ && !callback_({spent() + progress.iterations, progress.relative_residual})) {
      interruption_ = Status::cancelled;
    } else if (is_late()) {
      interruption_ = Status::time_limit;
    }
    return !interruption_;
  };
}

ColumnResult Journal::reviewed(ColumnResult column, Size j) const {
  // The margin is for a residual that is small by rounding.
  if (column.status() == Status::least_squares && least_[j] < 0.5 * badness(column)) {
    Access::set_figures(column, Status::stagnated, column.iterations(), column.residual(),
                        column.relative_residual());
  }
  return column;
}

bool Journal::record(const SolveResult& result) {
  open_.reset();
  for (Size j = 0; j < result.cols(); ++j) {
    const ColumnResult column = reviewed(result.column(j), j);
    least_[j] = std::fmin(least_[j], badness(column));
    iterations_[j] += column.iterations();
    if (!is_settled(column) && (!open_ || badness(column) > badness(*open_))) open_ = column;
  }
  const double residual = open_ ? badness(*open_) : 0;
  if (best_ && open_ && residual >= best_residual_) return false;
  best_ = result;
  best_residual_ = residual;
  return true;
}

bool Journal::is_cut_short() {
  if (interruption_) return true;
  if (is_late()) {
    interruption_ = Status::time_limit;
  } else if (stop_.max_iterations && spent() >= *stop_.max_iterations) {
    interruption_ = Status::max_iterations;
  }
  return interruption_.has_value();
}

bool Journal::is_nearly_there() const {
  if (!open_ || open_->status() != Status::max_iterations) return false;
  const double residual = open_->relative_residual();
  const double rtol = stop_.rtol.value_or(stop_.atol ? 0 : std::sqrt(precision_));
  const double target = std::fmax(rtol, stop_.atol.value_or(0) * residual / open_->residual());
  return residual <= std::pow(target, 0.75);
}

std::string Journal::last_outcome() const {
  const ColumnResult column = open_.value_or(ColumnResult());
  std::array<char, 32> digits{};
  char* const end = std::to_chars(digits.data(), digits.data() + digits.size(),
                                  column.relative_residual(), std::chars_format::scientific, 1)
                        .ptr;
  return message(column.status() == Status::max_iterations ? "stalled" : to_string(column.status()),
                 " after ", column.iterations(), " iterations, at a residual of ",
                 std::string(digits.data(), end));
}

SolveResult Journal::result() const {
  if (!best_) return Access::make<SolveResult>();
  SolveResult total = *best_;
  const auto amend = [&](ColumnResult& column, Size iterations) {
    const Status status =
        is_settled(column) ? column.status() : interruption_.value_or(column.status());
    Access::set_figures(column, status, iterations, column.residual(), column.relative_residual());
  };
  std::vector<ColumnResult> columns;
  for (Size j = 0; total.cols() > 1 && j < total.cols(); ++j) {
    columns.push_back(reviewed(total.column(j), j));
    amend(columns.back(), iterations_[j]);
  }
  for (Size j = 0; j < std::ssize(columns) && is_settled(total); ++j) {
    if (is_settled(columns[j])) continue;
    static_cast<ColumnResult&>(total) = columns[j];
  }
  amend(total, spent());
  Access::set_columns(total, total.cols(), std::move(columns));
  return total;
}

}  // namespace rowan::detail
