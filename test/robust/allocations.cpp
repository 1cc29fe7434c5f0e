// Each allocation of an executor fails in turn. Nothing leaks, and every object stays usable.
#include <functional>

#include "test/ledger.hpp"
#include "test/robust/methods.hpp"

namespace rowan::test {
namespace {

/// Calls `run(exec, attempt)` on fresh executors, until none of its allocations fails. It wraps
/// each of its steps in `attempt`, which repeats the one that fails.
template <class Run>
void fail_each_allocation(const Run& run) {
  for (std::size_t kind = 0; kind < host_executors({}).size(); ++kind) {
    Size failures = 0;
    for (Size failing = 0; failures == failing; ++failing) {
      Ledger ledger{.failing = failing};
      const auto attempt = [&](const auto& step) {
        try {
          return step();
        } catch (const AllocationError&) {
          return step();
        }
      };
      run(host_executors(recorded(ledger))[kind], attempt);
      ASSERT_TRUE(ledger.live.empty()) << "after failing allocation " << failing;
      ASSERT_FALSE(testing::Test::HasFailure()) << "after failing allocation " << failing;
      if (ledger.allocations > failing) ++failures;
    }
    EXPECT_GT(failures, 5);
  }
}

TEST(FailedAllocations, LeaveEverySolverUsable) {
  const Csr<double> host = poisson2d<double>(reference(), 6),
                    other = add_scaled_identity(1.0, host);
  const Dense<double> rhs = random_dense<double>(reference(), 36, 2, 1);
  for (const Method& method : every_solver()) {
    SCOPED_TRACE(to_json(method));
    fail_each_allocation([&](const Executor& exec, const auto& attempt) {
      const Csr<double> a = attempt([&] { return host.to(exec); });
      const Csr<double> next = attempt([&] { return other.to(exec); });
      Solver<double> solver = attempt([&] { return method.setup(a); });
      const auto expect_solved = [&](const Csr<double>& matrix, Size cols) {
        const Dense<double> x = Dense<double>::zeros(reference(), 36, cols);
        const Dense<double> b = rhs.columns(0, cols), r = b.clone();
        EXPECT_TRUE(attempt([&] { return solver.solve(b, x); }).converged());
        matrix.apply(-1.0, x, 1.0, r);
        EXPECT_LE(norm(r), 1e-8 * norm(b));
      };
      expect_solved(host, 1);
      attempt([&] {
        try {
          solver.update(next);
        } catch (const AllocationError&) {
          expect_solved(host, 1);
          throw;
        }
      });
      expect_solved(other, 2);
    });
  }
}

TEST(FailedAllocations, LeaveTheOperandsOfTheAlgebraAsTheyWere) {
  const Csr<double> host = dominant<double>(12, false, 1).on(reference());
  const auto steps = [&](const Executor& exec, const auto& attempt) {
    using Step = std::function<Csr<double>(const Csr<double>&)>;
    const Step all[] = {
        [](const auto& a) { return transpose(a); },
        [](const auto& a) { return multiply(a, a); },
        [](const auto& a) { return add(1.0, a, 2.0, transpose(a)); },
        [](const auto& a) { return submatrix(a, IndexRange{0, 9}, IndexRange{3, 9}); },
        [](const auto& a) { return add_scaled_identity(3.0, drop_zeros(a, 0.1)); },
        [](const auto& a) { return convert<Csr<double>>(convert<Sell<double>>(a)); },
        [](const auto& a) { return convert<Csr<double>>(convert<Hybrid<double>>(a)); },
        [](const auto& a) { return convert<Csr<double>>(convert<Coo<double>>(a)); },
        [](const auto& a) {
          return convert<Csr<double>>(convert<Bsr<double>>(a, {.block_size = 3}));
        }};
    Csr<double> a = attempt([&] { return host.to(exec); });
    for (const Step& step : all) a = attempt([&] { return step(a); });
    const Dense<double> y = Dense<double>::zeros(reference(), 9, 1);
    attempt([&] { optimize(a).apply(random_dense<double>(reference(), 9, 1, 1), y); });
    return y.to_vector();
  };
  const std::vector<double> wanted = steps(reference(), [](const auto& step) { return step(); });
  fail_each_allocation([&](const Executor& exec, const auto& attempt) {
    EXPECT_TRUE(close<double>(column(reference(), steps(exec, attempt)), wanted, 1e-12));
  });
}

TEST(FailedAllocations, LeaveABatchUsable) {
  fail_each_allocation([&](const Executor& exec, const auto& attempt) {
    const Csr<double> a = attempt([&] { return poisson2d<double>(exec, 4); });
    const auto solver =
        Gmres{.preconditioner = Jacobi{}}.setup(batch::Csr<double>(a, 1, a.values()));
    const batch::Vector<double> b(1, attempt([&] { return random_dense<double>(exec, 16, 1, 1); }));
    const auto x = attempt([&] { return batch::Vector<double>::zeros(exec, 1, 16, 1); });
    EXPECT_TRUE(attempt([&] { return solver.solve(b, x); }).converged());
  });
}

}  // namespace
}  // namespace rowan::test
