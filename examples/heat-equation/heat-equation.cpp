// heat-equation [executor]
// Takes implicit time steps of growing length. Each changes the matrix's values and not its
// pattern, so `update` does only the numeric part of the set-up again.
#include <cmath>
#include <cstdio>
#include <numbers>
#include <rowan/rowan.hpp>
#include <vector>

int main(int argc, char** argv) try {
  if (argc > 2) throw rowan::ArgumentError("usage: heat-equation [executor]");
  const auto exec = argc > 1 ? rowan::executor_by_name(argv[1]) : rowan::best_executor();

  // u' = Δu on the unit square, with u = 0 on the boundary. K is -h² Δ.
  const int points = 48;
  const int n = points * points;
  const double h = 1.0 / (points + 1);
  const auto k = rowan::poisson2d<double>(exec, points);
  const auto identity = rowan::add_scaled_identity(1.0, 0.0, k);

  // Two waves, each of which keeps its shape and fades at a rate of its own.
  const double pi_h = std::numbers::pi * h;
  const auto rate = [&](int wave) { return (4 - 4 * std::cos(wave * pi_h)) / (h * h); };
  const auto waves = [&](double slow, double fast) {
    std::vector<double> u;
    for (int y = 1; y <= points; ++y) {
      for (int x = 1; x <= points; ++x) {
        u.push_back(slow * std::sin(x * pi_h) * std::sin(y * pi_h) +
                    fast * std::sin(3 * x * pi_h) * std::sin(3 * y * pi_h));
      }
    }
    return rowan::Dense<double>::from_host(exec, n, 1, u);
  };
  double slow = 1, fast = 1;
  const auto u = waves(slow, fast);
  const auto before = u.clone();

  // A step of backward Euler solves (I + dt K / h²) u = before.
  const rowan::AddPlan<> sum(identity, k);
  const auto a = sum.add(1, identity, 1, k);
  auto solver = rowan::Cg{.stop = {.rtol = 1e-10}, .preconditioner = rowan::Ssor{}}.setup(a);
  double time = 0;
  for (int step = 0; step < 8; ++step) {
    const double dt = std::ldexp(1e-4, step);
    sum.add(1, identity, dt / (h * h), k, a);
    solver.update(a);
    rowan::copy(u, before);
    const rowan::SolveResult result = solver.solve(before, u);  // the last step is the guess

    time += dt;
    slow /= 1 + dt * rate(1);
    fast /= 1 + dt * rate(3);
    std::printf("t = %.4f: %s after %d iterations\n", time, to_string(result.status()).c_str(),
                static_cast<int>(result.iterations()));
    if (!result.converged()) return 1;
  }

  rowan::axpby(-1, waves(slow, fast), 1, u);
  const double error = h * rowan::norm(u);
  std::printf("the error on %s is %.1e\n", exec.name().c_str(), error);
  return error < 1e-8 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
