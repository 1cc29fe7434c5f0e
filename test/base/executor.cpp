#include <cstdint>

#include "test/ledger.hpp"
#include "test/oracle.hpp"

namespace rowan::test {
namespace {

TEST(Executor, IsFoundByItsName) {
  on_each_executor([](const Executor& exec) {
    EXPECT_EQ(executor_by_name(exec.name()).description(), exec.description());
    EXPECT_EQ(exec.is_host(), exec.name() != "cuda");
    EXPECT_EQ(exec.shares_memory_with(reference()), exec.is_host());
  });
  EXPECT_TRUE(throws<ArgumentError>([] { executor_by_name("gpu"); }, {"gpu", "cuda"}));
}

TEST(Executor, TheBestIsTheFastestThatWorks) {
  EXPECT_EQ(best_executor().name(), executors().back().name());
}

TEST(Array, CopiesBetweenAnyTwoExecutors) {
  const std::vector<double> values = random_values<double>(300'001, 1);
  on_each_executor([&](const Executor& from) {
    const auto array = Array<double>::from_host(from, values);
    on_each_executor([&](const Executor& to) {
      const Array<double> copy = array.to(to);
      EXPECT_NE(copy.data(), array.data());
      EXPECT_TRUE(copy.to_vector() == values);
    });
  });
}

TEST(Array, RefusesImpossibleSizesAndPointers) {
  on_each_executor([](const Executor& exec) {
    EXPECT_TRUE(throws<ArgumentError>([&] { Array<int>::uninitialized(exec, -1); }, {"-1"}));
    EXPECT_TRUE(throws<AllocationError>([&] { Array<int>::uninitialized(exec, INT64_MAX); }));
    int* const null = nullptr;
    EXPECT_TRUE(throws<ArgumentError>([&] { Array<int>::wrap(exec, {null, 3}); }, {"null"}));
    EXPECT_EQ(Array<int>::uninitialized(exec, 0).clone().size(), 0);
  });
}

TEST(Array, KeepsTheOwnerOfWrappedMemoryAlive) {
  auto memory = std::make_shared<std::vector<double>>(4, 2.0);
  const std::weak_ptr<std::vector<double>> watcher = memory;
  std::optional<Dense<double>> view =
      Dense<double>::wrap(reference(), 2, 2, *memory, {.owner = memory}).column(1);
  memory.reset();
  EXPECT_EQ(view->to_vector(), (std::vector<double>{2, 2}));
  view.reset();
  EXPECT_TRUE(watcher.expired());
}

TEST(Allocator, MustBeWholeAndAligned) {
  const Allocator half{.allocate = plain_allocator().allocate};
  EXPECT_TRUE(throws<ArgumentError>([&] { reference_executor({half}); }, {"both"}));
  alignas(16) static char bytes[64];
  const Executor odd = reference_executor({{[](std::size_t, Stream) -> void* { return bytes + 4; },
                                            [](void*, std::size_t, Stream) {}}});
  EXPECT_TRUE(throws<ArgumentError>([&] { Array<int>::uninitialized(odd, 2); }, {"align"}));
}

TEST(Allocator, AnyOneFailureIsAnErrorThatLeaksNothingAndCanBeRetried) {
  const Entries<double> a = dominant<double>(50, false, 1);
  for (std::size_t which = 0; which < host_executors({}).size(); ++which) {
    bool failed = true;
    for (Size failing = 0; failed; ++failing) {
      Ledger ledger;
      ledger.failing = failing;
      failed = false;
      const auto retry = [&](const auto& step) {
        try {
          return step();
        } catch (const AllocationError&) {
          failed = true;
          return step();
        }
      };
      {
        const Executor exec = host_executors(recorded(ledger))[which];
        const auto matrix = retry([&] { return a.on(exec); });
        const auto b = retry([&] { return random_dense<double>(exec, 50, 1, 2); });
        const auto x = retry([&] { return Dense<double>::zeros(exec, 50, 1); });
        const auto solver = retry([&] { return Gmres{.preconditioner = Jacobi{}}.setup(matrix); });
        EXPECT_TRUE(retry([&] { return solver.solve(b, x); }).converged());
        EXPECT_LE(relative_residual(a, b, x), 1e-8);
      }
      EXPECT_EQ(failed, failing < ledger.allocations);
      EXPECT_TRUE(ledger.live.empty());
    }
  }
}

}  // namespace
}  // namespace rowan::test
