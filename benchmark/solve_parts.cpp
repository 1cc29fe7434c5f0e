// The parts of `rowan-bench solve`.
//
// To add one, write `Suite NAME_suite(const Machine&)` in a file of its own, as solve.cpp does,
// with any task type. Declare it here, and give it a line in the list.
// - Its `run` also gets each file of the command line, in the group "files". It throws Skip for a
//   matrix that does not suit it.
// - Its races have a `task` that no other part uses, since the summary's lines go by the task.
// - Names of problems, groups and contenders may recur in other parts. `--problems` selects a name
//   in all of them, and `--parts` selects parts.
// - The tests run it with `--scale 1e-4` on every executor. It has to be quick then, and to time
//   each entrant that it does not call absent.
#include "benchmark/commands.hpp"
#include "benchmark/incomplete.hpp"

namespace rowan::bench {

Suite cholesky_suite(const Machine& machine);
Suite lu_suite(const Machine& machine);
Suite multigrid_suite(const Machine& machine);

std::vector<Part> solve_parts() {
  return {
      {"auto", auto_suite},
      {"iteration", [](const Machine& machine) { return solve_suite(machine); }},
      {"incomplete", incomplete_suite},
      {"multigrid", multigrid_suite},
      {"cholesky", cholesky_suite},
      {"lu", lu_suite},
  };
}

}  // namespace rowan::bench
