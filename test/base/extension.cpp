#include "rowan/extension.hpp"

#include "test/oracle.hpp"

namespace rowan::test {
namespace {

using Spmv = kernel::CsrSpmv<double>;

/// Counts the calls, and hands each to the original executor's kernel.
Executor counting(const Executor& exec, Size& calls) {
  return exec.with_kernel<Spmv>([exec, &calls](const Spmv& k) {
    ++calls;
    EXPECT_EQ(k.stream, exec.stream());
    const auto count = [](Size n) { return std::size_t(n); };
    const auto a = Csr<double>::wrap(exec, k.rows, k.cols, {k.row_offsets, count(k.rows + 1)},
                                     {k.col_indices, count(k.nonzeros)},
                                     std::span(k.values, count(k.nonzeros)));
    a.apply(k.alpha,
            Dense<const double>::wrap(exec, k.cols, k.vectors, {k.x, count(k.cols * k.x_stride)},
                                      {k.x_stride}),
            k.beta,
            Dense<double>::wrap(exec, k.rows, k.vectors, {k.y, count(k.rows * k.y_stride)},
                                {k.y_stride}));
  });
}

TEST(WithKernel, AnUnchangedSolverMakesEveryProductThroughIt) {
  const Entries<double> a = dominant<double>(200, true, 1);
  on_each_executor([&](const Executor& exec) {
    Size calls = 0;
    const Cg cg{.stop = {.check_every = 1}, .preconditioner = Jacobi{}};
    const auto b = random_dense<double>(exec, 200, 2, 2);
    const auto x = Dense<double>::zeros(exec, 200, 2);
    const auto plain_x = x.clone();
    const SolveResult result = cg.setup(a.on(exec).on(counting(exec, calls))).solve(b, x);
    ASSERT_TRUE(result.converged());
    // One for each iteration, one for the first residual, and three to check the last.
    const Size expected =
        (std::max)(result.column(0).iterations(), result.column(1).iterations()) + 4;
    EXPECT_EQ(calls, expected);

    EXPECT_TRUE(cg.setup(a.on(exec)).solve(b, plain_x).converged());
    EXPECT_EQ(calls, expected);
    EXPECT_EQ(x.to_vector(), plain_x.to_vector());
  });
}

TEST(WithKernel, OtherTypesKeepTheirKernels) {
  Size calls = 0;
  const Executor exec = counting(reference(), calls);
  const auto y = Dense<float>::zeros(exec, 1, 1);
  by_rows<float>({{2}}).on(exec).apply(column<float>(exec, {3}), y);
  EXPECT_EQ(y.data()[0], 6);
  EXPECT_EQ(calls, 0);
}

TEST(WithKernel, AWrongKernelsSolveFailsAndAnEmptyOneIsRefused) {
  const Executor exec = reference().with_kernel<Spmv>(
      [](const Spmv& k) { std::fill_n(k.y, k.rows, not_a_number<double>); });
  const auto x = Dense<double>::zeros(exec, 1, 1);
  EXPECT_EQ(
      Cg{}.setup(by_rows<double>({{2}}).on(exec)).solve(column<double>(exec, {1}), x).status(),
      Status::not_finite);
  EXPECT_TRUE(throws<ArgumentError>([] { reference().with_kernel<Spmv>({}); }));
}

}  // namespace
}  // namespace rowan::test
