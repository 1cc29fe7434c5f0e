// Solvers on separate threads share one matrix. The tests races.* run this under Helgrind.
#include <thread>

#include "test/robust/methods.hpp"

namespace rowan::test {
namespace {

std::vector<double> solution_by(const Method& method, const Csr<double>& a) {
  const auto [x, result, solver] =
      solve(a, Dense<double>::filled(a.executor(), a.rows(), 1, 1), method);
  return result.converged() ? x.to_vector() : std::vector<double>();
}

TEST(Threads, SolversShareAMatrixAndItsExecutor) {
  std::vector<Executor> all = executors();
#if defined(ROWAN_HAVE_OMP)
  // Helgrind does not understand how OpenMP's own threads wait.
  all[1] = omp_executor({.threads = 1});
#endif
  for (const Executor& exec : all) {
    for (const Method& method : every_solver()) {
      // On another matrix, so that the threads are the first to use theirs.
      const std::vector<double> alone = solution_by(method, poisson2d<double>(exec, 9));
      const Csr<double> a = poisson2d<double>(exec, 9);
      std::vector<std::vector<double>> found(3);
      std::vector<std::thread> threads;
      threads.reserve(found.size());
      for (std::vector<double>& own : found)
        threads.emplace_back([&] { own = solution_by(method, a); });
      for (std::thread& thread : threads) thread.join();
      EXPECT_EQ(alone.size(), 81U);
      for (const std::vector<double>& own : found) EXPECT_EQ(own, alone) << to_json(method);
    }
  }
}

TEST(Threads, DISABLED_TwoProductsIntoOneVectorRace) {
  const Csr<double> a = poisson2d<double>(reference(), 3);
  const auto x = Dense<double>::zeros(reference(), 9, 1), y = x.clone();
  std::thread other([&] { a.apply(x, y); });
  a.apply(x, y);
  other.join();
  EXPECT_EQ(norm(y), 0);
}

}  // namespace
}  // namespace rowan::test
