// What differs between executors: threads, recorded iterations and a device's memory.
#include <cstddef>
#include <span>

#include "core/base/executor.hpp"
#include "test/drivers/rig.hpp"

namespace rowan::test::drivers {
namespace {

TEST(Drivers, FollowTheReferenceThroughNewValuesAndMoreColumns) {
  const Stop stop{.rtol = 0, .max_iterations = 9}, twice{.rtol = 0, .max_iterations = 2};
  const Method smoother = Chebyshev{.stop = twice, .preconditioner = Jacobi{}, .ratio = 4};
  const Matrix a = neumann(40), next = scaled(a, 3);
  const auto run = [&](const Executor& exec, const Method& method) {
    const Kind kind{exec, false, false};
    const Values b = kind.random(a.rows, 1);
    const auto rig = kind.setup(method, a);
    std::vector<Values> results = {rig->solve(b).x};
    rig->overwrite(next, true);
    results.push_back(rig->solve(b).x);
    results.push_back(rig->apply(kind.random(2 * a.rows, 2), 2, false));
    EXPECT_TRUE(rig->solve(b).x == results[1]);
    return results;
  };
  for (const Method& method :
       {Method(Refinement{stop, Jacobi{}, {}, 0.7}), Method(Chebyshev{.stop = stop, .ratio = 30}),
        Method(Bicg{stop, Jacobi{}}), Method(Lsmr{stop, {}, {}, 0.5}), Method(Lsmr{stop, Jacobi{}}),
        Method(Cg{stop, NullSpace{Precision{smoother}}})}) {
    const std::vector<Values> expected = run(reference(), method);
    for (const Executor& exec : std::span(executors()).subspan(1)) {
      const std::vector<Values> found = run(exec, method);
      for (std::size_t k = 0; k < found.size(); ++k) {
        EXPECT_LT(error_of(found[k], expected[k]), 1e-4) << exec.name() << ", result " << k;
      }
    }
  }
}

TEST(Drivers, SolveAndApplyCopyNoVectorToTheHost) {
  if (!no_cuda_reason().empty() && !cuda_required()) GTEST_SKIP() << no_cuda_reason();
  const Executor& exec = executors().back();
  ASSERT_FALSE(exec.is_host());
  const Size n = 100'000;
  const Csr<double> a = test::dominant<double>(n, true, 1).on(exec);
  Entries<double> ring{n, n};
  for (Size i = 0; i < n; ++i) {
    ring.list.insert(ring.list.end(), {{i, i, 2}, {i, (i + 1) % n, -1}, {(i + 1) % n, i, -1}});
  }
  const Stop stop{.max_iterations = 10};
  const Dense<double> b = random_dense<double>(exec, n, 1, 1), x = b.clone();
  for (const Solver<double>& solver :
       {Refinement{stop, Precision{Cg{stop}}}.setup(a), Chebyshev{stop, Jacobi{}}.setup(a),
        Bicg{stop, Jacobi{}}.setup(a), Lsmr{stop, Jacobi{}}.setup(a),
        NullSpace{Cg{stop}}.setup(ring.on(exec))}) {
    const Size before = detail::context_of(exec).bytes_to_host();
    EXPECT_GT(solver.solve(b, Dense<double>::zeros(exec, n, 1)).iterations(), 0);
    solver.apply(b, x);
    EXPECT_LT(detail::context_of(exec).bytes_to_host() - before, n) << solver.description();
  }
}

}  // namespace
}  // namespace rowan::test::drivers
