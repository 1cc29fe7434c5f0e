// The task of solving with CG and algebraic multigrid.
#pragma once

#include <optional>

#include "benchmark/machine.hpp"
#include "benchmark/solution.hpp"

namespace rowan::bench {

struct MultigridTask : SolutionTask {
  /// Of the nodes of an elastic body, on the host.
  std::optional<Dense<double>> coordinates;
};

/// CG with BoomerAMG, on one MPI rank for each of the machine's threads.
Contender<MultigridTask> hypre_contender(const Machine& machine);

}  // namespace rowan::bench
