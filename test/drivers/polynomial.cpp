// Refinement and Chebyshev.
#include <cmath>
#include <limits>

#include "test/drivers/rig.hpp"

namespace rowan::test::drivers {
namespace {

Stop exactly(Size iterations) { return {.rtol = 0, .max_iterations = iterations}; }

Method ready(const Kind& kind, const std::vector<std::vector<double>>& rows) {
  return by_rows<double>(rows).on(kind.exec);
}

TEST(Refinement, KeepsTheContract) { check_contract(Refinement{.preconditioner = Jacobi{}}); }

TEST(Refinement, EachStepTakesTheRelaxedCorrection) {
  on_each_kind([](const Kind& kind) {
    const auto rig =
        kind.setup(Refinement{.stop = exactly(3), .relaxation = 0.25}, diagonal_of({1, 2, 4}));
    const Values expected = {1 - 27.0 / 64, 7.0 / 16, 0.25};
    const Outcome outcome = rig->solve({1, 1, 1});
    EXPECT_EQ(outcome.result.status(), Status::max_iterations);
    EXPECT_EQ(outcome.result.iterations(), 3);
    EXPECT_EQ(outcome.x, expected);
    EXPECT_EQ(rig->apply({1, 1, 1}, 1, false), expected);
  });
}

TEST(Refinement, GoesOnWhileTheResidualRisesAndFallsAgain) {
  // I − A is nilpotent, and doubles the residual eleven times before it takes it to zero.
  Matrix a = diagonal_of(Values(12, 1));
  for (Size i = 1; i < a.rows; ++i) a.list.push_back({i, i - 1, -2});
  Values b(12);
  b[0] = 1;
  on_each_double([&](const Kind& kind) {
    const Outcome outcome = kind.setup(Jacobi{}, a)->solve(b);
    EXPECT_TRUE(solves(outcome, a, b, 1e-8));
    EXPECT_EQ(outcome.result.iterations(), 12);
  });
}

TEST(Refinement, WaitsForRelaxationOnASmoothRightHandSide) {
  const Matrix a = neumann(12, 0.02);
  const Values b(144, 1);
  on_each_double([&](const Kind& kind) {
    for (const Method& method : {Method(GaussSeidel{}), Method(Ssor{})}) {
      const Outcome outcome = kind.setup(Refinement{{.rtol = 0.1}, method}, a)->solve(b);
      EXPECT_TRUE(solves(outcome, a, b, 0.1));
    }
  });
}

TEST(Refinement, SaysWhenItDivergesAndLeavesTheGuess) {
  on_each_double([](const Kind& kind) {
    const auto rig = kind.setup(Refinement{}, diagonal_of({1, 5}));
    const Outcome outcome = rig->solve({1, 1}, 1, {0.5, 0.5});
    EXPECT_EQ(outcome.result.status(), Status::diverged);
    EXPECT_EQ(outcome.x, (Values{0.5, 0.5}));
    EXPECT_TRUE(std::isnan(norm_of(rig->apply({1, 1}, 1, false))));
  });
}

TEST(Refinement, StagnatesSoonAtTheLevelOfRounding) {
  on_each_kind([](const Kind& kind) {
    const Matrix a = kind.dominant(60, false, 1);
    const Refinement method{.stop = {.rtol = 1e-20}, .preconditioner = Gmres{}};
    const SolveResult result = kind.setup(method, a)->solve(kind.random(60, 1)).result;
    EXPECT_EQ(result.status(), Status::stagnated);
    EXPECT_LE(result.iterations(), 15);
    EXPECT_LT(result.relative_residual(), kind.is_single ? 1e-6 : 1e-15);
  });
}

TEST(Refinement, AHugeSolutionOfASingularSystemNeverConverges) {
  const Matrix a = by_rows<Exact>({{3, 1, 7}, {1, 5, 2}, {4, 6, 9}});
  on_each_double([&](const Kind& kind) {
    // What factors with a tiny last pivot amount to: the inverse of A's leading block, and a huge
    // multiple of the product of its null vectors.
    for (int k = 0; k < 200; ++k) {
      const double huge = std::pow(1.1, k) * 1e11, u = -33.0 / 14 * huge, v = huge / 14;
      const Method inverse = ready(kind, {{5.0 / 14 - u, -1.0 / 14 - u, u},
                                          {-1.0 / 14 - v, 3.0 / 14 - v, v},
                                          {-huge, -huge, huge}});
      const SolveResult result = kind.setup(inverse, a)->solve({1, 1, 5}).result;
      EXPECT_TRUE(result.status() == Status::stagnated || result.status() == Status::diverged)
          << huge;
      EXPECT_LE(result.relative_residual(), 1) << huge;
    }
  });
}

TEST(Refinement, GivesUpOnFactorsThatDoNotHelpAfterThreeSteps) {
  on_each_double([](const Kind& kind) {
    const auto rig = kind.setup(Cholesky{}, diagonal_of({1, 1}));
    rig->overwrite(diagonal_of({1, 3}), false);
    const Outcome outcome = rig->solve({1, 1});
    EXPECT_EQ(outcome.result.status(), Status::stagnated);
    EXPECT_EQ(outcome.result.iterations(), 3);
    EXPECT_EQ(outcome.x, Values(2));
  });
}

TEST(Refinement, CallsBackAfterEachStepAndCanBeCancelled) {
  on_each_double([](const Kind& kind) {
    std::vector<double> seen;
    const Callback note = [&](const Progress& progress) {
      seen.push_back(progress.relative_residual);
      return progress.iterations < 3;
    };
    const Outcome outcome =
        kind.setup(Refinement{.callback = note}, diagonal_of({0.5}))->solve({1});
    EXPECT_EQ(outcome.result.status(), Status::cancelled);
    EXPECT_EQ(seen, (std::vector<double>{0.5, 0.25, 0.125}));
    EXPECT_EQ(outcome.x, Values{1.75});
  });
}

TEST(Chebyshev, KeepsTheContract) {
  check_contract(Chebyshev{});
  check_contract(Chebyshev{.preconditioner = Jacobi{}});
  check_contract(Chebyshev{.preconditioner = Chebyshev{exactly(3), Jacobi{}}});
}

TEST(Chebyshev, ItsResidualIsTheChebyshevPolynomial) {
  const Values eigenvalues = {1, 1.5, 4, 7, 9};
  on_each_kind([&](const Kind& kind) {
    for (const Size degree : {0, 1, 2, 7}) {
      const auto n = static_cast<double>(degree);
      Values expected;
      for (const Exact& lambda : eigenvalues) {
        const double left = std::cos(n * std::acos((5 - lambda.real()) / 4));
        expected.push_back((1 - left / std::cosh(n * std::acosh(1.25))) / lambda);
      }
      const auto rig = kind.setup(Chebyshev{.stop = exactly(degree), .largest = 9, .ratio = 9},
                                  diagonal_of(eigenvalues));
      const Values applied = column_of(rig->apply(Values(10, 1), 2, false), 2, 1);
      for (const Values& x : {applied, rig->solve(Values(5, 1)).x}) {
        EXPECT_LT(degree == 0 ? norm_of(x) : error_of(x, expected), kind.rtol()) << degree;
      }
    }
  });
}

TEST(Chebyshev, ItsEstimateCostsFewIterationsMoreThanTheTrueBounds) {
  const Matrix a = laplacian<Exact>(100);
  const double smallest = 2 - 2 * std::cos(std::acos(-1.0) / 101);
  on_each_double([&](const Kind& kind) {
    const Values b = kind.random(100, 1);
    const auto estimated = kind.setup(Chebyshev{}, a);
    const Outcome found = estimated->solve(b);
    const Outcome given =
        kind.setup(Chebyshev{.smallest = smallest, .largest = 4 - smallest}, a)->solve(b);
    EXPECT_TRUE(solves(found, a, b, 1e-8));
    EXPECT_LE(10 * found.result.iterations(), 11 * given.result.iterations());
    EXPECT_NE(estimated->description().find("eigenvalues from 0.0009"), std::string::npos);
  });
}

TEST(Chebyshev, EstimatesForAMatrixThatIsNotHermitianOrIsBadlyScaled) {
  Matrix convection = laplacian<Exact>(30), graded = neumann(12, 0.5);
  for (Triplet<Exact>& entry : convection.list) entry.value *= entry.col > entry.row ? 0.7 : 1;
  for (Triplet<Exact>& entry : graded.list) {
    entry.value *= (entry.row < 72 ? 1 : 1e3) * (entry.col < 72 ? 1 : 1e3);
  }
  on_each_double([&](const Kind& kind) {
    for (const Matrix& a : {convection, graded}) {
      const Values b = kind.random(a.rows, 1);
      const Outcome outcome = kind.setup(Chebyshev{.preconditioner = Jacobi{}}, a)->solve(b);
      EXPECT_TRUE(solves(outcome, a, b, 1e-8));
      EXPECT_LT(outcome.result.iterations(), 250);
    }
  });
}

TEST(Chebyshev, AFixedDegreeIsLinearAndHasAnAdjoint) {
  on_each_kind([](const Kind& kind) {
    const Matrix a = kind.dominant(40, false, 1);
    const Values u = kind.random(40, 1), v = kind.random(40, 2);
    for (const Method& inner : {Method(Jacobi{}), Method(Refinement{exactly(2), Jacobi{}})}) {
      const auto rig = kind.setup(Chebyshev{exactly(4), inner, {}, 0.5, 1.5}, a);
      const Exact form = inner_of(u, rig->apply(v, 1, false));
      EXPECT_LT(std::abs(form - inner_of(rig->apply(u, 1, true), v)), kind.rtol());
      EXPECT_LT(error_of(rig->apply(v, 1, false), rig->solve(v).x), kind.rtol());
    }
  });
}

TEST(Chebyshev, AFixedDegreeSavesCgIterationsAndTakesNoInnerProduct) {
  const Profile profile(reference());
  const Kind timed{profile.executor(), false, false};
  const Matrix a = neumann(20, 0.01);
  const Values b = timed.random(a.rows, 1);
  const Chebyshev smoother{.stop = exactly(4), .preconditioner = Jacobi{}, .ratio = 30};
  const auto rig = timed.setup(smoother, a);
  Profile(profile).clear();
  rig->apply(b, 1, false);
  for (const KernelTime& kernel : profile.kernels()) {
    const bool is_term = kernel.name.find("Term") != std::string::npos;
    EXPECT_TRUE(is_term || kernel.name.find("Spmv") != std::string::npos) << kernel.name;
    EXPECT_EQ(kernel.calls, is_term ? 4 : 3);
  }
  EXPECT_EQ(profile.kernels().size(), 2U);
  on_each_double([&](const Kind& kind) {
    const Outcome with = kind.setup(Cg{.preconditioner = smoother}, a)->solve(b);
    const Outcome without = kind.setup(Cg{.preconditioner = Jacobi{}}, a)->solve(b);
    EXPECT_TRUE(solves(with, a, b, 1e-8));
    EXPECT_LT(3 * with.result.iterations(), without.result.iterations());
  });
}

TEST(Chebyshev, BoundsThatAreTooLowDivergeHonestly) {
  on_each_double([](const Kind& kind) {
    const Outcome outcome =
        kind.setup(Chebyshev{.smallest = 1, .largest = 2}, diagonal_of({1, 9}))->solve({1, 1});
    EXPECT_EQ(outcome.result.status(), Status::diverged);
    EXPECT_EQ(norm_of(outcome.x), 0);
  });
}

TEST(Chebyshev, RefusesValuesThatRuleItOutAndLosesNothing) {
  on_each_double([](const Kind& kind) {
    const Matrix a = by_rows<Exact>({{2, 1}, {1, 4}});
    const auto rig = kind.setup(Chebyshev{.preconditioner = Jacobi{}}, a);
    const Values before = rig->solve({1, 1}).x;
    const auto update = [&](Exact beside) {
      return [&rig, beside] { rig->update(by_rows<Exact>({{1, beside}, {beside, 1}})); };
    };
    EXPECT_TRUE(throws<NumericalError>(update(3), {"chebyshev", "both signs", "Minres"}));
    EXPECT_TRUE(throws<NumericalError>(update(not_a_number<Exact>), {"NaN"}));
    EXPECT_EQ(rig->solve({1, 1}).x, before);
    EXPECT_TRUE(throws<NumericalError>([&] { kind.setup(Chebyshev{}, {2, 2}); }, {"is zero"}));
    EXPECT_TRUE(
        throws<NumericalError>([&] { kind.setup(Chebyshev{.smallest = -1}, a); }, {"sign"}));
  });
}

TEST(Polynomials, InvalidOptionsAreNamed) {
  const double infinity = std::numeric_limits<double>::infinity();
  const std::vector<std::pair<Method, std::string>> cases = {
      {Refinement{.relaxation = 0}, "relaxation"},
      {Refinement{.relaxation = infinity}, "relaxation"},
      {Chebyshev{.smallest = 0}, "smallest"},
      {Chebyshev{.largest = infinity}, "largest"},
      {Chebyshev{.smallest = 2, .largest = 1}, "no farther"},
      {Chebyshev{.smallest = -1, .largest = 2}, "sign"},
      {Chebyshev{.ratio = 0.5}, "ratio"},
      {Chebyshev{.smallest = 1, .ratio = 2}, "not both"}};
  const Kind kind{reference(), false, false};
  for (const auto& bad : cases) {
    EXPECT_TRUE(
        throws<ArgumentError>([&] { kind.setup(bad.first, diagonal_of({1})); }, {bad.second}));
  }
}

}  // namespace
}  // namespace rowan::test::drivers
