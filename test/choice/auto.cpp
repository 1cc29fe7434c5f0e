// `rowan::solve` without options.
#include "test/solver/methods.hpp"

namespace rowan::test {
namespace {

testing::AssertionResult mentions(const std::string& text, const std::vector<std::string>& words) {
  for (const std::string& word : words) {
    if (text.find(word) == std::string::npos)
      return testing::AssertionFailure() << text << "lacks \"" << word << '"';
  }
  return testing::AssertionSuccess();
}

/// Solves on every executor, and checks the residual, the reasons and the saved choice.
template <class V>
void expect_choice(const Entries<V>& a, const std::vector<std::string>& reasons) {
  const std::vector<V> rhs = random_values<V>(a.rows, 3);
  const double tolerance = epsilon<V> < 1e-10 ? 1.001e-8 : 1.1e-5;
  on_each_executor([&](const Executor& exec) {
    const Dense<V> b = column(exec, rhs);
    const Solution<V> solution = rowan::solve(a.on(exec), b);
    EXPECT_EQ(solution.result.status(), Status::converged) << solution.solver.description();
    EXPECT_LE(relative_residual<V>(a, b, solution.x), tolerance);
    EXPECT_TRUE(mentions(solution.solver.description(), reasons));
    const Method chosen = solution.solver.method();
    EXPECT_EQ(to_json(chosen).find("\"auto\""), std::string::npos);
    EXPECT_TRUE(rowan::solve(a.on(exec), b, chosen).result.converged());
  });
}

/// [L Bᵀ; B 0], with a constraint for every third unknown.
Entries<double> saddle_point(Size n) {
  Entries<double> a = laplacian<double>(n);
  for (Size i = 0; i < n; i += 3) {
    a.list.push_back({a.rows, i, 1});
    a.list.push_back({i, a.cols, 1});
    a.cols = ++a.rows;
  }
  return a;
}

/// A beam, whose condition grows with n⁴.
Entries<double> beam(Size n) {
  Entries<double> a{n, n};
  for (Size i = 0; i < n; ++i) {
    for (Size j = (std::max<Size>)(i - 2, 0); j < (std::min)(i + 3, n); ++j) {
      a.list.push_back({i, j, i == j ? 6.0 : std::abs(i - j) == 1 ? -4.0 : 1.0});
    }
  }
  return a;
}

TEST(Auto, StartsWithTheCheapestMethodThatSuitsTheValues) {
  expect_choice(dominant<double>(40, true, 1), {"cg with jacobi, since A is Hermitian"});
  expect_choice(dominant<float>(40, true, 1), {"cg with jacobi"});
  expect_choice(laplacian<double>(20, -1), {"cg with jacobi"});
  expect_choice(dominant<Exact>(40, true, 2), {"cg with jacobi"});
  expect_choice(dominant<Exact>(40, false, 2), {"bicgstab with", "not Hermitian"});
  expect_choice(dominant<std::complex<float>>(40, false, 2), {"bicgstab with"});
  expect_choice(saddle_point(30), {"lu, since the diagonal cannot be divided by in 10 of 40 rows"});
}

TEST(Auto, TakesMultigridWhereJacobiWouldNeedManyIterations) {
  const Executor& exec = executors().back();
  const Csr<double> plane = poisson2d<double>(exec, exec.is_host() ? 150 : 600);
  const auto b = random_dense<double>(exec, plane.rows(), 1, 1);
  const auto fine = rowan::solve(plane, b);
  EXPECT_TRUE(fine.result.converged());
  EXPECT_LE(fine.result.iterations(), 20);
  EXPECT_TRUE(mentions(fine.solver.description(), {"cg with amg, since"}));
  // A short step in time is well conditioned on any mesh.
  const auto step = rowan::solve(add_scaled_identity(0.1, plane), b);
  EXPECT_TRUE(mentions(to_json(step.solver.method()), {"jacobi"}));
}

TEST(Auto, MovesOnAndSaysWhy) {
  expect_choice(beam(250), {"cg with jacobi: stalled after", "cholesky, since"});
  expect_choice(by_rows<double>({{1, 2, 0}, {2, 1, 3}, {0, 3, 1}}),
                {"cg with jacobi: indefinite", "lu, since"});
}

TEST(Auto, TakesLeastSquaresWhereThereIsNoSolution) {
  const Entries<double> tall{3, 2, {{0, 0, 1}, {1, 1, 1}, {2, 0, 1}, {2, 1, 1}}};
  on_each_executor([&](const Executor& exec) {
    const auto fit = rowan::solve(tall.on(exec), column<double>(exec, {1, 1, 0}));
    EXPECT_EQ(fit.result.status(), Status::least_squares);
    EXPECT_TRUE(close<double>(fit.x, {1.0 / 3, 1.0 / 3}, 1e-7));
    const auto singular =
        rowan::solve(by_rows<double>({{1, 1}, {2, 2}}).on(exec), column<double>(exec, {5, 0}));
    EXPECT_EQ(singular.result.status(), Status::least_squares);
    EXPECT_TRUE(close<double>(singular.x, {0.5, 0.5}, 1e-7));
  });
}

TEST(Auto, ClaimsNoMinimumThatAnotherAttemptUndercut) {
  constexpr Size n = 12;
  Entries<double> hilbert{n, n};
  for (Size k = 0; k < n * n; ++k) {
    const Size row = k / n, col = k % n;
    hilbert.list.push_back({row, col, 1 / double(row + col + 1)});
  }
  const std::vector<double> rhs = random_values<double>(n, 2);
  on_each_executor([&](const Executor& exec) {
    const auto found = solve(exec, Auto{}, hilbert, rhs);
    EXPECT_EQ(found.result.status(), Status::stagnated);
    EXPECT_LT(found.relative_residual, 0.5 * solve(exec, Lsmr{}, hilbert, rhs).relative_residual);
  });
}

TEST(Auto, LeavesLeastSquaresAfterAnUpdate) {
  on_each_executor([](const Executor& exec) {
    auto fit =
        rowan::solve(by_rows<double>({{1, 1}, {2, 2}}).on(exec), column<double>(exec, {5, 0}));
    EXPECT_TRUE(mentions(to_json(fit.solver.method()), {"lsmr"}));
    fit.solver.update(by_rows<double>({{4, 1}, {2, 3}}).on(exec));
    EXPECT_TRUE(fit.solver.solve(column<double>(exec, {5, 0}), fit.x).converged());
    EXPECT_TRUE(mentions(to_json(fit.solver.method()), {"bicgstab"}));
  });
}

TEST(Auto, NeedsNoEntries) {
  const Entries<double> a = dominant<double>(30, false, 4);
  on_each_executor([&](const Executor& exec) {
    const Csr<double> stored = a.on(exec);
    const LinOp<double> hidden(exec, MatrixFree<double>{30, 30, [&](const auto& x, const auto& y) {
                                                          stored.apply(x, y);
                                                        }});
    const auto b = random_dense<double>(exec, 30, 1, 5);
    const auto solution = rowan::solve(hidden, b);
    EXPECT_LE(relative_residual<double>(a, b, solution.x), 1.001e-8);
    EXPECT_TRUE(mentions(solution.solver.description(), {"out of reach"}));
  });
}

TEST(Auto, CountsItsLimitsOverAllAttempts) {
  const std::vector<double> rhs = random_values<double>(250, 1);
  on_each_executor([&](const Executor& exec) {
    const auto limited = solve(exec, Auto{.stop = {.max_iterations = 40}}, beam(250), rhs);
    EXPECT_EQ(limited.result.status(), Status::max_iterations);
    EXPECT_EQ(limited.result.iterations(), 40);
    EXPECT_NEAR(limited.result.relative_residual() / limited.relative_residual, 1, 1e-6);
    const Auto impatient{.callback = [](const Progress& p) { return p.iterations < 5; }};
    EXPECT_EQ(solve(exec, impatient, beam(250), rhs).result.status(), Status::cancelled);
    const auto exacting = solve(exec, Auto{.stop = {.rtol = 1e-20}}, beam(250), rhs);
    EXPECT_EQ(exacting.result.status(), Status::stagnated);
    EXPECT_LT(exacting.relative_residual, 1e-7);
  });
  EXPECT_TRUE(throws<ArgumentError>(
      [] { (void)Auto{.stop = {.rtol = -1}}.setup(beam(3).on(reference())); }, {"auto", "rtol"}));
}

TEST(Auto, ReportsANanAtOnce) {
  on_each_executor([](const Executor& exec) {
    const auto a = by_rows<double>({{2, not_a_number<double>}, {1, 2}});
    EXPECT_EQ(solve<double>(exec, Auto{}, a, {1, 1}).result.status(), Status::not_finite);
    EXPECT_EQ(solve<double>(exec, Auto{}, beam(2), {1, not_a_number<double>}).result.status(),
              Status::not_finite);
  });
}

TEST(Auto, ChoosesAgainForValuesThatItsMethodRefuses) {
  Entries<double> changed = laplacian<double>(12);
  changed.list[0].value = 0;
  on_each_executor([&](const Executor& exec) {
    auto solver = Auto{}.setup(laplacian<double>(12).on(exec));
    solver.update(changed.on(exec));
    const auto b = random_dense<double>(exec, 12, 1, 1);
    const auto x = Dense<double>::zeros(exec, 12, 1);
    EXPECT_TRUE(solver.solve(b, x).converged());
    EXPECT_LE(relative_residual<double>(changed, b, x), 1e-8);
    EXPECT_TRUE(mentions(solver.description(), {"chose again"}));
  });
}

TEST(Auto, NeverClaimsMoreThanItReachedOnRandomMatrices) {
  int solved = 0;
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    // Without a diagonal of its own, so some are singular.
    const Size n = 5 + Size(seed);
    const auto a = with_row_lengths<double>(std::vector<Size>(n, 2 + Size(seed % 4)), n, seed);
    on_each_executor([&](const Executor& exec) {
      const auto found = solve(exec, Auto{}, a, random_values<double>(n, seed));
      EXPECT_NEAR(found.result.relative_residual(), found.relative_residual, 1e-7) << seed;
      EXPECT_LE(found.relative_residual, found.result.converged() ? 1.001e-8 : 1.0) << seed;
      solved += found.result.converged() ? 1 : 0;
    });
  }
  EXPECT_GT(solved, 0);
}

}  // namespace
}  // namespace rowan::test
