// A simulation's use of Rowan: its own arrays, and new values at each step.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "test/ledger.hpp"
#include "test/solver/methods.hpp"

namespace rowan::test {

/// The simulation's side of the executor's memory, which Rowan has no part in.
struct OwnMemory {
  Allocator allocator;
  /// Copies in either direction, in the stream's order.
  std::function<void(void* target, const void* source, std::size_t bytes)> copy;
};

/// Takes 100 implicit steps of a heat equation whose conductivity changes. `ledger` records the
/// executor's allocations.
inline void run_time_steps(const Executor& exec, const Ledger& ledger, const OwnMemory& memory) {
  constexpr std::size_t n = 500;
  const Csr<double> pattern = laplacian<double>(n).on(reference());
  const std::vector<std::int32_t> offsets = pattern.row_offsets().to_vector();
  const std::vector<std::int32_t> indices = pattern.col_indices().to_vector();
  std::vector<std::shared_ptr<void>> arrays;
  const auto own = [&]<class T>(const std::vector<T>& host) {
    const std::size_t bytes = host.size() * sizeof(T);
    arrays.emplace_back(memory.allocator.allocate(bytes, exec.stream()), [&, bytes](void* data) {
      memory.allocator.deallocate(data, bytes, exec.stream());
    });
    memory.copy(arrays.back().get(), host.data(), bytes);
    return std::span<T>(static_cast<T*>(arrays.back().get()), host.size());
  };
  std::vector<double> host_values = pattern.values().to_vector();
  const std::span<double> values = own(host_values);
  const auto a = Csr<double>::wrap(exec, n, n, own(offsets), own(indices), values);
  const auto b = Dense<double>::wrap(exec, n, 1, own(std::vector<double>(n)));
  const auto x = Dense<double>::wrap(exec, n, 1, own(random_values<double>(n, 1)));

  const auto set_conductivity = [&](double k) {
    Entries<double> entries{n, n};
    for (std::size_t row = 0; row < n; ++row) {
      for (auto e = std::size_t(offsets[row]); e < std::size_t(offsets[row + 1]); ++e) {
        const bool on_diagonal = std::size_t(indices[e]) == row;
        host_values[e] = on_diagonal ? 1 + 2 * k + 0.01 * k * double(row % 7) : -k;
        entries.list.push_back({Size(row), indices[e], host_values[e]});
      }
    }
    memory.copy(values.data(), host_values.data(), values.size_bytes());
    return entries;
  };

  for (const Method& method :
       {Method(Cg{{}, Jacobi{}}), Method(Bicgstab{{}, Jacobi{}}), Method(Gmres{{}, Jacobi{}})}) {
    auto solver = method.setup(a);
    Size after_first_step = 0;
    for (int step = 0; step < 100; ++step) {
      const Entries<double> entries = set_conductivity(0.2 + 0.1 * (step % 9));
      copy(x, b);
      solver.update(a);
      ASSERT_TRUE(solver.solve(b, x).converged()) << step;
      ASSERT_LE(relative_residual(entries, b, x), 1.0001e-8) << step;
      if (step == 0) after_first_step = ledger.allocations;
    }
    EXPECT_GT(after_first_step, 0);
    EXPECT_EQ(ledger.allocations, after_first_step);

    // With `update` forgotten, only the preconditioner is out of date.
    for (const double k : {30.0, -0.4, not_a_number<double>}) {
      const Entries<double> entries = set_conductivity(k);
      const Dense<double> guess = x.clone();
      const bool converged = solver.solve(b, guess).converged();
      EXPECT_EQ(converged, relative_residual(entries, b, guess) <= 1.0001e-8) << k;
      EXPECT_TRUE(converged || k != 30.0);
    }
    set_conductivity(1);
  }
}

}  // namespace rowan::test
