// custom-preconditioner [executor]
// Gives a solver a preconditioner of the program's own, which `update` rebuilds like any other.
#include <cstdio>
#include <rowan/rowan.hpp>

namespace {

using Operator = rowan::LinOp<double>;

/// Four terms of the Neumann series for A⁻¹: (I + R + R² + R³) D⁻¹, where R = I - D⁻¹ A. Sums and
/// products of operators are lazy, and run on any executor. A kernel of the program's own would go
/// into a `rowan::MatrixFree` instead.
Operator neumann_series(const Operator& a) {
  const Operator d = rowan::Jacobi{}.setup(a);
  const Operator identity = rowan::Identity<double>(a.executor(), a.rows());
  Operator series = d;
  for (int term = 1; term < 4; ++term) series = d + (identity - d * a) * series;
  return series;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc > 2) throw rowan::ArgumentError("usage: custom-preconditioner [executor]");
  const auto exec = argc > 1 ? rowan::executor_by_name(argv[1]) : rowan::best_executor();

  const auto a = rowan::poisson2d<double>(exec, 40);
  const auto b = rowan::Dense<double>::filled(exec, a.rows(), 1, 1);
  const rowan::Size plain = rowan::solve(a, b, rowan::Cg{}).result.iterations();

  auto solver =
      rowan::Cg{.preconditioner = rowan::custom<double>("neumann", neumann_series)}.setup(a);
  std::printf("%s", solver.description().c_str());
  const auto saves_iterations = [&] {
    const rowan::SolveResult result =
        solver.solve(b, rowan::Dense<double>::zeros(exec, a.rows(), 1));
    std::printf("%s on %s after %d iterations, against %d without it\n",
                to_string(result.status()).c_str(), exec.name().c_str(),
                static_cast<int>(result.iterations()), static_cast<int>(plain));
    return result.converged() && result.iterations() < plain;
  };
  if (!saves_iterations()) return 1;

  // With the old diagonal, the series would now diverge.
  rowan::scale(10, a);
  solver.update(a);
  return saves_iterations() ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
