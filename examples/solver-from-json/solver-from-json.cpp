// solver-from-json [executor] [configuration.json]
// Takes the solver from JSON, so that trying another needs no compiler.
#include <cstdio>
#include <rowan/rowan.hpp>

constexpr const char* built_in = R"({
  "type": "gmres",
  "stop": {"rtol": 1e-10},
  "restart": 20,
  "preconditioner": {"type": "reordered", "method": {"type": "ilu", "level": 1}}
})";

int main(int argc, char** argv) try {
  if (argc > 3) throw rowan::ArgumentError("usage: solver-from-json [executor] [FILE]");
  const auto exec = argc > 1 ? rowan::executor_by_name(argv[1]) : rowan::best_executor();
  const rowan::Method method = argc > 2 ? rowan::read_method(argv[2]) : rowan::from_json(built_in);

  const auto a = rowan::convection_diffusion2d<double>(exec, 40);
  const auto b = rowan::Dense<double>::filled(exec, a.rows(), 1, 1.0);
  const auto [x, result, solver] = rowan::solve(a, b, method);
  std::printf("%s%s after %d iterations, with a residual of %.1e\n\n", solver.description().c_str(),
              to_string(result.status()).c_str(), static_cast<int>(result.iterations()),
              result.relative_residual());

  // Without a method, Rowan chooses one, and that choice is a configuration too.
  const auto chosen = rowan::solve(a, b);
  std::printf("Rowan's own choice:\n%s\n", to_json(chosen.solver.method()).c_str());
  return result.converged() && chosen.result.converged() ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
