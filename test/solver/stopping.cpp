// Limits, callbacks, and the statuses of systems that cannot be solved.
#include <limits>

#include "test/solver/methods.hpp"

namespace rowan::test {
namespace {

bool is_finite(const Dense<double>& x) { return std::isfinite(norm(x)); }

TEST(Stopping, GmresStoppedInsideACycleStillUpdatesX) {
  on_each_executor([](const Executor& exec) {
    const auto a = by_rows<double>({{1, 0, 0}, {0, 2, 0}, {0, 0, 3}});
    const Solved<double> s = solve<double>(exec, Gmres{{.max_iterations = 1}}, a, {1, 1, 1});
    EXPECT_EQ(s.result.status(), Status::max_iterations);
    EXPECT_TRUE(close(s.x, {3.0 / 7, 3.0 / 7, 3.0 / 7}, 1e-14));
    EXPECT_NEAR(s.result.relative_residual(), std::sqrt(1.0 / 7), 1e-14);
    EXPECT_NEAR(s.result.residual(), std::sqrt(3.0 / 7), 1e-14);
  });
}

TEST(Stopping, TheIterationLimitIsExact) {
  for (const Size limit : {0, 1, 11, 25}) {
    with_each_method({{.max_iterations = limit}}, [&](const Executor& exec, const Method& method) {
      const Solved<double> s =
          solve(exec, method, laplacian<double>(200), random_values<double>(200, 1));
      EXPECT_EQ(s.result.status(), Status::max_iterations);
      EXPECT_EQ(s.result.iterations(), limit);
      EXPECT_NEAR(s.result.relative_residual(), s.relative_residual, 1e-12);
    });
  }
}

TEST(Stopping, AnAbsoluteToleranceAloneDecides) {
  const Entries<double> a = dominant<double>(100, true, 1);
  for (const double atol : {1e-2, 1e-11}) {
    with_each_method({{.atol = atol}}, [&](const Executor& exec, const Method& method) {
      const SolveResult result = solve(exec, method, a, random_values<double>(100, 2)).result;
      EXPECT_TRUE(result.converged());
      EXPECT_LE(result.residual(), atol);
      EXPECT_GE(result.residual(), atol / 100);
    });
  }
}

TEST(Stopping, TheResultDoesNotDependOnHowOftenTheHostLooks) {
  const Entries<double> a = dominant<double>(400, true, 1);
  std::vector<std::vector<double>> first;
  for (const Size every : {1, 4, 100}) {
    std::size_t run = 0;
    with_each_method({{.check_every = every}, Jacobi{}},
                     [&](const Executor& exec, const Method& method) {
                       const auto b = random_dense<double>(exec, 400, 2, 2);
                       const auto x = Dense<double>::filled(exec, 400, 2, 1);
                       scale(1e-6, b.column(1));
                       const SolveResult result = method.setup(a.on(exec)).solve(b, x);
                       EXPECT_TRUE(result.converged());
                       std::vector<double> outcome = x.to_vector();
                       outcome.push_back(double(result.column(0).iterations()));
                       if (every == 1) first.push_back(outcome);
                       EXPECT_TRUE(outcome == first[run++]) << every;
                     });
  }
}

TEST(Stopping, TheCallbackSeesEachIterationAndCanCancel) {
  std::vector<Progress> seen;
  const Callback callback = [&](const Progress& progress) {
    seen.push_back(progress);
    return progress.iterations < 25;
  };
  with_each_method({{}, {}, callback}, [&](const Executor& exec, const Method& method) {
    seen.clear();
    const Solved<double> s =
        solve(exec, method, laplacian<double>(200), random_values<double>(200, 1));
    EXPECT_EQ(s.result.status(), Status::cancelled);
    EXPECT_EQ(s.result.iterations(), 25);
    ASSERT_EQ(seen.size(), 25U);
    EXPECT_NEAR(seen.back().relative_residual, s.relative_residual, 1e-9);
    EXPECT_NEAR(s.result.relative_residual(), s.relative_residual, 1e-12);
  });
}

TEST(Stopping, ASolverOutlivesAnExceptionFromItsCallback) {
  bool armed = true;
  const Callback callback = [&](const Progress&) { return armed ? throw Error("stop") : true; };
  with_each_method({{}, {}, callback}, [&](const Executor& exec, const Method& method) {
    const auto solver = method.setup(laplacian<double>(3).on(exec));
    const auto b = column<double>(exec, {0, 0, 4});
    const auto x = Dense<double>::zeros(exec, 3, 1);
    armed = true;
    EXPECT_TRUE(throws<Error>([&] { (void)solver.solve(b, x); }, {"stop"}));
    armed = false;
    EXPECT_TRUE(solver.solve(b, x).converged());
  });
}

TEST(Stopping, TheTimeLimitEndsASolve) {
  with_each_method({{.max_seconds = 0}}, [](const Executor& exec, const Method& method) {
    EXPECT_EQ(solve<double>(exec, method, laplacian<double>(3), {0, 0, 4}).result.status(),
              Status::time_limit);
  });
  with_each_method({{.max_seconds = 600}}, [](const Executor& exec, const Method& method) {
    EXPECT_TRUE(solve<double>(exec, method, laplacian<double>(3), {0, 0, 4}).result.converged());
  });
}

TEST(Stopping, InvalidOptionsAreNamedWithTheirPath) {
  const Csr<double> a = laplacian<double>(3).on(reference());
  const double infinity = std::numeric_limits<double>::infinity();
  const std::vector<std::pair<Stop, std::string>> cases = {
      {{.rtol = -1}, "rtol"},
      {{.rtol = not_a_number<double>}, "rtol"},
      {{.atol = infinity}, "atol"},
      {{.max_iterations = -1}, "max_iterations"},
      {{.max_seconds = -1}, "max_seconds"},
      {{.check_every = 0}, "check_every"}};
  for (const auto& bad : cases) {
    EXPECT_TRUE(throws<ArgumentError>([&] { Gmres{.preconditioner = Cg{bad.first}}.setup(a); },
                                      {"gmres.preconditioner.cg: stop." + bad.second}));
  }
  EXPECT_TRUE(throws<ArgumentError>([&] { Gmres{.restart = 0}.setup(a); }, {"gmres: restart"}));
}

TEST(Honesty, AToleranceBeyondThePrecisionEndsInStagnation) {
  const Entries<double> a = dominant<double>(300, true, 1);
  with_each_method({{.rtol = 1e-20}}, [&](const Executor& exec, const Method& method) {
    const Solved<double> s = solve(exec, method, a, random_values<double>(300, 2));
    EXPECT_EQ(s.result.status(), Status::stagnated);
    EXPECT_LE(s.relative_residual, 1e-15);
  });
}

TEST(Honesty, ConvergedHoldsInExactArithmeticWhereRoundingIsAsLargeAsTheTolerance) {
  // Every other link is so stiff that rounding in A x is about 1e-8 of b. The entries are powers of
  // two apart, so each link's force is exact when taken from the difference of its ends.
  const Size n = 400;
  int converged = 0;
  int stagnated = 0;
  for (int exponent = 20; exponent <= 28; ++exponent) {
    const auto stiffness = [&](Size link) { return link % 2 == 0 ? std::ldexp(1.0, exponent) : 1; };
    Entries<double> a{n, n};
    for (Size i = 0; i < n; ++i) {
      a.list.push_back({i, i, 1});
      if (i + 1 == n) break;
      const double k = stiffness(i);
      a.list.insert(a.list.end(), {{i, i, k}, {i + 1, i + 1, k}, {i, i + 1, -k}, {i + 1, i, -k}});
    }
    const std::vector<double> b = random_values<double>(n, 1);
    on_each_executor([&](const Executor& exec) {
      const Solved<double> s = solve(exec, Cg{}, a, b);
      stagnated += s.result.status() == Status::stagnated ? 1 : 0;
      if (!s.result.converged()) return;
      ++converged;
      const std::vector<double> x = s.x.to_vector();
      std::vector<double> r = b;
      for (std::size_t i = 0; i < x.size(); ++i) {
        const double force = i + 1 < x.size() ? stiffness(Size(i)) * (x[i] - x[i + 1]) : 0;
        r[i] -= x[i] + force;
        if (i + 1 < x.size()) r[i + 1] += force;
      }
      EXPECT_LE(norm(column(reference(), r)), 1e-8 * norm(column(reference(), b))) << exponent;
    });
  }
  EXPECT_GT(converged, 0);
  EXPECT_GT(stagnated, 0);
}

TEST(Honesty, AResidualThatRoundsToZeroDoesNotMeetAToleranceBelowThePrecision) {
  with_each_method({{.rtol = 1e-12}}, [](const Executor& exec, const Method& method) {
    const Solved<float> s = solve<float>(exec, method, by_rows<float>({{3}}), {1});
    EXPECT_EQ(s.result.status(), Status::stagnated);
    EXPECT_TRUE(close(s.x, {1.0F / 3}, 2 * epsilon<float>));
  });
}

TEST(Honesty, AFailedSolveNeverLeavesXWorseThanItWas) {
  // A Neumann problem whose right-hand side is slightly out of reach, from a good start.
  Entries<double> a = laplacian<double>(100);
  a.list.insert(a.list.end(), {{0, 0, -1}, {99, 99, -1}});
  const std::vector<double> start = random_values<double>(100, 1);
  std::vector<double> rhs;
  for (const Exact entry : product(a, start).values) rhs.push_back(entry.real() + 1e-5);
  rhs[3] += 1e-3;
  int gave_up = 0;
  with_each_method({}, [&](const Executor& exec, const Method& method) {
    const auto b = column(exec, rhs);
    const auto x = column(exec, start);
    const double before = relative_residual(a, b, x);
    const SolveResult result = method.setup(a.on(exec)).solve(b, x);
    EXPECT_FALSE(result.converged());
    if (result.status() == Status::max_iterations) return;
    ++gave_up;
    EXPECT_LE(result.relative_residual(), before * (1 + 1e-9));
    EXPECT_NEAR(result.relative_residual(), relative_residual(a, b, x), before / 100);
  });
  EXPECT_GT(gave_up, 0);
}

TEST(Honesty, ABadlyScaledMatrixConvergesOnlyWithTheRightX) {
  const auto a = by_rows<double>({{1e10, 0, 0}, {0, 1, 0}, {0, 0, 2}});
  with_each_method({}, [&](const Executor& exec, const Method& method) {
    const Solved<double> s = solve<double>(exec, method, a, {1, 1, 1});
    EXPECT_TRUE(s.result.converged());
    EXPECT_TRUE(close(s.x, {1e-10, 1, 0.5}, 2e-8));
  });
}

TEST(Honesty, NanOrInfinityInTheInputIsReportedAndLeavesXAlone) {
  for (const double bad : {not_a_number<double>, std::numeric_limits<double>::infinity()}) {
    with_each_method({}, [&](const Executor& exec, const Method& method) {
      for (const Solved<double>& s :
           {solve<double>(exec, method, by_rows<double>({{2, bad}, {bad, 2}}), {1, 1}),
            solve<double>(exec, method, laplacian<double>(2), {1, bad})}) {
        EXPECT_EQ(s.result.status(), Status::not_finite);
        EXPECT_EQ(s.x.to_vector(), (std::vector<double>{0, 0}));
      }
      const auto solver = method.setup(laplacian<double>(2).on(exec));
      EXPECT_EQ(solver.solve(column<double>(exec, {1, 1}), column<double>(exec, {bad, 0})).status(),
                Status::not_finite);
    });
  }
}

TEST(Honesty, ANanInXIsSeenEvenWhereNoEntryOfAMeetsIt) {
  with_each_method({}, [](const Executor& exec, const Method& method) {
    const auto solver = method.setup(by_rows<double>({{1, 0}, {0, 0}}).on(exec));
    const auto x = column<double>(exec, {0, not_a_number<double>});
    EXPECT_EQ(solver.solve(column<double>(exec, {1, 0}), x).status(), Status::not_finite);
  });
}

TEST(Honesty, ASolutionBeyondTheTypesRangeIsNotConverged) {
  with_each_method({}, [](const Executor& exec, const Method& method) {
    EXPECT_EQ(solve<double>(exec, method, by_rows<double>({{1e-200}}), {1e200}).result.status(),
              Status::not_finite);
    EXPECT_FALSE(
        solve<double>(exec, method, by_rows<double>({{1e200}}), {1e-200}).result.converged());
  });
}

TEST(Honesty, CgReportsAnIndefiniteMatrixOrPreconditioner) {
  on_each_executor([](const Executor& exec) {
    const auto a = by_rows<double>({{2, 1, 0}, {1, -3, 1}, {0, 1, 1}});
    for (const Method& preconditioner : {Method(), Method(Jacobi{})}) {
      const Solved<double> s = solve<double>(exec, Cg{{}, preconditioner}, a, {1, 1, 1});
      EXPECT_EQ(s.result.status(), Status::indefinite);
      EXPECT_NEAR(s.result.relative_residual(), s.relative_residual, 1e-12 * s.relative_residual);
    }
    EXPECT_TRUE(solve<double>(exec, Gmres{}, a, {1, 1, 1}).result.converged());
  });
}

TEST(Honesty, CgOnOneTriangleDoesNotSolveTheMirroredMatrix) {
  const auto a = by_rows<double>({{4, 0, 0}, {-1, 4, 0}, {0, -1, 4}});
  on_each_executor([&](const Executor& exec) {
    const Solved<double> s = solve<double>(exec, Cg{}, a, {4, 7, 10});
    EXPECT_EQ(s.result.converged(), bool(close(s.x, {1, 2, 3}, 1e-7)));
    EXPECT_TRUE(close(solve<double>(exec, Gmres{}, a, {4, 7, 10}).x, {1, 2, 3}, 1e-7));
  });
}

TEST(Honesty, ABreakdownAtOnceIsReportedWithAFiniteX) {
  on_each_executor([](const Executor& exec) {
    const Solved<double> skew =
        solve<double>(exec, Bicgstab{}, by_rows<double>({{0, 1}, {-1, 0}}), {1, 2});
    const Solved<double> zero = solve<double>(exec, Gmres{}, Entries<double>{2, 2}, {1, 2});
    for (const Solved<double>& s : {skew, zero}) {
      EXPECT_EQ(s.result.status(), Status::breakdown);
      EXPECT_EQ(s.result.relative_residual(), 1);
    }
  });
}

TEST(Honesty, AResidualThatExplodesIsDivergedAndLeavesXAlone) {
  on_each_executor([](const Executor& exec) {
    const Solved<double> s =
        solve<double>(exec, Bicgstab{}, by_rows<double>({{1e-20, 1}, {1, 0}}), {1, 0});
    EXPECT_EQ(s.result.status(), Status::diverged);
    EXPECT_EQ(s.x.to_vector(), (std::vector<double>{0, 0}));
  });
}

TEST(Honesty, ASingularSystemIsSolvedOnlyIfItHasASolution) {
  const auto neumann = by_rows<double>({{1, -1, 0}, {-1, 2, -1}, {0, -1, 1}});
  const auto empty_row = by_rows<double>({{1, 0}, {0, 0}});
  with_each_method({}, [&](const Executor& exec, const Method& method) {
    EXPECT_LE(solve<double>(exec, method, neumann, {1, 2, -3}).relative_residual, 1e-8);
    for (const Solved<double>& s : {solve<double>(exec, method, neumann, {1, 2, 3}),
                                    solve<double>(exec, method, empty_row, {1, 1})}) {
      EXPECT_FALSE(s.result.converged());
      EXPECT_TRUE(is_finite(s.x));
    }
  });
}

TEST(Honesty, NoSeededSingularSystemWithoutASolutionConverges) {
  std::mt19937_64 bits(1);
  const auto digit = [&] { return double(bits() % 9 + 1); };
  for (int trial = 0; trial < 40; ++trial) {
    // The last row is the sum of the others, and the last entry of b is not.
    std::vector<std::vector<double>> rows = {{3, 1, 7}, {1, 5, 2}, {}};
    if (trial > 0) rows = {{digit(), digit(), digit()}, {digit(), digit(), digit()}, {}};
    for (std::size_t j = 0; j < 3; ++j) rows[2].push_back(rows[0][j] + rows[1][j]);
    with_each_method({{.max_iterations = 60}}, [&](const Executor& exec, const Method& method) {
      EXPECT_FALSE(solve<double>(exec, method, by_rows(rows), {1, 1, 5}).result.converged())
          << trial;
    });
  }
}

TEST(Honesty, AResidualThatOnlyRoundingMadeZeroIsNotConverged) {
  // Two rows give x₁ + x₂ + x₃, so a b in which they differ is out of reach. But the operator adds
  // in two orders, and at this x they round differently.
  const LinOp<double> a(reference(),
                        {3, 3, [](const Dense<const double>& x, const Dense<double>& y) {
                           const double* v = x.data();
                           y.data()[0] = (v[0] + v[1]) + v[2];
                           y.data()[1] = (v[0] + v[2]) + v[1];
                           y.data()[2] = 0;
                         }});
  const auto x = column<double>(reference(), {0x1p53 + 2, -0x1p53, -1});
  const auto b = Dense<double>::zeros(reference(), 3, 1);
  a.apply(x, b);
  ASSERT_NE(b.data()[0], b.data()[1]);
  EXPECT_EQ(Gmres{}.setup(a).solve(b, x).status(), Status::stagnated);
}

}  // namespace
}  // namespace rowan::test
