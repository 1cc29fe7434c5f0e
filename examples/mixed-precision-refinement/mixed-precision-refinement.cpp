// mixed-precision-refinement [executor]
// Iterates in single precision, and refines the result to an accuracy that only double can hold.
#include <cstdio>
#include <rowan/rowan.hpp>

int main(int argc, char** argv) try {
  if (argc > 2) throw rowan::ArgumentError("usage: mixed-precision-refinement [executor]");
  const auto exec = argc > 1 ? rowan::executor_by_name(argv[1]) : rowan::best_executor();

  const auto a = rowan::poisson3d<double>(exec, 20);
  const auto expected = rowan::Dense<double>::filled(exec, a.rows(), 1, 0.1);
  const auto b = rowan::Dense<double>::zeros(exec, a.rows(), 1);
  a.apply(expected, b);

  // Each step takes the residual in double precision, and gains four digits with CG in single.
  const rowan::Cg inner{.stop = {.rtol = 1e-4}, .preconditioner = rowan::Jacobi{}};
  const rowan::Refinement method{.stop = {.rtol = 1e-13},
                                 .preconditioner = rowan::Precision{inner},
                                 .callback = [](const rowan::Progress& progress) {
                                   std::printf("step %d: residual %.1e\n",
                                               static_cast<int>(progress.iterations),
                                               progress.relative_residual);
                                   return true;
                                 }};
  const auto x = rowan::Dense<double>::zeros(exec, a.rows(), 1);
  const rowan::SolveResult result = method.setup(a).solve(b, x);

  rowan::axpby(-1, expected, 1, x);
  const double error = rowan::norm(x) / rowan::norm(expected);
  std::printf("%s on %s, with an error of %.1e\n", to_string(result.status()).c_str(),
              exec.name().c_str(), error);
  return result.converged() && error < 1e-11 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
