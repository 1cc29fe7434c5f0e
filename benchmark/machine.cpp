#include "benchmark/machine.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "benchmark/host.hpp"
#include "rowan/error.hpp"

#ifdef ROWAN_BENCH_CUDA
#include "benchmark/cuda.hpp"
#endif

namespace rowan::bench {
namespace {

Executor make_executor(const Options& options) {
  if (options.simd == "best") {
    return options.executor.empty() ? best_executor() : executor_by_name(options.executor);
  }
  if (!options.executor.empty() && options.executor != "omp") {
    throw ArgumentError("--simd applies to the executor omp only");
  }
#ifdef _OPENMP
  const std::map<std::string, Simd> sets{
      {"none", Simd::none}, {"avx2", Simd::avx2}, {"avx512", Simd::avx512}};
  return omp_executor({.simd = sets.at(options.simd)});
#else
  throw UnsupportedError("--simd needs the executor omp, which is not built in");
#endif
}

}  // namespace

Machine inspect_machine(const Options& options) {
  const Executor exec = make_executor(options);
#ifdef ROWAN_BENCH_CUDA
  if (!exec.is_host()) return inspect_device(exec, options);
#endif
  return inspect_host(exec, options);
}

Size benchmark_nonzeros(const Machine& machine, double scale) {
  // A device's cache is small beside its bandwidth: a product of this size takes some 0.2 ms.
  const Size least = machine.exec.is_host() ? 0 : 40'000'000;
  const Size nonzeros = std::max(4 * machine.cache_bytes / bytes_per_nonzero + 1, least);
  return static_cast<Size>(std::ceil(scale * static_cast<double>(nonzeros)));
}

}  // namespace rowan::bench
