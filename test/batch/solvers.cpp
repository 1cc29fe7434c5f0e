// A batch's solvers.
#include "core/base/executor.hpp"
#include "test/batch/items.hpp"

namespace rowan::test {
namespace {

struct BatchMethod {
  Method method;
  bool needs_hermitian;
};

std::vector<BatchMethod> batch_methods(const Stop& stop = {}) {
  std::vector<BatchMethod> all;
  for (const Method& m : {Method(Jacobi{}), Method()}) {
    all.push_back({Cg{.stop = stop, .preconditioner = m}, true});
    all.push_back({Bicgstab{.stop = stop, .preconditioner = m}, false});
    all.push_back({Gmres{.stop = stop, .preconditioner = m, .restart = 11}, false});
  }
  return all;
}

template <class V>
class BatchSolvers : public testing::Test {};
TYPED_TEST_SUITE(BatchSolvers, ValueTypes);

TYPED_TEST(BatchSolvers, EachSystemConvergesInTheIterationsThatItTakesAlone) {
  using V = TypeParam;
  const double rtol = epsilon<V> > 1e-10 ? 1e-5 : 1e-10;
  for (const auto& [method, hermitian] : batch_methods({.rtol = rtol})) {
    SCOPED_TRACE(to_json(method));
    // A stencil whose rows end inside a strip, and a pattern with no diagonals to speak of.
    for (const Entries<V>& a : {nine_points<V>(9, 5, hermitian), dominant<V>(70, hermitian, 1)}) {
      const Items<V> items = ever_heavier(a, 3);
      for (const Executor& exec : executors()) {
        for (const BatchFormat format : batch_formats) {
          const auto b = random_items<V>(exec, 3, a.rows, 2, 5);
          const auto x = batch::Vector<V>::zeros(exec, 3, a.rows, 2);
          const batch::SolveResult result = method.setup(items.on(exec, format)).solve(b, x);
          EXPECT_TRUE(result.converged()) << exec.name();
          for (Size k = 0; k < 3; ++k) {
            const Entries<V>& item = items.list[std::size_t(k)];
            const Dense<V> rhs = item_of<V>(b, k, k % 2);
            const double residual = relative_residual<V>(item, rhs, item_of<V>(x, k, k % 2));
            const ColumnResult outcome = result.item(k, k % 2);
            EXPECT_LE(residual, 1.01 * rtol);
            EXPECT_NEAR(outcome.relative_residual(), residual, 0.02 * rtol);
            const Size alone = solve(item.on(reference()), rhs, method).result.iterations();
            EXPECT_NEAR(double(outcome.iterations()), double(alone), 1 + 0.15 * double(alone));
          }
        }
      }
    }
  }
}

/// Five points on a grid, with some rows made long, the last among them.
template <class V>
Entries<V> with_long_rows(Size rows) {
  Entries<V> a{rows, rows};
  for (Size row = 0; row < rows; ++row) {
    a.list.push_back({row, row, number<V>(5)});
    for (const Size col : {row - 7, row - 1, row + 1, row + 7}) {
      if (col >= 0 && col < rows) a.list.push_back({row, col, number<V>(-1)});
    }
  }
  for (const Size row : {Size{3}, Size{35}, rows - 1}) {
    for (Size col = 12; col < 28; col += 2) {
      a.list.push_back({row, col, number<V>(0.1)});
      a.list.push_back({col, row, number<V>(0.1)});
    }
  }
  return a;
}

// On CUDA, the sizes and the rows' lengths choose the engine and its number of warps.
TYPED_TEST(BatchSolvers, AnySizeAndAnyLengthOfRowsIsSolved) {
  using V = TypeParam;
  const double rtol = epsilon<V> > 1e-10 ? 1e-5 : 1e-10;
  for (const auto& [method, hermitian] : batch_methods({.rtol = rtol})) {
    SCOPED_TRACE(to_json(method));
    for (const Entries<V>& a :
         {with_long_rows<V>(65), with_long_rows<V>(300), nine_points<V>(16, 8, hermitian),
          nine_points<V>(32, 32, hermitian), nine_points<V>(41, 25, hermitian)}) {
      const Items<V> items = ever_heavier(a, 2);
      const auto solved = [&](const Executor& exec, BatchFormat format) {
        const auto b = random_items<V>(exec, 2, a.rows, 2, 5);
        const auto x = random_items<V>(exec, 2, a.rows, 2, 6);
        const batch::SolveResult result = method.setup(items.on(exec, format)).solve(b, x);
        EXPECT_TRUE(result.converged()) << exec.name() << a.rows;
        for (Size k = 0; k < 2; ++k) {
          EXPECT_LE(relative_residual<V>(items.list[std::size_t(k)], item_of<V>(b, k, 1 - k),
                                         item_of<V>(x, k, 1 - k)),
                    1.01 * rtol);
        }
        return double(result.iterations());
      };
      const double expected = solved(reference(), BatchFormat::csr);
      for (const BatchFormat format : {BatchFormat::csr, BatchFormat::ell}) {
        EXPECT_NEAR(solved(executors().back(), format), expected, 1 + 0.15 * expected);
      }
    }
  }
}

class BatchOfWidth : public testing::TestWithParam<Size> {};
INSTANTIATE_TEST_SUITE_P(BatchSolvers, BatchOfWidth, testing::Values(8, 25));

TEST_P(BatchOfWidth, ASystemThatFailsLeavesTheOthersAsTheyWouldBe) {
  const Size rows = GetParam() * 6;
  for (const auto& [method, hermitian] : batch_methods({.max_iterations = 200})) {
    SCOPED_TRACE(to_json(method));
    const Items<double> sound = ever_heavier(nine_points<double>(GetParam(), 6, hermitian), 8);
    Items<double> items = sound;
    items.list[1].list[7].value = NAN;
    for (Triplet<double>& entry : items.list[3].list) {
      if (entry.row == 20 || entry.col == 20) entry.value = 0;
    }
    std::vector<double> rhs = random_values<double>(8 * rows, 1);
    rhs[std::size_t(5 * rows + 3)] = INFINITY;
    std::fill_n(rhs.begin() + 6 * rows, rows, 0.0);
    for (const Executor& exec : executors()) {
      const batch::Vector<double> b(8, column(exec, rhs));
      const auto x = random_items<double>(exec, 8, rows, 1, 2),
                 y = random_items<double>(exec, 8, rows, 1, 2);
      const batch::SolveResult result = method.setup(items.on(exec)).solve(b, x);
      const batch::SolveResult without = method.setup(sound.on(exec)).solve(b, y);
      EXPECT_FALSE(result.converged());
      EXPECT_EQ(result.item(1).status(), Status::not_finite);
      EXPECT_FALSE(result.item(3).converged());
      EXPECT_EQ(result.item(5).status(), Status::not_finite);
      EXPECT_EQ(item_of<double>(x, 6).to_vector(), std::vector<double>(std::size_t(rows)));
      for (const Size k : {0, 2, 4, 6, 7}) {
        EXPECT_TRUE(result.item(k).converged()) << exec.name() << k;
        EXPECT_EQ(result.item(k).iterations(), without.item(k).iterations());
        EXPECT_EQ(item_of<double>(x, k).to_vector(), item_of<double>(y, k).to_vector());
      }
    }
  }
}

TEST(BatchSolvers, EachStopsOnItsOwnAndStartsFromItsX) {
  const Items<double> items = ever_heavier(nine_points<double>(12, 12, true), 30);
  on_each_executor([&](const Executor& exec) {
    const batch::Matrix<double> a = items.on(exec);
    const auto b = random_items<double>(exec, 30, 144, 1, 1);
    const auto x = batch::Vector<double>::zeros(exec, 30, 144, 1);
    const batch::SolveResult cut = Cg{.stop = {.max_iterations = 10}}.setup(a).solve(b, x);
    EXPECT_EQ(cut.status(), Status::max_iterations);
    EXPECT_EQ(cut.item(0).iterations(), 10);
    EXPECT_TRUE(cut.item(29).converged());
    EXPECT_LT(cut.item(29).iterations(), 10);
    const batch::SolveResult rest = Cg{}.setup(a).solve(b, x);
    for (Size k = 0; k < rest.count(); ++k) EXPECT_GE(rest.iterations(), rest.item(k).iterations());
    EXPECT_FALSE(ColumnResult{}.converged());
    EXPECT_TRUE(rest.converged());
    EXPECT_GT(rest.item(0).iterations(), 0);
    EXPECT_EQ(rest.item(29).iterations(), 0);
  });
}

TEST(BatchSolvers, RightHandSidesOfAnyMagnitudeAndZerosOnTheDiagonalAreSolved) {
  const Entries<double> a{2, 2, {{0, 0, 0}, {0, 1, 2}, {1, 0, 4}, {1, 1, 1}}};
  on_each_executor([&](const Executor& exec) {
    const batch::Vector<double> b(2, column<double>(exec, {2e300, 5e300, 2e-300, 5e-300}));
    const auto x = batch::Vector<double>::zeros(exec, 2, 2, 1);
    const auto solver = Gmres{.preconditioner = Jacobi{}}.setup(Items<double>{{a, a}}.on(exec));
    EXPECT_TRUE(solver.solve(b, x).converged());
    EXPECT_TRUE(close<double>(x.stacked(), {1e300, 1e300, 1e-300, 1e-300}, 1e-12));
  });
}

TEST_P(BatchOfWidth, RoundingCannotFeignAConvergence) {
  // In plain arithmetic row 0 has no residual at all. The true one is 1.
  const Size rows = GetParam() * 6;
  Entries<double> a{rows, rows, {{0, 1, 1}, {0, 2, -1}}};
  for (Size row = 0; row < rows; ++row) {
    a.list.push_back({row, row, row == 1 || row == 2 ? 0x1p-60 : 1});
  }
  std::vector<double> rhs(std::size_t(rows), 1), start = rhs;
  rhs[0] = 0;
  rhs[3] = 1.125;
  start[1] = start[2] = 0x1p60;
  on_each_executor([&](const Executor& exec) {
    const batch::Vector<double> b(1, column(exec, rhs)), x(1, column(exec, start));
    const batch::SolveResult result =
        Bicgstab{.stop = {.atol = 0.5}}.setup(Items<double>{{a}}.on(exec)).solve(b, x);
    EXPECT_TRUE(result.converged());
    EXPECT_EQ(result.iterations(), 1);
    EXPECT_EQ(x.stacked().to_vector()[0], 0);
  });
}

TEST_P(BatchOfWidth, AToleranceBelowTheRoundingOfBIsNeverMet) {
  // In plain arithmetic this x has no residual at all. The true one is 1.
  const Size rows = GetParam() * 6;
  Entries<double> a{rows, rows, {{0, rows - 1, 1}}};
  for (Size row = 0; row < rows; ++row) a.list.push_back({row, row, 1});
  const std::vector<double> rhs(std::size_t(rows), 0x1p60);
  std::vector<double> start = rhs;
  start[0] = 1;
  on_each_executor([&](const Executor& exec) {
    const batch::Vector<double> b(1, column(exec, rhs)), x(1, column(exec, start));
    const Bicgstab method{.stop = {.atol = 0.5, .max_iterations = 0}};
    EXPECT_FALSE(method.setup(Items<double>{{a}}.on(exec)).solve(b, x).converged());
  });
}

TEST_P(BatchOfWidth, ASystemThatLosesGroundGoesBackToItsStart) {
  const Size rows = GetParam() * 6;
  Entries<double> a{rows, rows};
  for (Size row = 0; row < rows; ++row) a.list.push_back({row, row, row % 2 == 0 ? 1 : -0.9});
  const std::vector<double> start = random_values<double>(rows, 4);
  on_each_executor([&](const Executor& exec) {
    const batch::Vector<double> b(1, Dense<double>::filled(exec, rows, 1, 100));
    const batch::Vector<double> x(1, column(exec, start));
    const batch::SolveResult result = Cg{}.setup(Items<double>{{a}}.on(exec)).solve(b, x);
    EXPECT_EQ(result.status(), Status::indefinite);
    EXPECT_EQ(result.iterations(), 1);
    EXPECT_EQ(x.stacked().to_vector(), start);
    EXPECT_NEAR(result.relative_residual(),
                relative_residual<double>(a, item_of<double>(b, 0), item_of<double>(x, 0)), 1e-12);
  });
}

TEST_P(BatchOfWidth, NothingInThePaddingOfAnEllCounts) {
  const Size rows = GetParam() * 6, stride = rows + 7, width = 4;
  Entries<double> a{rows, rows};
  std::vector<std::int32_t> cols(std::size_t(width * stride), -1);
  std::vector<double> values(cols.size(), NAN);
  for (Size row = 0; row < rows; ++row) {
    auto slot = std::size_t(row);
    for (Size col = (std::max<Size>)(row - 1, 0); col <= (std::min)(row + 1, rows - 1); ++col) {
      cols[slot] = std::int32_t(col);
      a.list.push_back({row, col, values[slot] = col == row ? 3 : -1});
      slot += std::size_t(stride);
    }
  }
  std::fill_n(cols.begin() + rows, stride - rows, 5);
  on_each_executor([&](const Executor& exec) {
    const auto own_cols = Array<std::int32_t>::from_host(exec, cols);
    const auto own_values = Array<double>::from_host(exec, values);
    const auto ell = batch::Ell<double>::wrap(exec, 1, rows, rows, width, stride,
                                              {own_cols.data(), own_cols.size()},
                                              {own_values.data(), own_values.size()});
    const auto b = random_items<double>(exec, 1, rows, 1, 1);
    const auto x = batch::Vector<double>::zeros(exec, 1, rows, 1);
    EXPECT_TRUE(Cg{.preconditioner = Jacobi{}}.setup(ell).solve(b, x).converged());
    EXPECT_LE(relative_residual<double>(a, item_of<double>(b, 0), item_of<double>(x, 0)), 1e-8);
  });
}

TEST(BatchSolvers, SystemsTooLargeForSharedMemoryAreSolvedOnTheExecutor) {
  const Items<double> items = ever_heavier(nine_points<double>(70, 70, false), 2);
  on_each_executor([&](const Executor& exec) {
    const auto solver = Gmres{.preconditioner = Jacobi{}}.setup(items.on(exec));
    const auto b = random_items<double>(exec, 2, 4900, 1, 1);
    const auto x = batch::Vector<double>::zeros(exec, 2, 4900, 1);
    const Size before = detail::context_of(exec).bytes_to_host();
    EXPECT_TRUE(solver.solve(b, x).converged());
    EXPECT_LT(detail::context_of(exec).bytes_to_host() - before, 1000);
    EXPECT_LE(
        relative_residual<double>(items.list[1], item_of<double>(b, 1), item_of<double>(x, 1)),
        1e-8);
  });
}

#if defined(ROWAN_HAVE_OMP)
TEST(BatchSolvers, TheBitsDoNotDependOnTheThreads) {
  const Items<double> items = ever_heavier(nine_points<double>(20, 17, false), 40);
  for (const Simd simd : {Simd::best, Simd::none}) {
    std::vector<std::vector<double>> solutions;
    for (const int threads : {1, 3}) {
      const Executor exec = omp_executor({.threads = threads, .simd = simd});
      const auto x = batch::Vector<double>::zeros(exec, 40, 340, 1);
      const auto solver = Bicgstab{.preconditioner = Jacobi{}}.setup(items.on(exec));
      EXPECT_TRUE(solver.solve(random_items<double>(exec, 40, 340, 1, 1), x).converged());
      solutions.push_back(x.stacked().to_vector());
    }
    EXPECT_EQ(solutions[0], solutions[1]);
  }
}
#endif

TEST(BatchSolvers, EmptySystemsConverge) {
  on_each_executor([](const Executor& exec) {
    const batch::Dense<float> a(3, 0, 0, Array<float>::uninitialized(exec, 0));
    const auto none = [&] { return batch::Vector<float>::zeros(exec, 3, 0, 1); };
    EXPECT_TRUE(Gmres{}.setup(a).solve(none(), none()).item(2).converged());
  });
}

TEST(BatchSolvers, WhatABatchCannotDoIsRefused) {
  const batch::Matrix<double> a = ever_heavier(dominant<double>(5, true, 1), 2).on(reference());
  EXPECT_TRUE(throws<UnsupportedError>([&] { Minres{}.setup(a); }, {"not minres"}));
  EXPECT_TRUE(throws<UnsupportedError>([&] { Cg{.preconditioner = Ic{}}.setup(a); }, {"not ic"}));
  EXPECT_TRUE(
      throws<UnsupportedError>([&] { Cg{.stop = {.max_seconds = 1}}.setup(a); }, {"max_seconds"}));
  EXPECT_TRUE(throws<UnsupportedError>([&] { Gmres{.basis = StoredAs::float32}.setup(a); }));
  EXPECT_TRUE(throws<ArgumentError>([&] { Gmres{.restart = 0}.setup(a); }, {"restart"}));
  EXPECT_TRUE(throws<ArgumentError>([&] { Cg{.stop = {.rtol = -1}}.setup(a); }, {"rtol"}));
  const batch::Dense<double> wide(1, 2, 3, Array<double>::uninitialized(reference(), 6));
  EXPECT_TRUE(throws<DimensionError>([&] { Cg{}.setup(wide); }, {"square"}));

  const auto solver = Cg{}.setup(a);
  const auto b = random_items<double>(reference(), 2, 5, 1, 1);
  EXPECT_TRUE(throws<ArgumentError>([&] { static_cast<void>(solver.solve(b, b)); }, {"b and x"}));
  const batch::SolveResult result = solver.solve(b, random_items<double>(reference(), 2, 5, 1, 2));
  EXPECT_TRUE(throws<ArgumentError>([&] { result.item(2); }, {"item 2"}));
  EXPECT_TRUE(throws<ArgumentError>([&] { result.item(0, 1); }, {"column 1"}));
}

}  // namespace
}  // namespace rowan::test
