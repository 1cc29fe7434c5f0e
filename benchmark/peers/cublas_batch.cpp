// cuBLAS's batched dense LU, in chunks that fit. Only its factorizations and solves are timed, and
// not the filling of the dense matrices.
#include <algorithm>
#include <vector>

#include "benchmark/batch.hpp"
#include "benchmark/peers/nvidia.hpp"
#include "benchmark/sweep.hpp"

namespace rowan::bench {
namespace {

constexpr Size chunk_bytes = Size{16} << 30;

Array<double*> pointers_to(const Executor& exec, double* first, Size step, Size count) {
  std::vector<double*> pointers;
  pointers.reserve(static_cast<std::size_t>(count));
  for (Size k = 0; k < count; ++k) pointers.push_back(first + k * step);
  return Array<double*>::from_host(exec, pointers);
}

double seconds_of_lu(const nvidia::BlasHandle& handle, const Clock& clock, const BatchTask& task,
                     bool pivots) {
  const Executor& exec = task.x.executor();
  const Size rows = task.pattern.rows();
  const Size chunk = std::clamp<Size>(chunk_bytes / (rows * rows * 8), 1, task.count);
  const auto dense = Dense<double>::uninitialized(exec, chunk * rows * rows, 1);
  const auto matrices = pointers_to(exec, dense.data(), rows * rows, chunk);
  const auto sides = pointers_to(exec, task.x.data(), rows, task.count);
  const auto places = Array<int>::uninitialized(exec, chunk * rows);
  const auto outcomes = Array<int>::uninitialized(exec, chunk);
  int* const order = pivots ? places.data() : nullptr;
  copy(task.b, task.x);

  double seconds = 0;
  for (Size first = 0; first < task.count; first += chunk) {
    const auto n = static_cast<int>(rows),
               count = static_cast<int>(std::min(chunk, task.count - first));
    CsrArrays a = arrays_of(task.pattern);
    a.values = task.values.data() + first * task.pattern.nonzeros();
    fill(0.0, dense);
    for_each(exec, count * rows, Densify{a, rows, dense.data()});
    exec.synchronize();
    const auto factor_and_solve = [&] {
      int outcome = 0;
      nvidia::check(
          cublasDgetrfBatched(handle.get(), n, matrices.data(), n, order, outcomes.data(), count));
      nvidia::check(cublasDgetrsBatched(handle.get(), CUBLAS_OP_N, n, 1, matrices.data(), n, order,
                                        sides.data() + first, n, &outcome, count));
    };
    seconds += clock(factor_and_solve, 1);
  }
  return seconds;
}

}  // namespace

Variants<BatchTask> nvidia::batch_variants(const BlasHandle& handle, const Clock& clock) {
  const auto variant = [&](const char* name, bool pivots) -> Variant<BatchTask> {
    return {name, [=](const BatchTask& task) {
              Trial trial = task.trial([] {});
              trial.run_apart = [=, &task](const Options& options) {
                double seconds = seconds_of_lu(handle, clock, task, pivots);
                // The first run loads the kernels, which counts only if it is short.
                if (seconds < 4 * options.max_seconds)
                  seconds = seconds_of_lu(handle, clock, task, pivots);
                return Timing{seconds, seconds, seconds, 0, 1};
              };
              return trial;
            }};
  };
  return {variant("with pivots", true), variant("without pivots", false)};
}

}  // namespace rowan::bench
