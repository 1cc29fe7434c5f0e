// The task of solving A x = b, from set-up to a true residual.
#pragma once

#include <vector>

#include "benchmark/contender.hpp"
#include "rowan/csr.hpp"
#include "rowan/solver.hpp"

namespace rowan::bench {

inline constexpr double solution_tolerance = 1e-8;

class SolutionTask {
 public:
  SolutionTask(const Csr<double>& on_host, const Executor& exec, std::vector<double> right_side);

  bool symmetric;
  Csr<double> host_a, a;
  std::vector<double> host_b;
  Dense<double> b, x;

  /// A launch that writes x.
  Trial trial(Launch launch) const;
  /// Sets a method up and solves. The remark has the iterations, and a hierarchy's complexity.
  Trial trial(const Method& method) const;

  /// Solves from zero, and returns the iterations. Throws Skip unless it converges.
  Size solve(const Solver<double>& solver) const;

  /// Throws unless x meets the tolerance, by a plain loop.
  void verify() const;
};

}  // namespace rowan::bench
