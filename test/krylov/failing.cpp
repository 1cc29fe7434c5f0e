// Limits, breakdowns, and systems that a method cannot solve.
#include <limits>

#include "test/krylov/harness.hpp"

namespace rowan::test::krylov {
namespace {

using Rows = std::vector<std::vector<Exact>>;

Outcome attempt(const Executor& exec, const Method& method, const Rows& a, const Values& b) {
  return real_double.solve(exec, method, by_rows(a), b);
}

/// A failure has to leave an x that is no worse than the start.
void expect_failure(const Outcome& s, Status status) {
  EXPECT_EQ(s.result.status(), status);
  EXPECT_LE(s.relative_residual, 1);
  EXPECT_NEAR(s.result.relative_residual(), s.relative_residual, 1e-12);
}

TEST(Limits, TheIterationLimitIsExact) {
  const Matrix a = laplacian<Exact>(200);
  for (const Size limit : {0, 1, 11, 64, 65}) {
    with_all_methods({{.max_iterations = limit}}, [&](const Executor& exec, const Method& method) {
      const Outcome s = real_double.solve(exec, method, a, values_of(real_double, 200));
      EXPECT_EQ(s.result.status(), Status::max_iterations);
      EXPECT_EQ(s.result.iterations(), limit);
      EXPECT_NEAR(s.result.relative_residual() / s.relative_residual, 1, 1e-9);
    });
  }
}

TEST(Limits, AMinimalResidualMethodStoppedAtOnceStillUpdatesX) {
  const Stop stop{.max_iterations = 1};
  on_each_executor([&](const Executor& exec) {
    for (const Method& method : {Method(Minres{stop}), Method(Gcr{stop}),
                                 Method(Gmres{.stop = stop, .basis = StoredAs::float32})}) {
      const Outcome s = real_double.solve(exec, method, diagonal_of({1, 2, 3}), {1, 1, 1});
      expect_failure(s, Status::max_iterations);
      EXPECT_LE(distance(s.x, Values(3, 3.0 / 7)), 1e-7);
    }
  });
}

TEST(Limits, AToleranceBeyondThePrecisionIsNotMet) {
  const Matrix a = dominant_of(real_double, 40, true);
  with_all_methods({{.rtol = 1e-20}, Jacobi{}}, [&](const Executor& exec, const Method& method) {
    const Outcome s = real_double.solve(exec, method, a, values_of(real_double, 40));
    EXPECT_TRUE(s.result.status() == Status::stagnated || s.result.status() == Status::breakdown)
        << to_string(s.result.status());
    EXPECT_LE(s.relative_residual, 1e-15);
  });
}

TEST(Limits, InvalidOptionsAreNamedWithTheirPath) {
  const Csr<double> a = laplacian<double>(3).on(reference());
  const std::pair<Method, const char*> cases[] = {
      {Idr{.s = 0}, "idr: s must"},
      {Fcg{{}, Gcr{.restart = -1}}, "fcg.preconditioner.gcr: restart"},
      {Minres{{.rtol = -1}}, "minres: stop.rtol"}};
  for (const auto& bad : cases) {
    EXPECT_TRUE(throws<ArgumentError>([&] { bad.first.setup(a); }, {bad.second}));
  }
}

TEST(Failures, ABadlyScaledMatrixConvergesOnlyWithTheRightX) {
  const Matrix a = diagonal_of({1e10, 1, 2});
  const Values expected = {1e-10, 1, 0.5};
  with_all_methods({}, [&](const Executor& exec, const Method& method) {
    const Outcome s = real_double.solve(exec, method, a, {1, 1, 1});
    EXPECT_EQ(s.result.converged(), s.relative_residual <= 1e-8);
  });
  on_each_executor([&](const Executor& exec) {
    const Outcome s = real_double.solve(exec, Minres{}, a, {1, 1, 1});
    EXPECT_TRUE(s.result.converged());
    EXPECT_TRUE(close(column(exec, s.x), expected, 2e-8));
  });
}

TEST(Failures, NanOrInfinityIsReportedAndLeavesXAlone) {
  for (const double bad : {not_a_number<double>, std::numeric_limits<double>::infinity()}) {
    on_each_executor([&](const Executor& on) {
      const Method m = by_rows<double>({{bad, 0}, {0, 1}}).on(on);
      with_all_methods({{}, m}, [&](const Executor& exec, const Method& method) {
        if (exec.name() != on.name()) return;
        expect_failure(attempt(exec, method, {{2, 1}, {1, 2}}, {1, 1}), Status::not_finite);
      });
    });
  }
}

TEST(Failures, ASolverIsSoundAfterNanHasFilledItsWorkspace) {
  const Entries<double> a = dominant<double>(20, true, 1);
  int healthy_calls = 0;
  const Method spoils = custom<double>("spoils", [&](const LinOp<double>& p) {
    const auto apply = [&](const Dense<const double>& x, const Dense<double>& y) {
      copy(x, y);
      if (--healthy_calls < 0) fill(not_a_number<double>, y);
    };
    return LinOp<double>(p.executor(), {p.rows(), p.cols(), apply});
  });
  with_all_methods({{.check_every = 5}, spoils}, [&](const Executor& exec, const Method& method) {
    const auto solver = method.setup(a.on(exec));
    const auto b = random_dense<double>(exec, 20, 1, 2), x = Dense<double>::zeros(exec, 20, 1);
    healthy_calls = 2;
    EXPECT_EQ(solver.solve(b, x).status(), Status::not_finite);
    healthy_calls = 100'000;
    EXPECT_TRUE(solver.solve(b, x).converged());
  });
}

TEST(Failures, AnIndefiniteMatrixOrPreconditionerIsNamed) {
  const Rows a = {{2, 1, 0}, {1, -3, 1}, {0, 1, 1}};
  on_each_executor([&](const Executor& exec) {
    for (const Inverse inverse : inverses) {
      const Method m = real_double.preconditioner(inverse);
      expect_failure(attempt(exec, Fcg{{}, m}, a, {1, 1, 1}), Status::indefinite);
      expect_failure(attempt(exec, PipelinedCg{{}, m}, a, {1, 1, 1}), Status::indefinite);
      const Outcome s = attempt(exec, Minres{{}, m}, a, {1, 1, 1});
      if (inverse != Inverse::none) expect_failure(s, Status::indefinite);
      EXPECT_EQ(s.result.converged(), inverse == Inverse::none);
    }
    // (b, M b) is 0.
    const Method m = by_rows<double>({{1, 0}, {0, -1}}).on(exec);
    for (const Method& method :
         {Method(Fcg{{}, m}), Method(PipelinedCg{{}, m}), Method(Minres{{}, m})}) {
      expect_failure(attempt(exec, method, {{2, 0}, {0, 1}}, {1, 1}), Status::indefinite);
    }
  });
}

TEST(Failures, ABreakdownAtOnceIsReported) {
  const Rows skew = {{0, 1}, {-1, 0}}, zero = {{0, 0}, {0, 0}};
  on_each_executor([&](const Executor& exec) {
    expect_failure(attempt(exec, Cgs{}, skew, {1, 2}), Status::breakdown);
    expect_failure(attempt(exec, Gcr{}, skew, {1, 2}), Status::breakdown);
    expect_failure(attempt(exec, Minres{}, zero, {1, 2}), Status::breakdown);
  });
  with_general_methods({}, [&](const Executor& exec, const Method& method) {
    expect_failure(attempt(exec, method, zero, {1, 2}), Status::breakdown);
  });
}

TEST(Failures, AVanishingRhoIsOvercomeByARestart) {
  with_general_methods({}, [](const Executor& exec, const Method& method) {
    const Outcome s = attempt(exec, method, {{2, 0, 0}, {-1, 2, 0}, {0, -1, 2}}, {8, 0, 0});
    EXPECT_TRUE(s.result.converged());
    EXPECT_LE(distance(s.x, {4, 2, 1}), 1e-7);
  });
}

TEST(Failures, OneTriangleIsNeverSolvedAsTheMirroredMatrix) {
  with_all_methods({{.max_iterations = 100}}, [](const Executor& exec, const Method& method) {
    const Outcome s = attempt(exec, method, {{4, 0, 0}, {-1, 4, 0}, {0, -1, 4}}, {4, 7, 10});
    EXPECT_TRUE(!s.result.converged() || distance(s.x, {1, 2, 3}) <= 1e-7);
    EXPECT_NEAR(s.result.relative_residual(), s.relative_residual,
                1e-9 * (1 + s.relative_residual));
  });
}

TEST(Failures, ASingularSystemIsSolvedOnlyIfItHasASolution) {
  const Rows neumann = {{1, -1, 0}, {-1, 2, -1}, {0, -1, 1}};
  with_all_methods({{.max_iterations = 60}}, [&](const Executor& exec, const Method& method) {
    EXPECT_LE(attempt(exec, method, neumann, {1, 2, -3}).relative_residual, 1e-8);
    for (const Outcome& s : {attempt(exec, method, neumann, {1, 2, 3}),
                             attempt(exec, method, {{1, 0}, {0, 0}}, {1, 1}),
                             attempt(exec, method, {{3, 1, 7}, {1, 5, 2}, {4, 6, 9}}, {1, 1, 5})}) {
      EXPECT_FALSE(s.result.converged());
      EXPECT_TRUE(std::isfinite(distance(s.x, Values(s.x.size(), 1))));
    }
  });
}

// Small integers make exact zeros, and so breakdowns, common.
TEST(Failures, OnSeededSmallSystemsConvergedIsTrueAndXIsFinite) {
  std::mt19937_64 bits(1);
  const auto digit = [&] { return double(bits() % 5) - 2; };
  int converged = 0;
  for (int trial = 0; trial < 40; ++trial) {
    const std::size_t n = 2 + bits() % 3;
    Rows a(n, Values(n));
    Values b(n, 1);
    for (std::size_t i = 0; i < n; ++i) {
      if (i > 0) b[i] = digit();
      for (std::size_t j = 0; j < n; ++j) a[i][j] = j < i && trial % 2 == 0 ? a[j][i] : digit();
    }
    with_all_methods({{.max_iterations = 40}}, [&](const Executor& exec, const Method& method) {
      const Outcome s = attempt(exec, method, a, b);
      converged += s.result.converged() ? 1 : 0;
      EXPECT_LE(s.relative_residual, s.result.converged() ? 1.01e-8 : 1e300) << trial;
    });
  }
  EXPECT_GT(converged, 200);
}

}  // namespace
}  // namespace rowan::test::krylov
