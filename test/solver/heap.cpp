// A program of its own, because it replaces the global operator new to count its calls.
#include <atomic>
#include <cstdlib>
#include <new>

#include "test/solver/methods.hpp"

namespace {
std::atomic<rowan::Size> calls_of_new = 0;
}

void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  ++calls_of_new;
  return std::malloc(bytes + 1);
}
void* operator new(std::size_t bytes) {
  void* data = operator new(bytes, std::nothrow);
  return data != nullptr ? data : throw std::bad_alloc();
}
void operator delete(void* data) noexcept { std::free(data); }
void operator delete(void* data, std::size_t /*bytes*/) noexcept { std::free(data); }

namespace rowan::test {
namespace {

TEST(Heap, AfterTheFirstCallApplyUpdateAndSolveLeaveItAlone) {
  with_each_method({{}, Jacobi{}}, [](const Executor& exec, const Method& method) {
    const Size at_start = calls_of_new;
    const Csr<double> a = dominant<double>(100, true, 1).on(exec);
    const auto b = random_dense<double>(exec, 100, 1, 2);
    const auto x = b.clone();
    auto solver = method.setup(a);
    const auto step = [&] {
      a.apply(b, x);
      solver.update(a);
      solver.apply(2, b, 1, x);
      return solver.solve(b, x).converged() && norm(x) > 0;
    };
    ASSERT_TRUE(step());
    const Size before = calls_of_new;
    const bool converged = step();
    const Size after = calls_of_new;
    EXPECT_TRUE(converged);
    EXPECT_GT(before, at_start);
    EXPECT_EQ(after, before);
  });
}

}  // namespace
}  // namespace rowan::test
