// Precision and NullSpace.
#include <cmath>

#include "test/drivers/rig.hpp"

namespace rowan::test::drivers {
namespace {

bool mentions(const Rig& rig, const std::string& words) {
  return rig.description().find(words) != std::string::npos;
}

/// A real basis, row by row.
Vectors basis_of(const std::vector<double>& values, Size cols) {
  return Dense<double>::from_host(reference(), std::ssize(values) / cols, cols, values);
}

Exact mean_of(const Values& x) {
  return inner_of(Values(x.size(), 1), x) / static_cast<double>(x.size());
}

Values without_mean(Values x) {
  const Exact mean = mean_of(x);
  for (Exact& value : x) value -= mean;
  return x;
}

TEST(Precision, KeepsTheContract) { check_contract(Precision{Cg{.preconditioner = Jacobi{}}}); }

TEST(Precision, RefinementReachesDoubleAccuracyFromSingle) {
  on_each_kind([](const Kind& kind) {
    if (kind.is_single) return;
    const Matrix a = scaled(kind.dominant(100, false, 1), 1.0 / 3);
    const Values b = kind.random(100, 1);
    const auto rig = kind.setup(Refinement{{.rtol = 1e-14}, Precision{Gmres{}}}, a);
    const Outcome outcome = rig->solve(b);
    EXPECT_TRUE(solves(outcome, a, b, 1e-14));
    EXPECT_EQ(outcome.result.iterations(), 3);

    // On its own it refines to the tolerance of the method in it, which one application cannot
    // meet.
    const auto alone = kind.setup(Precision{Gmres{{.rtol = 1e-13}}}, a);
    EXPECT_TRUE(solves(alone->solve(b), a, b, 1e-13));
    const double once = error_of(alone->apply(b, 1, false), outcome.x);
    EXPECT_TRUE(once > 1e-9 && once < 1e-5) << once;
  });
}

TEST(Precision, ScalesAMatrixOnlyAsFarAsItMust) {
  on_each_double([](const Kind& kind) {
    const Matrix a = kind.dominant(40, true, 1);
    const auto unit = [](Size i) { return i % 2 == 0 ? 1e-60 : 1e60; };
    Matrix graded = a, with_dust = a;
    for (Triplet<Exact>& entry : graded.list) entry.value *= unit(entry.row) * unit(entry.col);
    with_dust.list.insert(with_dust.list.end(), {{0, 39, 1e-300}, {39, 0, 1e-300}});
    const Values b = kind.random(40, 1), x = kind.setup(Cg{}, a)->solve(b).x;

    const auto rig = kind.setup(Precision{Cg{}}, with_dust);
    EXPECT_FALSE(mentions(*rig, "to fit"));
    EXPECT_TRUE(solves(rig->solve(b), a, b, 1e-8));
    rig->update(scaled(a, 1e-200));
    EXPECT_TRUE(mentions(*rig, "scaled by 2^6"));
    EXPECT_TRUE(solves(rig->solve(b), scaled(a, 1e-200), b, 1e-8));

    rig->update(graded);
    EXPECT_TRUE(mentions(*rig, "equilibrated"));
    Values graded_b = b;
    for (Size i = 0; i < 40; ++i) graded_b[i] *= unit(i);
    Values found = rig->apply(graded_b, 1, false);
    for (Size i = 0; i < 40; ++i) found[i] *= unit(i);
    EXPECT_LT(error_of(found, x), 1e-4);
  });
}

TEST(Precision, EachColumnHasItsOwnScaleAndTheAdjointHasThemSwapped) {
  on_each_double([](const Kind& kind) {
    const Values y =
        kind.setup(Precision{Jacobi{}}, diagonal_of({2}))->apply({1e-300, 1e300, 0}, 3, false);
    EXPECT_LT(error_of({y[0] * 1e300, y[1] * 1e-300, y[2]}, {0.5, 0.5, 0}), 1e-7);

    const Matrix a = by_rows<Exact>({{4e80, 1e80}, {2e-80, 5e-80}});
    const Refinement twice{{.rtol = 0, .max_iterations = 2}, Matched{Jacobi{}}};
    const auto rig = kind.setup(Precision{twice}, a);
    const Exact corner = rig->apply({0, 1}, 1, false)[0];
    EXPECT_LT(error_of({rig->apply({1, 0}, 1, true)[1]}, {corner}), 1e-6);
  });
}

TEST(Precision, SaysWhenSinglePrecisionIsNotEnough) {
  on_each_double([](const Kind& kind) {
    const Matrix a = by_rows<Exact>({{1, 1}, {1, 1 + 1e-10}});
    const auto rig = kind.setup(Precision{Cg{.preconditioner = Jacobi{}}}, a);
    const Outcome outcome = rig->solve({1, 2});
    EXPECT_FALSE(outcome.result.converged());
    EXPECT_LE(outcome.result.relative_residual(), 1);
    EXPECT_TRUE(throws<NumericalError>([&] { rig->update(diagonal_of({1, 0})); },
                                       {"precision.method.cg", "row 1", "without Precision"}));
    EXPECT_TRUE(solves(rig->solve({1, 1}), a, {1, 1}, 1e-8));
  });
}

TEST(Precision, ChangesNothingInSinglePrecision) {
  const Kind kind{reference(), false, true};
  const Matrix a = kind.dominant(30, true, 1);
  const Values b = kind.random(30, 1);
  EXPECT_EQ(kind.setup(Precision{Cg{}}, a)->solve(b).x, kind.setup(Cg{}, a)->solve(b).x);
  EXPECT_EQ(kind.setup(Precision{}, a)->apply(b, 1, false), b);
}

TEST(NullSpace, MayBeEmpty) {
  on_each_kind([](const Kind& kind) {
    const Matrix a = kind.dominant(20, true, 1);
    const Values b = kind.random(20, 1);
    const NullSpace method{Cg{}, Dense<double>::zeros(reference(), 20, 0)};
    EXPECT_TRUE(solves(kind.setup(method, a)->solve(b), a, b, kind.rtol()));
    EXPECT_TRUE(kind.setup(NullSpace{Cg{}}, {})->solve({}).result.converged());
  });
}

TEST(NullSpace, SolvesANeumannProblemWithAnyMethod) {
  const Matrix a = neumann(7);
  const std::vector<Method> methods = {Cg{.preconditioner = Jacobi{}},
                                       Gmres{},
                                       Bicg{},
                                       Chebyshev{.preconditioner = Jacobi{}},
                                       Lsmr{},
                                       Precision{Cg{}},
                                       Equilibrated{Cg{}},
                                       Cg{.preconditioner = Ic{}},
                                       Cholesky{},
                                       Precision{Cholesky{}},
                                       Auto{}};
  on_each_kind([&](const Kind& kind) {
    const Values x = without_mean(kind.random(49, 1)), b = product(a, x).values;
    for (const Method& method : methods) {
      const auto rig = kind.setup(NullSpace{method}, a);
      SCOPED_TRACE(rig->description());
      const Outcome outcome = rig->solve(b, 1, Values(49, 1000));
      EXPECT_TRUE(solves(outcome, a, b, kind.rtol()));
      EXPECT_LT(error_of(outcome.x, x), 100 * kind.rtol());
      EXPECT_LT(outcome.result.iterations(), 150);
    }
  });
}

TEST(NullSpace, ReportsEachColumnsPartThatIsOutOfReach) {
  const Matrix a = neumann(7);
  on_each_kind([&](const Kind& kind) {
    const Values x = without_mean(kind.random(49, 1));
    Values b;
    for (const Exact& value : product(a, x).values) {
      b.insert(b.end(), {value, value + 0.5, 0.1, 0, not_a_number<Exact>});
    }
    const auto rig = kind.setup(NullSpace{Cg{}}, a);
    const Outcome outcome = rig->solve(b, 5, {});
    const std::vector<Status> expected = {Status::converged, Status::least_squares,
                                          Status::least_squares, Status::converged,
                                          Status::not_finite};
    for (Size j = 0; j < 5; ++j) EXPECT_EQ(outcome.result.column(j).status(), expected[j]) << j;
    EXPECT_NEAR(outcome.result.column(1).residual(), 3.5, 1e-4);
    for (const Values& block : {outcome.x, rig->apply(b, 5, false)}) {
      EXPECT_LT(error_of(column_of(block, 5, 1), x), 100 * kind.rtol());
      EXPECT_EQ(norm_of(column_of(block, 5, 2)), 0);
    }
  });
}

TEST(NullSpace, ItsMethodIsBuiltFromARegularMatrixWithTheSameSolutions) {
  // Two chains, and a node without any entry. The basis is not orthogonal.
  const Matrix a{
      5,
      5,
      {{0, 0, 1}, {0, 1, -1}, {1, 0, -1}, {1, 1, 1}, {2, 2, 2}, {2, 3, -2}, {3, 2, -2}, {3, 3, 2}}};
  const Vectors basis = basis_of({1, 1, 1, 1, 1, 1, 1, 2, 0, 1, 2, 0, 1, 0, 0}, 3);
  const Method exact = custom<double>(
      "exact", [](const LinOp<double>& p) { return Gmres{{.rtol = 1e-13}, Jacobi{}}.setup(p); });
  on_each_double([&](const Kind& kind) {
    const auto rig = kind.setup(NullSpace{exact, basis}, scaled(a, 3));
    rig->update(a);
    const Outcome outcome = rig->solve({2, -2, 4, -4, 7});
    EXPECT_EQ(outcome.result.status(), Status::least_squares);
    EXPECT_EQ(outcome.result.iterations(), 1);
    EXPECT_LT(error_of(outcome.x, {1, -1, 1, -1, 0}), 1e-12);
  });
}

TEST(NullSpace, LeavesBAloneIfTheAdjointHasAnotherNullSpace) {
  Matrix a = neumann(5);
  for (Triplet<Exact>& entry : a.list) entry.value *= static_cast<double>(1 + entry.row % 3);
  on_each_double([&](const Kind& kind) {
    const Values x = without_mean(kind.random(25, 1)), b = product(a, x).values;
    ASSERT_GT(std::abs(mean_of(b)), 0.01);
    const auto rig = kind.setup(NullSpace{Gmres{}}, a);
    const Outcome outcome = rig->solve(b);
    EXPECT_TRUE(solves(outcome, a, b, 1e-8));
    EXPECT_LT(error_of(outcome.x, x), 1e-6);
    const Status status = rig->solve(Values(25, 1)).result.status();
    EXPECT_TRUE(status != Status::converged && status != Status::least_squares);
  });
}

TEST(NullSpace, WorksInAPreconditionerSlot) {
  const Matrix a = neumann(7);
  on_each_kind([&](const Kind& kind) {
    const Values x = without_mean(kind.random(49, 1)), b = product(a, x).values;
    for (const Method& method : {Method(Cg{.preconditioner = NullSpace{Jacobi{}}}),
                                 Method(Bicg{.preconditioner = NullSpace{}}),
                                 Method(Gmres{.preconditioner = NullSpace{Cg{}}})}) {
      EXPECT_LT(error_of(kind.setup(method, a)->solve(b).x, x), 100 * kind.rtol());
    }
  });
}

TEST(NullSpace, RefusesABasisThatIsNone) {
  on_each_double([](const Kind& kind) {
    const Matrix a = neumann(2);
    const auto with = [&](const Vectors& basis) {
      return [&kind, &a, basis] { kind.setup(NullSpace{Cg{}, basis}, a); };
    };
    EXPECT_TRUE(throws<ArgumentError>(with(basis_of({1, 1, 1, 2}, 1)), {"null-space", "to zero"}));
    EXPECT_TRUE(throws<ArgumentError>(with(basis_of({1, 3, 1, 3, 1, 3, 1, 3}, 2)), {"vector 1"}));
    EXPECT_TRUE(throws<ArgumentError>(with(basis_of({1, 1, 1, std::nan("")}, 1)), {"NaN"}));
    EXPECT_TRUE(throws<ArgumentError>(with(column(reference(), Values(4, {0, 1}))), {"complex"}));
    EXPECT_TRUE(throws<DimensionError>(with(basis_of({1, 1}, 1)), {"2 x 1", "4 rows"}));

    const auto rig = kind.setup(NullSpace{Cg{}}, a);
    EXPECT_TRUE(throws<ArgumentError>([&] { rig->update(neumann(2, 1e-6)); }, {"to zero"}));
    EXPECT_TRUE(throws<NumericalError>([&] { rig->update(neumann(2, std::nan(""))); }, {"NaN"}));
    EXPECT_TRUE(solves(rig->solve({1, -1, 2, -2}), a, {1, -1, 2, -2}, 1e-8));
  });
}

}  // namespace
}  // namespace rowan::test::drivers
