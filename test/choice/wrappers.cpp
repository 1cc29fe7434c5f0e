// Reordered, Matched and Equilibrated.
#include "test/solver/methods.hpp"

namespace rowan::test {
namespace {

/// Row i moves to 7 i mod n, and column j likewise unless only the rows move.
template <class V>
Entries<V> shuffled(Entries<V> a, bool rows_only) {
  for (Triplet<V>& entry : a.list) {
    entry.row = (7 * entry.row + 1) % a.rows;
    if (!rows_only) entry.col = (7 * entry.col + 1) % a.cols;
  }
  return a;
}

template <class V>
void expect_each_wrapper_solves() {
  const Entries<V> a = dominant<V>(30, false, 1);
  const std::vector<V> rhs = random_values<V>(30, 2);
  const double tolerance = epsilon<V> < 1e-10 ? 1.001e-8 : 1.1e-5;
  const Gmres inner{.preconditioner = Jacobi{}};
  const std::vector<Method> methods{
      Reordered{inner}, Matched{inner}, Equilibrated{inner}, Equilibrated{Matched{Reordered{Lu{}}}},
      Bicg{.preconditioner = Matched{Reordered{Jacobi{}, Ordering::nested_dissection}}}};
  on_each_executor([&](const Executor& exec) {
    for (const Method& method : methods) {
      const auto found = solve(exec, method, a, rhs);
      EXPECT_EQ(found.result.status(), Status::converged) << to_json(method);
      EXPECT_LE(found.relative_residual, tolerance);
    }
  });
}

TEST(Wrappers, KeepTheCallersOrderAndScale) {
  expect_each_wrapper_solves<float>();
  expect_each_wrapper_solves<double>();
  expect_each_wrapper_solves<std::complex<float>>();
  expect_each_wrapper_solves<Exact>();
}

TEST(Wrappers, ReorderedFindsTheBandThatMakesIluExact) {
  const auto a = shuffled(laplacian<double>(50), false);
  const std::vector<double> rhs = random_values<double>(50, 1);
  on_each_executor([&](const Executor& exec) {
    EXPECT_GT(solve(exec, Gmres{.preconditioner = Ilu{}}, a, rhs).result.iterations(), 2);
    const Reordered method{Gmres{.preconditioner = Ilu{}}};
    EXPECT_EQ(solve(exec, method, a, rhs).result.iterations(), 1);
    EXPECT_NE(method.setup(a.on(exec)).description().find(" to 1\n"), std::string::npos);
  });
}

TEST(Wrappers, MatchedFindsTheDiagonal) {
  const auto a = shuffled(dominant<double>(50, false, 3), true);
  const std::vector<double> rhs = random_values<double>(50, 1);
  const Bicgstab inner{.preconditioner = Jacobi{}};
  on_each_executor([&](const Executor& exec) {
    EXPECT_THROW((void)inner.setup(a.on(exec)), NumericalError);
    const auto found = solve(exec, Matched{inner}, a, rhs);
    EXPECT_LE(found.relative_residual, 1e-8);
    EXPECT_LT(found.result.iterations(), 20);
  });
}

TEST(Wrappers, EquilibratedKeepsAMatrixFitForCg) {
  Entries<double> a = dominant<double>(60, true, 5);
  for (Triplet<double>& entry : a.list) entry.value *= std::pow(1.2, entry.row + entry.col);
  const std::vector<double> rhs = random_values<double>(60, 1);
  const Cg inner{.stop = {.max_iterations = 50}};
  on_each_executor([&](const Executor& exec) {
    EXPECT_FALSE(solve(exec, inner, a, rhs).result.converged());
    EXPECT_LE(solve(exec, Equilibrated{inner}, a, rhs).relative_residual, 1e-8);
  });
}

TEST(Wrappers, TakeNewValuesButNoNewPattern) {
  on_each_executor([](const Executor& exec) {
    const auto matrix = [](double factor) {
      return shuffled(laplacian<double>(20, factor), false);
    };
    auto solver = Equilibrated{Reordered{Ilu{}}}.setup(matrix(1).on(exec));
    solver.update(matrix(5).on(exec));
    EXPECT_THROW(solver.update(laplacian<double>(20).on(exec)), ArgumentError);
    const auto b = random_dense<double>(exec, 20, 3, 1);
    const auto x = Dense<double>::zeros(exec, 20, 3);
    solver.apply(b, x);
    EXPECT_LE(relative_residual<double>(matrix(5), b.column(2), x.column(2)), 1e-12);
  });
}

TEST(Wrappers, NameTheCallersRowInAnError) {
  Entries<double> a = laplacian<double>(20);
  a.list[0].value = 0;
  on_each_executor([&](const Executor& exec) {
    try {
      (void)Reordered{Jacobi{}}.setup(shuffled(a, false).on(exec));
      ADD_FAILURE() << "nothing was thrown";
    } catch (const NumericalError& error) {
      EXPECT_EQ(error.row(), 1) << error.what();
    }
    EXPECT_TRUE(throws<NumericalError>(
        [&] { (void)Matched{Gmres{}}.setup(by_rows<double>({{1, 0}, {1, 0}}).on(exec)); },
        {"structurally singular"}));
  });
}

}  // namespace
}  // namespace rowan::test
