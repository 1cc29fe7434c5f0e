// Bicg and Lsmr.
#include <cmath>

#include "test/drivers/rig.hpp"

namespace rowan::test::drivers {
namespace {

/// Random rows below an identity, so of full rank.
Matrix tall(const Kind& kind, Size rows, Size cols, std::uint64_t seed) {
  Matrix a = kind.rounded(with_row_lengths<Exact>(std::vector<Size>(rows, 4), cols, seed));
  for (Size j = 0; j < cols; ++j) a.list.push_back({j, j, 3});
  return a;
}

/// ‖Aᴴ r − damping² x‖ / ‖r‖.
double normal_residual(const Matrix& a, const Values& b, const Values& x, double damping = 0) {
  const Values r = residual_of(a, b, x);
  return norm_of(residual_of(adjoint_of(a), scaled(x, damping * damping), r)) / norm_of(r);
}

LinOp<double> without_entries(const Csr<double>& a, bool with_adjoint) {
  MatrixFree<double> functions{a.rows(), a.cols(),
                               [a](const auto& x, const auto& y) { a.apply(x, y); }};
  if (with_adjoint) {
    functions.adjoint = [t = transpose(a)](const auto& x, const auto& y) { t.apply(x, y); };
  }
  return {a.executor(), functions};
}

TEST(Bicg, KeepsTheContract) {
  check_contract(Bicg{});
  check_contract(Bicg{.preconditioner = Jacobi{}});
}

TEST(Bicg, EndsAfterAsManyIterationsAsThereAreRows) {
  on_each_kind([](const Kind& kind) {
    if (kind.is_single) return;
    Matrix a = kind.rounded(with_row_lengths<Exact>(std::vector<Size>(6, 6), 6, 1));
    for (Size i = 0; i < 6; ++i) a.list.push_back({i, i, kind.is_complex ? Exact(2, 1) : 2});
    const Values b = kind.random(6, 1);
    const Refinement twice{{.rtol = 0, .max_iterations = 2}, Jacobi{}};
    for (const Method& m : {Method(), Method(Jacobi{}), Method(twice), Method(Matched{Jacobi{}})}) {
      const Outcome outcome = kind.setup(Bicg{.preconditioner = m}, a)->solve(b);
      EXPECT_TRUE(solves(outcome, a, b, 1e-8));
      EXPECT_EQ(outcome.result.iterations(), 6);
    }
  });
}

TEST(Bicg, RestartsAfterABreakdownOrReportsIt) {
  on_each_kind([](const Kind& kind) {
    const Matrix lower = by_rows<Exact>({{2, 0, 0}, {-1, 2, 0}, {0, -1, 2}});
    EXPECT_EQ(kind.setup(Bicg{}, lower)->solve({8, 0, 0}).x, (Values{4, 2, 1}));
    const Outcome stuck = kind.setup(Bicg{}, by_rows<Exact>({{0, 1}, {1, 0}}))->solve({1, 0});
    EXPECT_EQ(stuck.result.status(), Status::breakdown);
    EXPECT_EQ(norm_of(stuck.x), 0);
  });
}

TEST(Adjoints, ComeFromAnyFormatOrFromTheCaller) {
  on_each_executor([](const Executor& exec) {
    const Entries<double> entries = dominant<double>(50, false, 1);
    const Csr<double> a = entries.on(exec);
    const Dense<double> b = random_dense<double>(exec, 50, 1, 1);
    const Method ready = Jacobi{}.setup(a);
    for (const LinOp<double>& op :
         {LinOp<double>(convert<Sell<double>>(a)), without_entries(a, true),
          LinOp<double>(entries.on<std::int64_t>(exec))}) {
      for (const Method& method : {Method(Bicg{{}, ready}), Method(Lsmr{{}, ready})}) {
        const auto x = Dense<double>::zeros(exec, 50, 1);
        EXPECT_TRUE(method.setup(op).solve(b, x).converged());
        EXPECT_LE(relative_residual(entries, b, x), 1.01e-8);
      }
    }
  });
}

TEST(Adjoints, OneThatIsMissingIsRefusedWithARemedy) {
  const Csr<double> a = laplacian<double>(3).on(reference());
  const LinOp<double> bare = without_entries(a, false);
  for (const Method& method : {Method(Bicg{}), Method(Lsmr{})}) {
    EXPECT_TRUE(throws<UnsupportedError>([&] { method.setup(bare); }, {"MatrixFree::adjoint"}));
    Solver<double> solver = method.setup(a);
    EXPECT_TRUE(throws<UnsupportedError>([&] { solver.update(bare); }));
    const auto x = Dense<double>::zeros(reference(), 3, 1);
    EXPECT_TRUE(solver.solve(column<double>(reference(), {0, 0, 4}), x).converged());
  }
  for (const Method& m : {Method(Cg{}), Method(bare)}) {
    EXPECT_TRUE(throws<UnsupportedError>([&] { Bicg{.preconditioner = m}.setup(a); },
                                         {"bicg", "adjoint of its preconditioner", "Bicgstab"}));
  }
}

TEST(Adjoints, ASolversAdjointFollowsItsUpdatesAndKeepsItAlive) {
  on_each_executor([](const Executor& exec) {
    std::optional<LinOp<Exact>> adjoint;
    {
      Solver<Exact> solver = Jacobi{}.setup(diagonal_of({1}).on(exec));
      adjoint = solver.adjoint();
      solver.update(diagonal_of({Exact(0, 2)}).on(exec));
    }
    const auto y = Dense<Exact>::zeros(exec, 1, 1);
    adjoint.value().apply(column<Exact>(exec, {2}), y);
    EXPECT_EQ(y.to_vector(), Values{Exact(0, 1)});
  });
}

TEST(Lsmr, KeepsTheContract) {
  check_contract(Lsmr{});
  check_contract(Lsmr{.preconditioner = Jacobi{}});
}

TEST(Lsmr, FitsALineAndReportsEachColumn) {
  const Matrix a{3, 2, {{0, 0, 1}, {1, 0, 1}, {2, 0, 1}, {1, 1, 1}, {2, 1, 2}}};
  on_each_kind([&](const Kind& kind) {
    // Out of reach, within reach, and orthogonal to the range.
    const Values b = {6, 1, 1, 0, 2, -2, 0, 3, 1};
    const auto rig = kind.setup(Lsmr{}, a);
    const Outcome outcome = rig->solve(b, 3, {});
    EXPECT_LT(error_of(outcome.x, {5, 1, 0, -3, 1, 0}), kind.rtol());
    EXPECT_LT(error_of(rig->apply(b, 3, false), outcome.x), kind.rtol());
    EXPECT_EQ(outcome.result.column(0).status(), Status::least_squares);
    EXPECT_NEAR(outcome.result.column(0).residual(), std::sqrt(6.0), 1e-5);
    EXPECT_EQ(outcome.result.column(1).status(), Status::converged);
    EXPECT_EQ(outcome.result.column(2).status(), Status::least_squares);
    EXPECT_EQ(outcome.result.column(2).iterations(), 0);
  });
}

TEST(Lsmr, MinimisesWithAnyGuessPreconditionerAndDamping) {
  on_each_kind([](const Kind& kind) {
    std::uint64_t seed = 0;
    for (const double damping : {0.0, 0.75}) {
      for (const Method& m : {Method(), Method(Jacobi{})}) {
        const Matrix a = tall(kind, 90, 30, ++seed);
        const Values b = kind.random(90, seed);
        const Outcome outcome =
            kind.setup(Lsmr{{}, m, {}, damping}, a)->solve(b, 1, kind.random(30, seed));
        EXPECT_EQ(outcome.result.status(), Status::least_squares) << seed;
        EXPECT_LT(normal_residual(a, b, outcome.x, damping), 5 * kind.rtol()) << seed;
        EXPECT_NEAR(outcome.result.residual(), norm_of(residual_of(a, b, outcome.x)), 1e-4);
        EXPECT_LT(outcome.result.iterations(), 35) << seed;
      }
    }
  });
}

TEST(Lsmr, DampsEvenAGuessThatSolvesTheSystem) {
  on_each_double([](const Kind& kind) {
    const Outcome outcome = kind.setup(Lsmr{.damping = 1}, diagonal_of({1}))->solve({2}, 1, {2});
    EXPECT_EQ(outcome.result.status(), Status::least_squares);
    EXPECT_LT(error_of(outcome.x, {1}), 1e-14);
    const Matrix a = kind.dominant(20, false, 1);
    const Values b = kind.random(20, 1);
    EXPECT_TRUE(solves(kind.setup(Lsmr{.damping = 1e-7}, a)->solve(b), a, b, 1e-8));
  });
}

TEST(Lsmr, FindsTheShortestSolutionOfAWideOrSingularSystem) {
  on_each_kind([](const Kind& kind) {
    const Matrix columns = tall(kind, 50, 20, 1), a = adjoint_of(columns);
    const Values x = product(columns, kind.random(20, 1)).values;
    const Outcome wide = kind.setup(Lsmr{}, a)->solve(product(a, x).values);
    EXPECT_TRUE(wide.result.converged());
    EXPECT_LT(error_of(wide.x, x), 10 * kind.rtol());

    const Outcome singular =
        kind.setup(Lsmr{}, by_rows<Exact>({{3, 1, 7}, {1, 5, 2}, {4, 6, 9}}))->solve({1, 1, 5});
    EXPECT_EQ(singular.result.status(), Status::least_squares);
    EXPECT_NEAR(singular.result.relative_residual(), 1.0 / 3, 1e-6);
    EXPECT_LT(std::abs(inner_of(singular.x, {33, -1, -14})), 1e-4);
  });
}

TEST(Lsmr, TakesNeitherBadScalingNorALooseToleranceForAMinimum) {
  on_each_double([](const Kind& kind) {
    const Outcome graded = kind.setup(Lsmr{}, diagonal_of({1e10, 1, 2}))->solve({1, 1, 1});
    EXPECT_TRUE(graded.result.converged());
    EXPECT_LT(error_of(graded.x, {1e-10, 1, 0.5}), 1e-7);
    const Matrix a = laplacian<Exact>(40);
    const Values b(40, 1);
    EXPECT_TRUE(solves(kind.setup(Lsmr{{.rtol = 0.05}}, a)->solve(b), a, b, 0.05));
  });
}

TEST(Lsmr, JudgesWithTheMatrixAsItIsNow) {
  on_each_double([](const Kind& kind) {
    const Matrix a = tall(kind, 40, 10, 1);
    Matrix next = a;
    for (Triplet<Exact>& entry : next.list) entry.value *= entry.row % 2 == 0 ? 1e-6 : 3e-6;
    const Values b = kind.random(40, 1);
    const auto rig = kind.setup(Lsmr{.preconditioner = Jacobi{}}, scaled(a, 2));
    rig->update(a);
    rig->overwrite(next, false);
    const Outcome outcome = rig->solve(b);
    EXPECT_EQ(outcome.result.status(), Status::least_squares);
    EXPECT_LT(normal_residual(next, b, outcome.x), 2e-13);
    next.list[0].value = not_a_number<Exact>;
    rig->overwrite(next, false);
    EXPECT_EQ(rig->solve(b).result.status(), Status::not_finite);
    EXPECT_TRUE(throws<DimensionError>([&] { rig->update(adjoint_of(a)); }, {"is 40 x 10"}));
  });
}

TEST(Lsmr, JacobiEvensOutTheColumnsWithOrWithoutEntries) {
  on_each_double([](const Kind& kind) {
    Entries<double> entries{200, 60};
    for (const Triplet<Exact>& entry : tall(kind, 200, 60, 1).list) {
      entries.list.push_back({entry.row, entry.col, entry.value.real() * std::pow(1.3, entry.col)});
    }
    const Csr<double> a = entries.on(kind.exec);
    const Dense<double> b = random_dense<double>(kind.exec, 200, 1, 1);
    for (const LinOp<double>& op : {LinOp<double>(a), without_entries(a, true)}) {
      const SolveResult result = Lsmr{.preconditioner = Jacobi{}}.setup(op).solve(
          b, Dense<double>::zeros(kind.exec, 60, 1));
      EXPECT_EQ(result.status(), Status::least_squares);
      EXPECT_LT(result.iterations(), 50);
    }
    Lsmr{.preconditioner = Jacobi{}}.setup(a, Identity<double>(kind.exec, 60));
    EXPECT_TRUE(throws<DimensionError>([&] { Lsmr{}.setup(a, a); }, {"must be 60 x 60"}));
    EXPECT_TRUE(throws<ArgumentError>([&] { Lsmr{.damping = -1}.setup(a); }, {"damping"}));
  });
}

TEST(Lsmr, TakesAMatrixWithoutRowsColumnsOrEntries) {
  on_each_kind([](const Kind& kind) {
    const Outcome no_rows = kind.setup(Lsmr{}, {0, 2})->solve({}, 1, {7, 7});
    EXPECT_TRUE(no_rows.result.converged());
    EXPECT_EQ(no_rows.x, Values(2));
    for (const Size cols : {0, 3}) {
      const Outcome outcome = kind.setup(Lsmr{}, {2, cols})->solve({3, 4});
      EXPECT_EQ(outcome.result.status(), Status::least_squares);
      EXPECT_EQ(outcome.result.residual(), 5);
      EXPECT_EQ(outcome.x, Values(cols));
    }
  });
}

TEST(Lsmr, StopsAtItsLimitWithTheTrueResidual) {
  on_each_double([](const Kind& kind) {
    const Matrix a = tall(kind, 90, 30, 1);
    const Values b = kind.random(90, 1);
    const auto rig = kind.setup(Lsmr{{.rtol = 0, .max_iterations = 3}}, a);
    const Outcome outcome = rig->solve(b);
    EXPECT_EQ(outcome.result.status(), Status::max_iterations);
    EXPECT_EQ(outcome.result.iterations(), 3);
    EXPECT_NEAR(outcome.result.residual(), norm_of(residual_of(a, b, outcome.x)), 1e-12);
    EXPECT_EQ(rig->apply(b, 1, false), outcome.x);
    const SolveResult beyond = kind.setup(Lsmr{{.rtol = 1e-20}}, a)->solve(b).result;
    EXPECT_EQ(beyond.status(), Status::stagnated);
  });
}

}  // namespace
}  // namespace rowan::test::drivers
