// Residuals that rounding makes look smaller than they are.
#include <cmath>

#include "test/solver/methods.hpp"

namespace rowan::test {
namespace {

constexpr double heavy = 0x1p40;

/// The first row's product is far coarser than the tolerance, and rounds to zero for many an x.
Entries<double> unbalanced() { return by_rows<double>({{heavy, -3 * heavy}, {1, 1}}); }

double exact_relative_residual(const std::vector<double>& x, double sum) {
  return std::hypot(heavy * std::fma(-3, x[1], x[0]), sum - x[0] - x[1]) / std::abs(sum);
}

TEST(Rounding, ACsrNeverConvergesByChance) {
  on_each_executor([](const Executor& exec) {
    for (const Method& method : {Method(Lu{}), Method(Auto{}), Method(Gmres{}), Method(Lsmr{})}) {
      const auto solver = method.setup(unbalanced().on(exec));
      int refused = 0;
      for (const double sum : random_values<double>(40, 1)) {
        const auto x = column<double>(exec, {3 * (sum / 4), sum / 4});
        const SolveResult result = solver.solve(column<double>(exec, {0, sum}), x);
        const double exact = exact_relative_residual(x.to_vector(), sum);
        EXPECT_TRUE(exact <= 1e-8 || !result.converged()) << sum << ": " << exact;
        refused += result.converged() ? 0 : 1;
      }
      EXPECT_GT(refused, 0);
    }
  });
}

TEST(Rounding, AnExactSolutionConvergesHoweverCoarseTheProduct) {
  on_each_executor([](const Executor& exec) {
    const auto solver = Gmres{}.setup(unbalanced().on(exec));
    const SolveResult result =
        solver.solve(column<double>(exec, {0, 4}), column<double>(exec, {3, 1}));
    EXPECT_EQ(result.status(), Status::converged);
    EXPECT_EQ(result.residual(), 0);
  });
}

TEST(Rounding, AnotherOperatorIsNotBelievedBelowItsRounding) {
  on_each_executor([](const Executor& exec) {
    const auto a = convert<Ell<double>>(unbalanced().on(exec));
    for (const Method& method : {Method(Gmres{}), Method(Lsmr{})}) {
      const auto solver = method.setup(a);
      for (const double sum : random_values<double>(40, 1)) {
        const auto x = column<double>(exec, {3 * (sum / 4), sum / 4});
        EXPECT_FALSE(solver.solve(column<double>(exec, {0, sum}), x).converged()) << sum;
      }
    }
  });
}

TEST(Rounding, LongRowsCountInFull) {
  constexpr Size n = 1100;
  Entries<Exact> a = laplacian<Exact>(n);
  const std::vector<Exact> values = random_values<Exact>(n, 2);
  for (Size i = 0; i < n; ++i) {
    a.list.push_back({i, i, 3});
    for (const Size row : {0, 1, 500}) {
      if (i >= row) a.list.push_back({row, i, values[i] / 64.0});
    }
  }
  on_each_executor([&](const Executor& exec) {
    const auto b = random_dense<Exact>(exec, n, 2, 3);
    const auto x = Dense<Exact>::zeros(exec, n, 2);
    const SolveResult result = Gmres{}.setup(a.on(exec)).solve(b, x);
    EXPECT_TRUE(result.converged());
    for (Size j = 0; j < 2; ++j) {
      EXPECT_NEAR(result.column(j).relative_residual(),
                  relative_residual<Exact>(a, b.column(j), x.column(j)), 1e-14);
    }
  });
}

}  // namespace
}  // namespace rowan::test
