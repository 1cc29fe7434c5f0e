// What a method slot takes, nesting, and update.
#include <limits>
#include <tuple>

#include "test/solver/methods.hpp"

namespace rowan::test {
namespace {

using Vector = Dense<double>;

Entries<double> diagonal(const std::vector<double>& values) {
  Entries<double> a{std::ssize(values), std::ssize(values)};
  for (const double value : values)
    a.list.push_back({std::ssize(a.list), std::ssize(a.list), value});
  return a;
}

/// Jacobi makes a diagonal system take one iteration, exactly if it was built from that matrix.
Size iterations_of(const Solver<double>& solver) {
  const Executor& exec = solver.executor();
  const SolveResult result =
      solver.solve(column<double>(exec, {1, 1, 1}), Vector::zeros(exec, 3, 1));
  EXPECT_TRUE(result.converged());
  return result.iterations();
}

template <class V>
class JacobiOf : public testing::Test {};
TYPED_TEST_SUITE(JacobiOf, ValueTypes);

TYPED_TEST(JacobiOf, DividesEachColumnByTheDiagonal) {
  using V = TypeParam;
  const std::vector<V> d = {number<V>(2, 1), number<V>(-1e-25, 4e-25), number<V>(1e25, -1e25)};
  const auto a = by_rows<V>({{d[0], 5, 0}, {6, d[1], 7}, {8, 9, d[2]}});
  on_each_executor([&](const Executor& exec) {
    const auto x = Dense<V>::from_host(exec, 3, 2, {d[0], -d[0], d[1], -d[1], d[2], -d[2]});
    const auto y = Dense<V>::zeros(exec, 3, 2);
    Jacobi{}.setup(a.on(exec)).apply(x, y);
    EXPECT_TRUE(close(y, {1, -1, 1, -1, 1, -1}, 4 * epsilon<V>));
  });
}

TEST(Jacobi, NamesTheFirstRowThatItCannotInvert) {
  const std::vector<std::pair<double, std::string>> cases = {
      {0, "zero or missing"},
      {not_a_number<double>, "not finite"},
      {std::numeric_limits<double>::infinity(), "not finite"},
      {1e-320, "no inverse"}};
  on_each_executor([&](const Executor& exec) {
    for (const auto& bad : cases) {
      std::vector<double> values(30'000, 1);
      values[20'001] = values[29'000] = bad.first;
      EXPECT_TRUE(throws<NumericalError>(
          [&] { Cg{.preconditioner = Jacobi{}}.setup(diagonal(values).on(exec)); },
          {"cg.preconditioner.jacobi", "row 20001", bad.second}));
    }
    try {
      Jacobi{}.setup(by_rows<double>({{2, 1}, {3, 0}}).on(exec));
      ADD_FAILURE() << "a missing diagonal entry went unnoticed";
    } catch (const NumericalError& error) {
      EXPECT_EQ(error.row(), 1);
    }
  });
}

TEST(Method, AMatrixFreeOperatorGetsJacobiFromItsDiagonalOrFromP) {
  on_each_executor([](const Executor& exec) {
    const Csr<double> a = diagonal({1, 2, 3}).on(exec);
    MatrixFree<double> functions{3, 3, [&](const auto& x, const auto& y) { a.apply(x, y); }};
    const LinOp<double> bare(exec, functions);
    functions.diagonal = [&](const Vector& d) { copy(column<double>(exec, {1, 2, 3}), d); };
    const Cg cg{.preconditioner = Jacobi{}};
    EXPECT_EQ(iterations_of(Cg{}.setup(bare)), 3);
    EXPECT_EQ(iterations_of(cg.setup(LinOp<double>(exec, functions))), 1);
    EXPECT_EQ(iterations_of(cg.setup(bare, a)), 1);
    EXPECT_TRUE(throws<UnsupportedError>([&] { cg.setup(bare); }, {"diagonal", "setup(A, P)"}));
  });
}

TEST(Method, AReadyOperatorOrACustomMethodFillsASlot) {
  on_each_executor([](const Executor& exec) {
    const Csr<double> a = diagonal({1, 2, 4}).on(exec);
    EXPECT_EQ(iterations_of(Cg{.preconditioner = diagonal({4, 2, 1}).on(exec)}.setup(a)), 1);
    int builds = 0;
    auto solver = Bicgstab{
        .preconditioner = custom<double>("mine", [&](const LinOp<double>& p) {
          ++builds;
          return Jacobi{}.setup(p);
        })}.setup(a);
    solver.update(diagonal({7, 5, 3}).on(exec));
    EXPECT_EQ(iterations_of(solver), 1);
    EXPECT_EQ(builds, 2);
  });
}

TEST(Method, WhatDoesNotFitIsRefusedWithItsPath) {
  const Executor& exec = reference();
  const Csr<double> a = diagonal({1, 2, 4}).on(exec);
  const Csr<double> two = diagonal({1, 2}).on(exec);
  EXPECT_TRUE(
      throws<ArgumentError>([&] { Cg{.preconditioner = laplacian<float>(3).on(exec)}.setup(a); },
                            {"cg.preconditioner.operator", "float", "double"}));
  EXPECT_TRUE(throws<DimensionError>([&] { Cg{.preconditioner = two}.setup(a); },
                                     {"cg.preconditioner.operator", "2 x 2"}));
  EXPECT_TRUE(
      throws<DimensionError>([&] { Cg{}.setup(Entries<double>{2, 3}.on(exec)); }, {"square"}));
  EXPECT_TRUE(throws<DimensionError>([&] { Cg{}.setup(a, two); }, {"P is 2 x 2"}));
  EXPECT_TRUE(throws<DimensionError>([&] { Cg{}.setup(a).update(two); }, {"A is 2 x 2"}));
  EXPECT_TRUE(throws<ArgumentError>([] { custom<double>("mine", {}); }, {"mine"}));
  const auto x = Vector::zeros(exec, 3, 1);
  EXPECT_TRUE(
      throws<DimensionError>([&] { (void)Cg{}.setup(two).solve(x.clone(), x); }, {"b is 3 x 1"}));
  EXPECT_TRUE(throws<ArgumentError>([&] { (void)Cg{}.setup(a).solve(x, x); }, {"overlap"}));
}

TEST(Method, ASolverThatIsRunningRefusesASecondUser) {
  std::optional<Solver<double>> solver;
  const Callback again = [&](const Progress&) { return iterations_of(solver.value()) > 0; };
  solver = Cg{.callback = again}.setup(diagonal({1, 2, 3}).on(reference()));
  EXPECT_TRUE(throws<ArgumentError>([&] { iterations_of(*solver); }, {"already running"}));
}

TEST(Method, AnySolverPreconditionsAnother) {
  const Entries<double> a = dominant<double>(200, true, 1);
  with_each_method({{.rtol = 1e-12}, Jacobi{}}, [&](const Executor& exec, const Method& inner) {
    const Solved<double> s =
        solve(exec, Gmres{.preconditioner = inner}, a, random_values<double>(200, 2));
    EXPECT_EQ(s.result.iterations(), 1);
    EXPECT_LE(s.relative_residual, 1e-8);
  });
}

TEST(Method, GmresTakesAPreconditionerThatIsNotLinear) {
  const Entries<double> a = laplacian<double>(100);
  const std::vector<double> rhs = random_values<double>(100, 2);
  with_each_method({{.rtol = 0, .max_iterations = 5}},
                   [&](const Executor& exec, const Method& inner) {
                     for (const Method& slot : {inner, Method(inner.setup(a.on(exec)))}) {
                       const Gmres outer{.preconditioner = slot, .restart = 100};
                       EXPECT_LE(solve(exec, outer, a, rhs).relative_residual, 1e-8);
                       const auto x = Vector::zeros(exec, 100, 1);
                       outer.setup(a.on(exec)).apply(column(exec, rhs), x);
                       EXPECT_LE(relative_residual(a, column(exec, rhs), x), 1.1e-8);
                     }
                   });
}

TEST(Method, AsAnOperatorASolverStillStopsAtItsTolerance) {
  with_each_method({{.max_iterations = INT64_MAX}}, [](const Executor& exec, const Method& method) {
    const auto x = Vector::zeros(exec, 3, 1);
    method.setup(laplacian<double>(3).on(exec)).apply(column<double>(exec, {0, 0, 4}), x);
    EXPECT_TRUE(close(x, {1, 2, 3}, 1e-7));
  });
}

TEST(Method, AsAnOperatorASolverThatCannotTakeAStepGivesNan) {
  on_each_executor([](const Executor& exec) {
    const auto x = Vector::zeros(exec, 2, 1);
    Cg{}.setup(diagonal({1, -1}).on(exec)).apply(column<double>(exec, {1, 1}), x);
    EXPECT_TRUE(std::isnan(norm(x)));
  });
}

TEST(Method, HandlesThatWereMovedFromStillWork) {
  Csr<double> a = diagonal({1, 2, 3}).on(reference());
  Method method = Cg{.preconditioner = Jacobi{}};
  Solver<double> solver = method.setup(a);
  auto x = column<double>(reference(), {3, 4});
  static_cast<void>(std::tuple(std::move(a), std::move(method), std::move(solver), std::move(x)));
  // NOLINTBEGIN(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
  EXPECT_EQ(iterations_of(solver), 1);
  EXPECT_EQ(iterations_of(method.setup(a)), 1);
  EXPECT_EQ(norm(x), 5);
  // NOLINTEND(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
}

TEST(Method, AsAnOperatorASolverStartsFromZeroAndDoesWhatSolveDoes) {
  const Entries<double> a = laplacian<double>(200);
  for (const Size limit : {0, 5, 22, 25}) {
    with_each_method(
        {{.rtol = 0, .max_iterations = limit}}, [&](const Executor& exec, const Method& method) {
          const std::vector<double> b = random_values<double>(200, 1);
          const auto x = Vector::filled(exec, 200, 1, not_a_number<double>);
          method.setup(a.on(exec)).apply(column(exec, b), x);
          EXPECT_TRUE(x.to_vector() == solve(exec, method, a, b).x.to_vector()) << limit;
        });
  }
}

TEST(Method, AsAnOperatorASolverPassesNanOn) {
  with_each_method({{.max_iterations = 3}}, [](const Executor& exec, const Method& method) {
    const auto x = Vector::zeros(exec, 1, 3);
    method.setup(diagonal({2}).on(exec))
        .apply(Vector::from_host(exec, 1, 3, {not_a_number<double>, 0, 4}), x);
    EXPECT_TRUE(std::isnan(x.to_vector()[0]));
    EXPECT_TRUE(close(x.columns(1, 2), {0, 2}, 1e-15));
  });
}

TEST(Method, NoMethodIsTheIdentity) {
  on_each_executor([](const Executor& exec) {
    const auto solver = Method().setup(diagonal({1, 1, 1}).on(exec));
    EXPECT_EQ(iterations_of(solver), 1);
  });
}

TEST(Update, RebuildsOrKeepsThePreconditioner) {
  with_each_method({{}, Jacobi{}}, [](const Executor& exec, const Method& method) {
    auto solver = method.setup(diagonal({1, 1, 1}).on(exec));
    const Csr<double> next = diagonal({1, 2, 3}).on(exec);
    solver.update(next, {.keep_preconditioner = true});
    EXPECT_EQ(iterations_of(solver), 3);
    solver.update(next);
    EXPECT_EQ(iterations_of(solver), 1);
  });
}

TEST(Update, KeepsBuildingFromTheLastP) {
  with_each_method({{}, Jacobi{}}, [](const Executor& exec, const Method& method) {
    const Csr<double> a = diagonal({1, 2, 3}).on(exec);
    const Csr<double> p = diagonal({1, 1, 1}).on(exec);
    auto solver = method.setup(a, p);
    solver.update(a);
    EXPECT_EQ(iterations_of(solver), 3);
    copy(column<double>(exec, {1, 2, 1}), Vector::wrap(exec, 3, 1, {p.mutable_values().data(), 3}));
    solver.update(a);
    EXPECT_EQ(iterations_of(solver), 2);
    solver.update(a, a);
    solver.update(a);
    EXPECT_EQ(iterations_of(solver), 1);
  });
}

TEST(Update, AFailureLeavesTheSolverAsItWas) {
  with_each_method({{}, Jacobi{}}, [](const Executor& exec, const Method& method) {
    auto solver = method.setup(diagonal({1, 2, 3}).on(exec));
    EXPECT_TRUE(throws<NumericalError>([&] { solver.update(diagonal({5, 0, 5}).on(exec)); }));
    const auto x = Vector::zeros(exec, 3, 1);
    EXPECT_EQ(solver.solve(column<double>(exec, {1, 2, 3}), x).iterations(), 1);
    EXPECT_TRUE(close(x, {1, 1, 1}, 1e-14));
  });
}

}  // namespace
}  // namespace rowan::test
