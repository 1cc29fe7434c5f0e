// Watching a solve: its history, its profile, its ranges and its description.
#include "core/profile/profile.hpp"

#include <chrono>
#include <thread>

#include "core/base/executor.hpp"
#include "core/kernels/trace.hpp"
#include "rowan/extension.hpp"
#include "test/oracle.hpp"

namespace rowan::test {
namespace {

/// The row whose name begins so; without calls if there is none.
KernelTime profile_row(const Profile& profile, const std::string& name) {
  for (const KernelTime& row : profile.kernels()) {
    if (row.name.starts_with(name)) return row;
  }
  return {};
}

TEST(History, HoldsAPointForEachIterationOfEachSolve) {
  on_each_executor([](const Executor& exec) {
    History history;
    const auto b = random_dense<double>(exec, 100, 1, 1);
    const auto first = solve(poisson2d<double>(exec, 10), b, Cg{.callback = history});
    const std::vector<Progress> points = history.points();
    ASSERT_GE(std::ssize(points), first.result.iterations());
    for (std::size_t k = 1; k < points.size(); ++k) {
      const Size step = points[k].iterations - points[k - 1].iterations;
      EXPECT_TRUE(step == 0 || step == 1) << k;
    }
    EXPECT_EQ(points.back().iterations, first.result.iterations());
    EXPECT_GT(points.front().relative_residual, 0.1);
    EXPECT_LE(points.back().relative_residual, 1e-8);

    EXPECT_TRUE(first.solver.solve(b, Dense<double>::zeros(exec, 100, 1)).converged());
    EXPECT_EQ(history.points().size(), 2 * points.size());
    history.clear();
    EXPECT_TRUE(history.points().empty());
  });
}

TEST(Profile, CountsEveryKernelAndChangesNoResult) {
  on_each_executor([](const Executor& exec) {
    Profile profile(exec);
    const Csr<double> a = poisson2d<double>(exec, 10);
    const auto b = random_dense<double>(exec, 100, 1, 1);
    const auto plain = Dense<double>::zeros(exec, 100, 1), timed = plain.clone();
    const Method method =
        Cg{.stop = {.rtol = 0, .max_iterations = 12}, .preconditioner = BlockJacobi{}};
    method.setup(a).apply(b, plain);
    const auto solver = method.setup(a.on(profile.executor()));
    EXPECT_EQ(profile_row(profile, "block_jacobi::Invert<double>").calls, 1);
    profile.clear();
    EXPECT_TRUE(profile.kernels().empty());

    solver.apply(b, timed);
    EXPECT_EQ(timed.to_vector(), plain.to_vector());
    // On CUDA, a graph would have hidden all but the first few.
    EXPECT_GE(profile_row(profile, "block_jacobi::Apply<double>").calls, 12);
    EXPECT_LE(profile_row(profile, "block_jacobi::Apply<double>").calls, 13);
    const std::vector<KernelTime> rows = profile.kernels();
    for (std::size_t k = 0; k < rows.size(); ++k) {
      EXPECT_GE(rows[k == 0 ? 0 : k - 1].seconds, rows[k].seconds);
      EXPECT_NE(profile.table().find(rows[k].name + "\n"), std::string::npos);
    }
    EXPECT_TRUE(profile.table().ends_with("total\n"));
  });
}

TEST(Profile, ItsExecutorOutlivesIt) {
  on_each_executor([](const Executor& exec) {
    const Executor timed = Profile(exec).executor();
    EXPECT_EQ(norm(Dense<double>::filled(timed, 4, 1, 1)), 2);
  });
}

TEST(Profile, AKernelDoesNotCountTheTimeOfThoseThatItLaunches) {
  using Spmv = kernel::CsrSpmv<double>;
  std::function<void()> nested;
  const Profile profile(reference()
                            .with_kernel<Spmv>([&](const Spmv&) { nested(); })
                            .with_kernel<kernel::CsrSpmv<float>>([](const kernel::CsrSpmv<float>&) {
                              std::this_thread::sleep_for(std::chrono::milliseconds(20));
                            }));
  const Executor& exec = profile.executor();
  nested = [&] {
    poisson2d<float>(exec, 1).apply(Dense<float>::zeros(exec, 1, 1),
                                    Dense<float>::zeros(exec, 1, 1));
  };
  const Csr<double> a = poisson2d<double>(exec, 1);
  const auto x = Dense<double>::zeros(exec, 1, 1), y = x.clone();
  const auto start = std::chrono::steady_clock::now();
  a.apply(x, y);
  const std::chrono::duration<double> whole = std::chrono::steady_clock::now() - start;
  const KernelTime inner = profile_row(profile, "csr::Spmv<float");
  const KernelTime outer = profile_row(profile, "csr::Spmv<double");
  EXPECT_GE(inner.seconds, 0.019);
  EXPECT_EQ(outer.calls, 1);
  EXPECT_LE(inner.seconds + outer.seconds, whole.count() + 1e-9);
}

// A shared library does not export it.
#if !defined(ROWAN_TEST_SHARED)
TEST(Profile, NamesKernelsAlikeWithMicrosoftsSpellings) {
  EXPECT_EQ(detail::kernel_name("struct rowan::detail::Map<struct rowan::detail::jacobi::Apply<"
                                "struct rowan::detail::Complex<float> > >"),
            "jacobi::Apply<complex<float>>");
  EXPECT_EQ(detail::kernel_name(".?AU?$Spmv@NN_J@csr@detail@rowan@@"),
            "csr::Spmv<double, double, int64>");
  EXPECT_EQ(detail::kernel_name("?AU?$Map@U?$Apply@N@jacobi@detail@rowan@@@detail@rowan@@"),
            "jacobi::Apply<double>");
  EXPECT_EQ(detail::kernel_name(".?AU?$Cut"), ".?AU?$Cut");
}
#endif

TEST(Ranges, NestAsTheMethodsDoAndCloseOnAnError) {
  std::string log;
  const auto mark = [](detail::Context&, const void* kernel, const void* closure) {
    const char* name = static_cast<const detail::trace::Mark*>(kernel)->name;
    *static_cast<std::string*>(const_cast<void*>(closure)) +=
        name == nullptr ? "]" : "[" + std::string(name);
  };
  detail::ExecutorState state = *detail::Access::impl(reference());
  state.kernels.add_family(detail::TraceKernels::id, {{mark, &log}});
  const Executor exec = detail::make_executor(state.context, state.kernels);
  const Csr<double> a = poisson2d<double>(exec, 3);
  auto solution = solve(a, Dense<double>::filled(exec, 9, 1, 1), Cg{.preconditioner = Ssor{}});
  scale(0, a);
  EXPECT_TRUE(throws<NumericalError>([&] { solution.solver.update(a); }));
  EXPECT_EQ(log, "[cg: setup[cg.preconditioner.ssor: setup]][cg: solve][cg: update]");
}

TEST(Description, ShowsTheTreeWithItsOptionsAndWhatSetUpFound) {
  const Method method = Gmres{.preconditioner = Cg{.preconditioner = Ssor{1.5}}, .restart = 7};
  const std::string text = method.setup(poisson2d<double>(reference(), 3)).description();
  EXPECT_TRUE(text.starts_with("gmres (restart 7")) << text;
  EXPECT_NE(text.find("\n  preconditioner: cg"), std::string::npos) << text;
  EXPECT_TRUE(text.ends_with("\n    preconditioner: ssor (relaxation 1.5)\n      2 colours\n"))
      << text;
}

}  // namespace
}  // namespace rowan::test
