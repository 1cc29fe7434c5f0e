// The handle, and what the executors choose by themselves.
#include "rowan/optimize.hpp"

#include "core/base/executor.hpp"
#include "core/matrix/optimize.hpp"
#include "rowan/extension.hpp"
#include "rowan/problems.hpp"
#include "test/optimize/cases.hpp"

namespace rowan::test {
namespace {

template <class V>
std::vector<V> row_sums(const LinOp<V>& op) {
  const auto y = Dense<V>::filled(op.executor(), op.rows(), 1, not_a_number<V>);
  op.apply(Dense<V>::filled(op.executor(), op.cols(), 1, V{1}), y);
  return y.to_vector();
}

template <class T>
class OptimizeTypes : public testing::Test {};
TYPED_TEST_SUITE(OptimizeTypes, ValueAndIndexTypes);

TYPED_TEST(OptimizeTypes, KeepsItsOwnValuesUntilUpdated) {
  using V = typename TypeParam::Value;
  using Matrix = Csr<V, typename TypeParam::Index>;
  for (const Executor& exec : executors()) {
    const auto a = Matrix::from_triplets(exec, 2, 3, {{0, 0, V{1}}, {0, 2, V{2}}, {1, 1, V{4}}});
    Optimized<V> op = optimize(a);
    const LinOp<V> copy = op;
    fill(V{5}, Dense<V>::wrap(exec, 3, 1, {a.mutable_values().data(), 3}));
    EXPECT_TRUE(row_sums(copy) == (std::vector<V>{3, 4})) << exec.name();
    op.update(a);
    EXPECT_TRUE(row_sums(copy) == (std::vector<V>{10, 5})) << exec.name();
  }
}

TEST(Optimize, TakesEmptyShapes) {
  on_each_executor([](const Executor& plain) {
    const Executor exec = wanting(Wanted::slices, plain);
    for (const auto& [rows, cols] : {std::pair{3, 0}, {0, 3}, {3, 3}, {0, 0}}) {
      EXPECT_EQ(row_sums(optimize(Entries<double>{rows, cols}.on(exec))),
                std::vector<double>(std::size_t(rows)));
    }
  });
}

TEST(Optimize, RefusesAnotherPatternAndKeepsItsValues) {
  for (const Executor& exec : wanting(Wanted::bands)) {
    const Entries<double> a = stencil(9, 9, 9, 1, true);
    Optimized<double> op = optimize(a.on(exec));
    const std::vector<double> before = row_sums(op);
    Entries<double> moved = a;
    moved.list.back().col = 0;
    EXPECT_TRUE(throws<ArgumentError>([&] { op.update(moved.on(exec)); }, {"another pattern"}));
    // The same columns in the same order, with one of them in another row.
    Entries<double> steps{1000, 2000};
    for (Size col = 0; col < 1000; ++col) steps.list.push_back({col, col, 1});
    Optimized<double> diagonal = optimize(steps.on(exec));
    steps.list[500].row = 499;
    EXPECT_TRUE(
        throws<ArgumentError>([&] { diagonal.update(steps.on(exec)); }, {"another pattern"}));
    EXPECT_TRUE(throws<DimensionError>([&] { op.update(stencil(9, 9, 8, 1, true).on(exec)); },
                                       {"Optimized::update", "648 x 648"}));
    EXPECT_TRUE(throws<ArgumentError>([&] { op.update(a.on<std::int64_t>(exec)); }, {"64-bit"}));
    EXPECT_EQ(row_sums(op), before);
  }
}

TEST(Optimize, OutlivesTheCallersArrays) {
  for (const Executor& exec : {reference(), wanting(Wanted::slices, reference())}) {
    std::vector<std::int32_t> offsets{0, 2, 3};
    std::vector<std::int32_t> cols{0, 1, 1};
    std::vector<double> values{1, 2, 4};
    const Optimized<double> op = optimize(Csr<double>::wrap(exec, 2, 2, offsets, cols, values));
    offsets = {0, 0, 0};
    cols = {9, 9, 9};
    values = {0, 0, 0};
    EXPECT_EQ(row_sums(op), (std::vector<double>{3, 4}));
  }
}

TEST(Optimize, NarrowsNoValueThatAFloatWouldChange) {
  for (const Executor& exec : wanting(Wanted::bands)) {
    for (const double value : {0.1, 1e39, 0x1p-140, 1e-320, 16'777'217.0}) {
      Entries<double> a{2000, 2000};
      for (Size row = 0; row < a.rows; ++row) a.list.push_back({row, row, row < 1999 ? 1 : value});
      EXPECT_EQ(row_sums(optimize(a.on(exec))).back(), value);
    }
  }
}

TEST(Optimize, ShrinksAStencilOnTheParallelExecutorsAndLeavesItThere) {
  on_each_executor([](const Executor& exec) {
    const Csr<double> a = poisson3d<double>(exec, 44);
    const Size csr_bytes = 12 * a.nonzeros() + 4 * (a.rows() + 1);
    const Size copied = detail::context_of(exec).bytes_to_host();
    const Optimized<double> op = optimize(a);
    EXPECT_LT(detail::context_of(exec).bytes_to_host() - copied, 4096);
    const bool parallel = exec.name() != "reference";
    EXPECT_EQ(detail::optimizing_may_pay<double>(a), parallel);
    EXPECT_EQ(detail::optimize_if_faster<double>(a).has_value(), parallel);
    EXPECT_FALSE(detail::optimizing_may_pay<double>(op));
    EXPECT_TRUE(parallel ? op.bytes() < csr_bytes / 5 : op.bytes() == csr_bytes) << op.bytes();
  });
}

// Enough rows for many tasks and blocks. All sums are exact.
TEST(Optimize, MultipliesALargeStencilExactly) {
  on_each_executor([](const Executor& exec) {
    if (exec.name() == "reference") return;
    const Csr<double> a = poisson3d<double>(exec, 44);
    std::vector<double> entries(std::size_t(a.rows()));
    for (std::size_t k = 0; k < entries.size(); ++k) entries[k] = double(k * k % 1021);
    const Dense<double> x = column(exec, entries);
    const Dense<double> expected = x.clone();
    const Dense<double> y = x.clone();
    a.apply(x, expected);
    optimize(a).apply(x, y);
    EXPECT_TRUE(y.to_vector() == expected.to_vector());
  });
}

TEST(Optimize, LeavesTheProductToAReplacedKernel) {
  int calls = 0;
  using Spmv = kernel::CsrSpmv<double, std::int32_t>;
  const Executor exec =
      wanting(Wanted::bands, reference()).with_kernel<Spmv>([&](const Spmv& /*k*/) { ++calls; });
  const Optimized<double> op = optimize(stencil(9, 9, 9, 1, true).on(exec));
  static_cast<void>(row_sums(op));
  EXPECT_EQ(calls, 1);
  EXPECT_EQ(op.description(), "CSR");
}

TEST(Optimize, ServesASolverWithJacobiAcrossUpdates) {
  for (const Executor& exec : wanting(Wanted::bands)) {
    Entries<double> a = stencil(9, 8, 7, 1, true);
    for (auto& [row, col, value] : a.list) value = row == col ? double(7 + row % 5) : -1;
    Optimized<double> op = optimize(a.on(exec));
    const Solver<double> solver = Cg{.stop = {.rtol = 1e-10}, .preconditioner = Jacobi{}}.setup(op);
    const Dense<double> b = random_dense<double>(exec, a.rows, 1, 1);
    const auto x = Dense<double>::zeros(exec, a.rows, 1);
    // The second round moves the values from floats to doubles, and so to other memory.
    for (int round = 0; round < 2; ++round) {
      fill(0.0, x);
      EXPECT_TRUE(solver.solve(b, x).converged());
      EXPECT_LT(relative_residual(a, b, x), 1e-10);
      for (auto& [row, col, value] : a.list) value *= row == col ? 1.7 : 0.3;
      op.update(a.on(exec));
    }
  }
}

}  // namespace
}  // namespace rowan::test
