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
  /// "mesh", "irregular", "constant" or "files".
  std::string group;
  /// Makes the matrix on the host. A generated one has at least about that many nonzeros.
  std::function<Csr<double>(Size nonzeros)> make;
};

/// The generated problems, group by group.
std::vector<Problem> standard_problems();

/// The problems and files that the options name. Throws ArgumentError for an unknown name.
std::vector<Problem> select_problems(const Options& options);

}  // namespace rowan::bench
