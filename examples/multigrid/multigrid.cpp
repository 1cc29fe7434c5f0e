// multigrid [executor]
// Bends an elastic block under its weight. Multigrid needs few iterations, and the fewest when it
// knows where the nodes lie.
#include <cstddef>
#include <cstdio>
#include <rowan/rowan.hpp>
#include <vector>

int main(int argc, char** argv) try {
  if (argc > 2) throw rowan::ArgumentError("usage: multigrid [executor]");
  const auto exec = argc > 1 ? rowan::executor_by_name(argv[1]) : rowan::best_executor();

  constexpr rowan::Size points = 14;
  const auto a = rowan::elasticity3d<double>(exec, points);
  const auto nodes = rowan::elasticity3d_coordinates<double>(exec, points);
  std::vector<double> weight(static_cast<std::size_t>(a.rows()));
  for (std::size_t z = 2; z < weight.size(); z += 3) weight[z] = -1e-3;
  const auto b = rowan::Dense<double>::from_host(exec, a.rows(), 1, weight);

  const auto iterations = [&](const char* name, const rowan::Method& preconditioner, bool show) {
    const auto solver = rowan::Cg{.preconditioner = preconditioner}.setup(a);
    const auto x = rowan::Dense<double>::zeros(exec, a.rows(), 1);
    const rowan::SolveResult result = solver.solve(b, x);
    if (!result.converged()) throw rowan::Error(to_string(result.status()));
    std::printf("%-22s %3d iterations\n", name, static_cast<int>(result.iterations()));
    if (show) std::printf("\n%s", solver.description().c_str());
    return result.iterations();
  };
  const rowan::Size jacobi = iterations("Jacobi", rowan::Jacobi{}, false);
  const rowan::Size plain = iterations("Amg", rowan::Amg{}, false);
  // From the coordinates it learns that a rotation costs no energy.
  const rowan::Size rigid =
      iterations("Amg with coordinates", rowan::Amg{.coordinates = nodes}, true);
  return rigid < plain && plain < jacobi ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
