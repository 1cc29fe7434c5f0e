#include "benchmark/problems.hpp"

#include <algorithm>
#include <utility>

#include "benchmark/generators.hpp"
#include "rowan/error.hpp"
#include "rowan/io.hpp"
#include "rowan/problems.hpp"

namespace rowan::bench {
namespace {

// The nonzeros of the stencils on a grid with n points along an edge.
Size five_point(Size n) { return (5 * n - 4) * n; }
Size seven_point(Size n) { return (7 * n - 6) * n * n; }
Size full_cube(Size n) { return (3 * n - 2) * (3 * n - 2) * (3 * n - 2); }
Size full_cube_of_blocks(Size n) { return 9 * full_cube(n); }

/// Makes the problem on the smallest grid that gives it enough nonzeros.
std::function<Csr<double>(Size)> on_grid(Size (*count)(Size), Csr<double> (*make)(Size)) {
  return [count, make](Size nonzeros) {
    Size points = 2;
    while (count(points) < nonzeros) ++points;
    return make(points);
  };
}

Csr<double> elasticity(Size points) { return elasticity3d<double>(reference_executor(), points); }
Csr<double> square(Size points) { return poisson2d<double>(reference_executor(), points); }
Csr<double> cube(Size points) { return poisson3d<double>(reference_executor(), points); }

}  // namespace

std::vector<Problem> standard_problems() {
  return {{"stencil7", "mesh", on_grid(seven_point, stencil7)},
          {"stencil27", "mesh", on_grid(full_cube, stencil27)},
          {"elasticity3d", "mesh", on_grid(full_cube_of_blocks, elasticity)},
          {"power-law", "irregular", power_law_graph},
          {"circuit", "irregular", circuit},
          {"linear-program", "irregular", linear_program},
          {"poisson2d", "constant", on_grid(five_point, square)},
          {"poisson3d", "constant", on_grid(seven_point, cube)}};
}

std::vector<Problem> select_problems(const Options& options) {
  std::vector<Problem> problems = standard_problems();
  const auto matches = [](const Problem& problem, const std::string& name) {
    return name == problem.name || name == problem.group;
  };
  for (const std::string& name : options.problems) {
    if (std::none_of(problems.begin(), problems.end(),
                     [&](const Problem& problem) { return matches(problem, name); })) {
      throw ArgumentError("there is no problem or group '" + name + "'; --help lists them");
    }
  }
  if (!options.problems.empty() || !options.files.empty()) {
    std::erase_if(problems, [&](const Problem& problem) {
      return std::none_of(options.problems.begin(), options.problems.end(),
                          [&](const std::string& name) { return matches(problem, name); });
    });
  }
  for (const std::string& path : options.files) {
    problems.push_back(
        {path, "files", [path](Size) { return read_csr<double>(reference_executor(), path); }});
  }
  return problems;
}

}  // namespace rowan::bench
