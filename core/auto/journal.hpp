// The attempts of one solve by `Auto`: what they have used of its limits, and the best so far.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "rowan/krylov.hpp"
#include "rowan/result.hpp"

namespace rowan::detail {

class Journal {
 public:
  Journal(const Stop& stop, Callback callback, double precision);

  void start(Size cols);

  /// The Stop for an attempt with this budget, within what is left of the caller's limit.
  Stop stop_for(std::optional<Size> budget) const;

  /// Whether an attempt with this Stop could pass the caller's limit.
  bool exceeds(const Stop& stop) const;

  /// The callback for an attempt, which refers to this object. Empty if none is needed.
  Callback relay();

  /// Counts an attempt, and returns whether it is the best so far.
  bool record(const SolveResult& result);

  /// The last attempt's worst column that another attempt could help; none if there is none.
  const std::optional<ColumnResult>& open_column() const { return open_; }

  /// Whether a limit or the caller has ended the solve.
  bool is_cut_short();

  /// Whether the last attempt ran out of budget with most of the way behind it.
  bool is_nearly_there() const;

  /// Such as "max_iterations after 120 iterations, at a residual of 3.1e-04".
  std::string last_outcome() const;

  /// The best attempt's result, with the iterations of all.
  SolveResult result() const;

 private:
  /// Column j's result, without a claim to a minimum that another attempt has undercut.
  ColumnResult reviewed(ColumnResult column, Size j) const;
  Size spent() const;
  bool is_late() const;

  Stop stop_;
  Callback callback_;
  double precision_;

  std::chrono::steady_clock::time_point started_;
  std::vector<Size> iterations_;
  /// Each column's least residual in any attempt.
  std::vector<double> least_;
  std::optional<SolveResult> best_;
  double best_residual_ = 0;
  std::optional<ColumnResult> open_;
  std::optional<Status> interruption_;
};

}  // namespace rowan::detail
