// The methods on systems that they should solve.
#include <limits>

#include "test/solver/methods.hpp"

namespace rowan::test {
namespace {

template <class V>
constexpr double default_rtol = epsilon<V> > 1e-10 ? 1e-5 : 1e-8;

template <class V>
class KrylovOf : public testing::Test {};
TYPED_TEST_SUITE(KrylovOf, ValueTypes);

TYPED_TEST(KrylovOf, SolvesAHermitianSystemAndReportsItsTrueResidual) {
  using V = TypeParam;
  const Entries<V> a = dominant<V>(700, true, 1);
  for (const Method& preconditioner : {Method(), Method(Jacobi{})}) {
    Size on_reference = 0;
    with_each_method({{}, preconditioner}, [&](const Executor& exec, const Method& method) {
      const Solved<V> s = solve(exec, method, a, random_values<V>(700, 2));
      EXPECT_EQ(s.result.status(), Status::converged);
      EXPECT_LE(s.result.relative_residual(), default_rtol<V>);
      EXPECT_NEAR(s.result.relative_residual(), s.relative_residual, 4 * epsilon<V>);
      if (exec.name() == "reference") on_reference = s.result.iterations();
      EXPECT_LE(std::abs(s.result.iterations() - on_reference), 2 + on_reference / 8);
    });
  }
}

TYPED_TEST(KrylovOf, SolvesANonsymmetricSystemWith64BitIndices) {
  using V = TypeParam;
  const Entries<V> a = dominant<V>(500, false, 3);
  on_each_executor([&](const Executor& exec) {
    const auto b = random_dense<V>(exec, 500, 1, 4);
    for (const Method& method : {Method(Bicgstab{}), Method(Gmres{}), Method(Jacobi{}),
                                 Method(Gmres{.preconditioner = Jacobi{}, .restart = 1})}) {
      const auto x = random_dense<V>(exec, 500, 1, 5);
      EXPECT_TRUE(method.setup(a.template on<std::int64_t>(exec)).solve(b, x).converged());
      EXPECT_LE(relative_residual(a, b, x), 1.05 * default_rtol<V>);
    }
  });
}

// In exact arithmetic each method ends after as many iterations as there are distinct eigenvalues.
TYPED_TEST(KrylovOf, NeedsOneIterationForEachDistinctEigenvalue) {
  using V = TypeParam;
  // Blocks [d c; conj(c) d] with |c| = 1 have the eigenvalues d − 1 and d + 1.
  const V c = std::is_same_v<V, Real<V>> ? V{1} : number<V>(0.6, 0.8);
  const V conj_c = std::is_same_v<V, Real<V>> ? V{1} : number<V>(0.6, -0.8);
  Entries<V> a{40, 40};
  for (Size i = 0; i < 40; i += 2) {
    const V d = number<V>(i % 4 == 0 ? 3 : 4);
    a.list.insert(a.list.end(), {{i, i, d}, {i + 1, i + 1, d}, {i, i + 1, c}, {i + 1, i, conj_c}});
  }
  with_each_method({}, [&](const Executor& exec, const Method& method) {
    const Solved<V> s = solve(exec, method, a, random_values<V>(40, 1));
    EXPECT_TRUE(s.result.converged());
    EXPECT_EQ(s.result.iterations(), 4);
  });
}

TYPED_TEST(KrylovOf, ARightHandSideOfAnyMagnitudeIsSolvedAlike) {
  using V = TypeParam;
  using Limits = std::numeric_limits<Real<V>>;
  const std::vector<double> units =
      epsilon<V> > 1e-10 ? std::vector<double>{1e-25, (Limits::min)(), 1e25, 8e37}
                         : std::vector<double>{1e-20, 1e-170, (Limits::min)(), 1e170, 4e307};
  with_each_method({}, [&](const Executor& exec, const Method& method) {
    for (const double s : units) {
      const Solved<V> solved = solve<V>(exec, method, laplacian<V>(3), {0, 0, number<V>(4 * s)});
      EXPECT_EQ(solved.result.status(), Status::converged) << s;
      EXPECT_EQ(solved.result.iterations(), 3) << s;
      EXPECT_TRUE(close(solved.x, {number<V>(s), number<V>(2 * s), number<V>(3 * s)},
                        10 * default_rtol<V>));
    }
  });
}

TYPED_TEST(KrylovOf, AMatrixOfAnyMagnitudeOrSignIsSolvedAlike) {
  using V = TypeParam;
  const double large = epsilon<V> > 1e-10 ? 1e25 : 1e250;
  for (const Method& preconditioner : {Method(), Method(Jacobi{})}) {
    with_each_method({{}, preconditioner}, [&](const Executor& exec, const Method& method) {
      for (const double s : {large, 1 / large, -1.0}) {
        const Solved<V> solved =
            solve<V>(exec, method, laplacian<V>(3, s), {0, 0, number<V>(4 * s)});
        EXPECT_EQ(solved.result.status(), Status::converged) << s;
        EXPECT_TRUE(close(solved.x, {1, 2, 3}, 10 * default_rtol<V>)) << s;
      }
    });
  }
}

TEST(Krylov, ARightHandSideWhoseNormOverflowsIsSolved) {
  with_each_method({}, [](const Executor& exec, const Method& method) {
    const Solved<double> s =
        solve<double>(exec, method, by_rows<double>({{2, 0}, {0, 4}}), {1.6e308, 1.6e308});
    EXPECT_TRUE(s.result.converged());
    EXPECT_TRUE(close(s.x, {0.8e308, 0.4e308}, 1e-12));
  });
}

TEST(Krylov, AStartFarLargerThanTheSolutionDoesNoHarm) {
  with_each_method({}, [](const Executor& exec, const Method& method) {
    const auto x = column<double>(exec, {0.3, -7, 11});
    const auto b = column<double>(exec, {0, 0, 4e-170});
    EXPECT_TRUE(method.setup(laplacian<double>(3).on(exec)).solve(b, x).converged());
    EXPECT_TRUE(close(x, {1e-170, 2e-170, 3e-170}, 1e-7));
  });
}

TEST(Krylov, AnExactStartTakesNoIterationAndStays) {
  with_each_method({}, [](const Executor& exec, const Method& method) {
    const auto x = column<double>(exec, {1, 2, 3});
    const SolveResult result =
        method.setup(laplacian<double>(3).on(exec)).solve(column<double>(exec, {0, 0, 4}), x);
    EXPECT_TRUE(result.converged());
    EXPECT_EQ(result.iterations(), 0);
    EXPECT_EQ(x.to_vector(), (std::vector<double>{1, 2, 3}));
  });
}

TEST(Krylov, EachColumnHasItsOwnOutcome) {
  const Size n = 300;
  const Entries<double> a = dominant<double>(n, true, 1);
  with_each_method({{}, Jacobi{}}, [&](const Executor& exec, const Method& method) {
    // Views into wider matrices: an ordinary column, a zero one, a NaN one and a tiny one.
    const auto b = random_dense<double>(exec, n, 6, 2).columns(1, 4);
    const auto x = Dense<double>::filled(exec, n, 5, 1).columns(0, 4);
    fill(0, b.column(1));
    fill(not_a_number<double>, x.column(1));
    fill(not_a_number<double>, b.column(2));
    scale(1e-30, b.column(3));
    const auto solver = method.setup(a.on(exec));
    const SolveResult result = solver.solve(b, x);

    EXPECT_EQ(result.cols(), 4);
    EXPECT_EQ(result.status(), Status::not_finite);
    EXPECT_EQ(x.column(2).to_vector(), std::vector<double>(n, 1));
    EXPECT_TRUE(result.column(1).converged());
    EXPECT_EQ(result.column(1).relative_residual(), 0);
    EXPECT_EQ(x.column(1).to_vector(), std::vector<double>(n, 0));
    for (const Size j : {0, 3}) {
      EXPECT_TRUE(result.column(j).converged());
      EXPECT_LE(relative_residual(a, b.column(j), x.column(j)), 1e-8);
    }
    EXPECT_LT(result.column(0).iterations(), result.column(3).iterations());
    EXPECT_TRUE(throws<ArgumentError>([&] { result.column(4); }, {"column 4"}));

    // The same solver, with fewer columns, after NaN has been through its workspace.
    const auto again = Dense<double>::filled(exec, n, 1, 1);
    EXPECT_TRUE(solver.solve(b.column(0), again).column(0).converged());
    EXPECT_TRUE(close(again, x.column(0).to_vector(), 1e-3));
  });
}

TEST(Krylov, MoreColumnsThanAWarpHasLanesAreSolved) {
  const Entries<double> a = dominant<double>(60, true, 1);
  with_each_method({}, [&](const Executor& exec, const Method& method) {
    const auto b = random_dense<double>(exec, 60, 37, 2);
    const auto x = Dense<double>::zeros(exec, 60, 37);
    const SolveResult result = method.setup(a.on(exec)).solve(b, x);
    EXPECT_TRUE(result.converged());
    for (Size j = 0; j < 37; ++j) {
      EXPECT_LE(relative_residual(a, b.column(j), x.column(j)), result.relative_residual() + 1e-14);
    }
  });
}

TEST(Krylov, AnEmptySystemIsSolved) {
  with_each_method({{}, Jacobi{}}, [](const Executor& exec, const Method& method) {
    const auto none = Dense<double>::zeros(exec, 0, 2);
    const SolveResult result = method.setup(Entries<double>{}.on(exec)).solve(none, none);
    EXPECT_TRUE(result.converged() && result.column(1).converged());
    const auto wide = Dense<double>::zeros(exec, 0, Size{1} << 50);
    EXPECT_EQ(method.setup(Entries<double>{}.on(exec)).solve(wide, wide).cols(), wide.cols());
    const auto no_columns = Dense<double>::zeros(exec, 3, 0);
    EXPECT_EQ(method.setup(laplacian<double>(3).on(exec)).solve(no_columns, no_columns).cols(), 0);
  });
}

TEST(Bicgstab, AnExactHalfStepEndsTheSolve) {
  on_each_executor([](const Executor& exec) {
    const auto a = by_rows<double>({{5, 0, 0}, {0, 5, 0}, {0, 0, 5}});
    const Solved<double> s = solve<double>(exec, Bicgstab{}, a, {5, -10, 20});
    EXPECT_TRUE(s.result.converged());
    EXPECT_EQ(s.result.iterations(), 1);
    EXPECT_TRUE(close(s.x, {1, -2, 4}, 1e-15));
  });
}

TEST(Bicgstab, RestartsWhenRhoVanishes) {
  on_each_executor([](const Executor& exec) {
    const auto a = by_rows<double>({{2, 0, 0}, {-1, 2, 0}, {0, -1, 2}});
    const Solved<double> s = solve<double>(exec, Bicgstab{}, a, {8, 0, 0});
    EXPECT_TRUE(s.result.converged());
    EXPECT_TRUE(close(s.x, {4, 2, 1}, 1e-7));
  });
}

TEST(Gmres, ALuckyBreakdownGivesTheAnswer) {
  using C = std::complex<double>;
  on_each_executor([](const Executor& exec) {
    const auto a = by_rows<C>({{C(2, 1), C()}, {C(), C(2, 1)}});
    const Solved<C> s = solve<C>(exec, Gmres{}, a, {C(5), C(0, 5)});
    EXPECT_TRUE(s.result.converged());
    EXPECT_EQ(s.result.iterations(), 1);
    EXPECT_TRUE(close(s.x, {C(2, -1), C(1, 2)}, 1e-15));
  });
}

TEST(Gmres, SolvesACyclicShiftInTheLastIterationOfALongCycle) {
  Entries<double> shift{21, 21};
  for (Size i = 0; i < 21; ++i) shift.list.push_back({(i + 1) % 21, i, 1});
  std::vector<double> b(21);
  b[0] = 1;
  on_each_executor([&](const Executor& exec) {
    const Solved<double> s = solve(exec, Gmres{}, shift, b);
    EXPECT_EQ(s.result.iterations(), 21);
    EXPECT_LE(s.relative_residual, 1e-15);
    EXPECT_EQ(solve(exec, Gmres{.restart = 20}, shift, b).result.status(), Status::stagnated);
  });
}

}  // namespace
}  // namespace rowan::test
