// A run's results, as a table for people and as JSON for programs.
#pragma once

#include <iosfwd>
#include <vector>

#include "benchmark/contender.hpp"
#include "benchmark/results.hpp"

namespace rowan::bench {

// The table comes in parts, so that each matrix shows as soon as it is done.
void print_heading(std::ostream& out, const Machine& machine,
                   const std::vector<Contender>& contenders, const Options& options);
void print_problem(std::ostream& out, const Machine& machine, const ProblemResult& result);
void print_summary(std::ostream& out, const std::vector<ProblemResult>& results);

void print_json(std::ostream& out, const Machine& machine, const std::vector<Contender>& contenders,
                const Options& options, const std::vector<ProblemResult>& results);

}  // namespace rowan::bench
