// The race at y = A x on one matrix.
#pragma once

#include <vector>

#include "benchmark/contender.hpp"
#include "benchmark/problems.hpp"
#include "benchmark/results.hpp"

namespace rowan::bench {

/// Rowan, then its peers, present or not.
std::vector<Contender> spmv_contenders(const Machine& machine);

/// Checks and times every variant. What goes wrong is part of the result, and is not thrown.
ProblemResult race_spmv(const Machine& machine, const std::vector<Contender>& contenders,
                        const Problem& problem, const Options& options);

}  // namespace rowan::bench
