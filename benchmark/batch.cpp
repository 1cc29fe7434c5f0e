// A batch's solver, beside a loop of sparse solves and beside dense factorizations.
#include "benchmark/batch.hpp"

#include <cmath>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "benchmark/commands.hpp"
#include "benchmark/expected.hpp"
#include "benchmark/peers/peers.hpp"
#include "benchmark/solution.hpp"
#include "benchmark/sweep.hpp"
#include "rowan/batch.hpp"
#include "rowan/error.hpp"
#include "rowan/krylov.hpp"
#include "rowan/preconditioner.hpp"

namespace rowan::bench {
namespace {

/// Diffusion with a drift. The diagonal has 0, and each system works out its own.
Csr<double> nine_point_couplings(Size width, Size height) {
  std::vector<Triplet<double>> entries;
  for (Size row = 0; row < width * height; ++row) {
    for (Size k = 0; k < 9; ++k) {
      const Size dx = k % 3 - 1, dy = k / 3 - 1, x = row % width + dx, y = row / width + dy;
      if (x < 0 || x >= width || y < 0 || y >= height) continue;
      entries.push_back({row, y * width + x, k == 4 ? 0 : -1 + 0.1 * static_cast<double>(dx + dy)});
    }
  }
  return Csr<double>::from_triplets(reference_executor(), width * height, width * height, entries);
}

/// An implicit time step, with no flux through the boundary. Its length sets the iterations.
Array<double> values_of_systems(const Csr<double>& couplings, Size count) {
  constexpr double mass = 0.33;
  const Size nonzeros = couplings.nonzeros(), rows = couplings.rows();
  const Array<double> values = random_vector(count * nonzeros, 1);
  const CsrArrays a = arrays_of(couplings);
  for_each(count * rows, [&](Size k) {
    double* const own = values.data() + k / rows * nonzeros;
    const Size row = k % rows;
    double sum = mass;
    int diagonal = 0;
    for (int entry = a.offsets[row]; entry < a.offsets[row + 1]; ++entry) {
      sum -= own[entry] *= a.values[entry];
      if (a.cols[entry] == row) diagonal = entry;
    }
    own[diagonal] = sum;
  });
  return values;
}

Trial rowan_batch(const BatchTask& task) {
  const auto iterations = std::make_shared<Size>(0);
  Trial trial = task.trial([&task, iterations] {
    const Bicgstab method{.stop = {.rtol = solution_tolerance}, .preconditioner = Jacobi{}};
    fill(0.0, task.x);
    const batch::SolveResult result =
        method.setup(batch::Csr<double>(task.pattern, task.count, task.values))
            .solve(batch::Vector<double>(task.count, task.b), {task.count, task.x});
    if (*iterations > 0) return;
    for (Size k = 0; k < task.count; ++k) *iterations += result.item(k).iterations();
  });
  trial.remark = [iterations, count = task.count] {
    return std::to_string((*iterations + count / 2) / count) + " iterations on average";
  };
  return trial;
}

}  // namespace

BatchTask::BatchTask(const Executor& exec, Size systems, Size width, Size height)
    : count(systems),
      host_pattern(nine_point_couplings(width, height)),
      pattern(host_pattern.to(exec)),
      host_values(values_of_systems(host_pattern, count)),
      values(on(exec, host_values)),
      host_b(random_vector(count * width * height, 2)),
      b(Dense<double>::from_host(exec, host_b.size(), 1,
                                 {host_b.data(), static_cast<std::size_t>(host_b.size())})),
      x(Dense<double>::zeros(exec, host_b.size(), 1)) {}

Trial BatchTask::trial(Launch launch) const {
  const auto verify = [this] {
    const std::vector<double> found = x.to_vector();
    const CsrArrays a = arrays_of(host_pattern);
    const Size rows = pattern.rows(), nonzeros = pattern.nonzeros();
    const Size wrong = find_first(count, [&](Size k) {
      const double* const own = host_values.data() + k * nonzeros;
      double rr = 0, bb = 0;
      for (Size row = 0; row < rows; ++row) {
        double r = host_b.data()[k * rows + row];
        bb += r * r;
        for (int entry = a.offsets[row]; entry < a.offsets[row + 1]; ++entry) {
          r -= own[entry] * found.data()[k * rows + a.cols[entry]];
        }
        rr += r * r;
      }
      return !(rr <= 1.01 * solution_tolerance * solution_tolerance * bb);
    });
    if (wrong < count)
      throw Error("wrong result: system " + std::to_string(wrong) + " is not solved");
  };
  return {std::move(launch), [this] { fill_with_nan(x); }, verify};
}

Suite batch_suite(const Machine& machine, const Contenders<BatchTask>& guests) {
  Contenders<BatchTask> contenders{own<BatchTask>("rowan", {"cublas", "eigen"}, rowan_batch),
                                   cublas_peer(machine).as("cublas", &Peer::batch),
                                   eigen_peer(machine).as("eigen", &Peer::batch)};
  return {"10,000 small systems in double, each to a relative residual of 1e-8",
          enter(contenders, guests),
          {{"16x16", "nine-point"}, {"23x22", "nine-point"}, {"32x32", "nine-point"}},
          [contenders](const Problem& problem, Track& track) {
            const auto count = static_cast<Size>(std::ceil(10'000 * track.options().scale));
            const BatchTask task(track.exec(), count, std::stoi(problem.name),
                                 std::stoi(problem.name.substr(problem.name.find('x') + 1)));
            const Size rows = task.b.rows();
            track.race({"", rows, rows, task.values.size()}, contenders, task);
          }};
}

}  // namespace rowan::bench
