// The matrices of a run.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "benchmark/options.hpp"
#include "rowan/csr.hpp"

namespace rowan::bench {

struct Problem {
  std::string name;
  /// Such as "mesh", "irregular", "constant" or "files".
  std::string group;
  /// Makes the matrix on the host. A generated one has at least about that many nonzeros.
  std::function<Csr<double>(Size nonzeros)> make{};
  /// In a command with several parts, the number of the part that runs it; -1 for all of them.
  int part = -1;
};

/// The generated problems, group by group.
std::vector<Problem> standard_problems();

/// The groups `mesh` and `irregular` with each pattern once, for work that values do not affect.
std::vector<Problem> distinct_patterns();

/// Throws ArgumentError for an unknown name.
Problem standard_problem(const std::string& name);

/// Those of `generated` that the options name, and the files. Throws ArgumentError for an unknown
/// name or a folder without a file.
std::vector<Problem> select_problems(std::vector<Problem> generated, const Options& options);

}  // namespace rowan::bench
