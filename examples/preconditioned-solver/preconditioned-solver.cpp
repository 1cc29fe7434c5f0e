// preconditioned-solver [executor]
// Solves one problem of elasticity with several preconditioners, and compares their iterations.
#include <cmath>
#include <cstddef>
#include <cstdio>
#include <rowan/rowan.hpp>
#include <vector>

int main(int argc, char** argv) try {
  if (argc > 2) throw rowan::ArgumentError("usage: preconditioned-solver [executor]");
  const auto exec = argc > 1 ? rowan::executor_by_name(argv[1]) : rowan::best_executor();

  const auto a = rowan::elasticity3d<double>(exec, 8);
  std::vector<double> values(static_cast<std::size_t>(a.rows()));
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = std::sin(static_cast<double>(i * i));
  const auto exact = rowan::Dense<double>::from_host(exec, a.rows(), 1, values);
  const auto b = rowan::Dense<double>::zeros(exec, a.rows(), 1);
  a.apply(exact, b);

  // A Method holds the options of any method, so the choice can wait until the program runs.
  const struct {
    const char* name;
    rowan::Method method;
  } preconditioners[] = {{"none", {}},
                         {"Jacobi", rowan::Jacobi{}},
                         {"BlockJacobi", rowan::BlockJacobi{}},
                         {"Ssor", rowan::Ssor{}},
                         {"Isai", rowan::Isai{}},
                         {"Ic", rowan::Ic{}}};

  bool all_right = true;
  for (const auto& [name, method] : preconditioners) {
    const auto solver = rowan::Cg{.stop = {.rtol = 1e-10}, .preconditioner = method}.setup(a);
    const auto x = rowan::Dense<double>::zeros(exec, a.rows(), 1);
    const rowan::SolveResult result = solver.solve(b, x);

    rowan::axpby(-1, exact, 1, x);
    const double error = rowan::norm(x) / rowan::norm(exact);
    std::printf("%-12s %s after %3d iterations, with an error of %.1e\n", name,
                to_string(result.status()).c_str(), static_cast<int>(result.iterations()), error);
    all_right = all_right && result.converged() && error < 1e-7;
  }
  return all_right ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
