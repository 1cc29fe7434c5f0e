// Memory at ten times the size.
#include <array>
#include <vector>

#include "rowan/krylov.hpp"
#include "rowan/optimize.hpp"
#include "rowan/preconditioner.hpp"
#include "rowan/spgemm.hpp"
#include "test/ledger.hpp"
#include "test/oracle.hpp"

namespace rowan::test {
namespace {

/// Five entries a row: on diagonals, or else at uneven distances.
std::vector<Triplet<double>> ring_of(Size rows, bool uneven) {
  std::vector<Triplet<double>> entries;
  for (Size row = 0; row < rows; ++row) {
    entries.push_back({row, row, 0.1});
    for (const Size step : {Size{1}, uneven ? 2 + row * row % 397 : Size{40}}) {
      const Size col = (row + step) % rows;
      entries.insert(entries.end(),
                     {{row, col, -1.1}, {col, row, -1.1}, {row, row, 1.1}, {col, col, 1.1}});
    }
  }
  return entries;
}

constexpr std::array growth_stages{"assembly", "optimize", "multiply", "CG", "BiCGStab", "GMRES"};

/// The bytes that each stage allocates in all, whether it frees them or not.
std::vector<double> bytes_by_stage(std::size_t executor, Size rows, bool uneven) {
  std::vector<double> bytes{0};
  Allocator counting = plain_allocator();
  counting.allocate = [&bytes, inner = counting.allocate](std::size_t size, Stream stream) {
    bytes.back() += static_cast<double>(size);
    return inner(size, stream);
  };
  const Executor exec = host_executors(counting).at(executor);
  const auto a = Csr<double>::from_triplets(exec, rows, rows, ring_of(rows, uneven));
  bytes.push_back(0);
  static_cast<void>(optimize(a));
  bytes.push_back(0);
  static_cast<void>(multiply(a, a));
  const Stop stop{.rtol = 0, .max_iterations = 2};
  for (const Method& method :
       {Method(Cg{.stop = stop, .preconditioner = Jacobi{}}),
        Method(Bicgstab{.stop = stop, .preconditioner = Jacobi{}}), Method(Gmres{.stop = stop})}) {
    bytes.push_back(0);
    method.setup(a).apply(random_dense<double>(exec, rows, 1, 1),
                          Dense<double>::zeros(exec, rows, 1));
  }
  return bytes;
}

TEST(Growth, TenTimesTheRowsTakeTenTimesTheMemory) {
  for (std::size_t executor = 0; executor < host_executors({}).size(); ++executor) {
    for (const bool uneven : {false, true}) {
      const std::vector<double> before = bytes_by_stage(executor, 2'000, uneven);
      const std::vector<double> after = bytes_by_stage(executor, 20'000, uneven);
      for (std::size_t k = 0; k < growth_stages.size(); ++k) {
        EXPECT_GT(after[k], 5 * before[k]) << growth_stages[k];
        EXPECT_LT(after[k], 11 * before[k]) << growth_stages[k];
      }
    }
  }
}

}  // namespace
}  // namespace rowan::test
