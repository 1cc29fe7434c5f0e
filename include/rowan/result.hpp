// What a solve reports.
#pragma once

#include <limits>
#include <string>
#include <vector>

#include "rowan/types.hpp"

namespace rowan {

/// Why a solve ended. The list may grow.
enum class Status {
  /// The recomputed ‖b − Ax‖ is at most max(rtol ‖b‖, atol), and not by a chance of rounding.
  converged,
  max_iterations,
  time_limit,
  /// Going on from the true residual has stopped reducing it.
  stagnated,
  /// The residual grew beyond anything that the precision could recover from.
  diverged,
  /// The method needs a definite matrix and preconditioner, and one of them is not.
  indefinite,
  /// The method met a zero that it has to divide by, and a restart did not help.
  breakdown,
  /// An infinity or a NaN was in the input, or arose.
  not_finite,
  cancelled,
  /// No x meets the tolerance, and this one minimises ‖b − Ax‖ to within rtol.
  least_squares
};

/// The enumerator's name, such as "max_iterations".
ROWAN_API std::string to_string(Status status);

/// The outcome for one right-hand side. Residuals are recomputed from the returned x.
class ColumnResult {
 public:
  /// That of no solve: cancelled, with residuals of NaN.
  ColumnResult() = default;

  bool converged() const { return status_ == Status::converged; }
  Status status() const { return status_; }
  Size iterations() const { return iterations_; }
  /// ‖b − Ax‖.
  double residual() const { return residual_; }
  /// ‖b − Ax‖ / ‖b‖, and 0 for b = 0.
  double relative_residual() const { return relative_residual_; }

 private:
  friend struct detail::Access;
  friend class SolveResult;

  Status status_ = Status::cancelled;
  Size iterations_ = 0;
  double residual_ = std::numeric_limits<double>::quiet_NaN();
  double relative_residual_ = std::numeric_limits<double>::quiet_NaN();
};

/// The outcome of a solve. Its own status and residuals are those of the worst column: one that did
/// not converge if there is one, and among those the one with the largest relative residual. Its
/// iterations are the most of any column.
class [[nodiscard]] SolveResult : public ColumnResult {
 public:
  Size cols() const { return cols_; }

  /// Throws ArgumentError if there is no column j.
  ROWAN_API ColumnResult column(Size j) const;

 private:
  friend struct detail::Access;
  /// That of no columns.
  SolveResult() {
    status_ = Status::converged;
    residual_ = relative_residual_ = 0;
  }

  Size cols_ = 0;
  std::vector<ColumnResult> columns_;  // empty if all are alike, so that one allocates nothing
};

}  // namespace rowan
