#include "test/oracle.hpp"

namespace rowan::test {
namespace {

/// Large enough for threads and stealing, with rows that are split between pieces.
Entries<double> with_dense_border(Size n) {
  Entries<double> a = dominant<double>(n, true, 1);
  for (Size j = 1; j < n; ++j) {
    a.list.push_back({0, j, 1e-4});
    a.list.push_back({j, 0, 1e-4});
  }
  a.list.push_back({0, 0, 1e-4 * double(n)});
  return a;
}

TEST(Omp, EveryNumberOfThreadsGivesTheSameBits) {
  const Size n = 40'000;
  const Csr<double> a = with_dense_border(n).on(reference());
  const Stop stop{.max_iterations = 12};
  for (const Method& method : {Method(Cg{stop, Jacobi{}}), Method(Bicgstab{stop}),
                               Method(Gmres{.stop = stop, .restart = 10})}) {
    for (const Size cols : {1, 2}) {
      std::vector<double> first;
      for (const int threads : {1, 2, 3, 7}) {
        const Executor exec = omp_executor({.threads = threads});
        const auto x = Dense<double>::zeros(exec, n, cols);
        EXPECT_GT(
            method.setup(a.on(exec)).solve(random_dense<double>(exec, n, cols, 2), x).iterations(),
            4);
        if (threads == 1) first = x.to_vector();
        EXPECT_TRUE(x.to_vector() == first) << threads << " threads";
      }
    }
  }
}

TEST(Omp, MoreThreadsThanSharesStillDoAllTheWork) {
  const Size n = 4'600'000;
  const Executor exec = omp_executor({.threads = 70});
  EXPECT_EQ(norm(Dense<std::complex<double>>::filled(exec, n, 2, {3, 4}).clone()),
            std::sqrt(50.0 * double(n)));
}

TEST(Omp, RefusesAnImpossibleNumberOfThreads) {
  EXPECT_TRUE(throws<ArgumentError>([] { omp_executor({.threads = -1}); }, {"threads"}));
  EXPECT_TRUE(throws<ArgumentError>([] { omp_executor({.threads = 1'000'000}); }));
}

}  // namespace
}  // namespace rowan::test
