// The hardware behind an executor: its name, its cache, its clock and its bandwidth.
#pragma once

#include <string>

#include "benchmark/measure.hpp"
#include "benchmark/options.hpp"
#include "rowan/executor.hpp"

namespace rowan::bench {

/// What the contenders run on.
struct Machine {
  Executor exec;
  /// The processor's or the device's name.
  std::string hardware{};
  /// The threads that host contenders get; 0 on a device.
  int threads = 0;
  /// The last level of the processor's cache, or a device's L2.
  Size cache_bytes = 0;
  /// False where the system does not tell, and `cache_bytes` is a guess.
  bool cache_found = true;
  Clock clock{};
  /// Bytes a second, and how they were measured.
  double bandwidth = 0;
  std::string bandwidth_method{};
};

/// Makes the executor that the options name, and measures its memory.
Machine inspect_machine(const Options& options);

/// The nonzeros from which on a matrix measures the memory, and neither the cache nor a launch.
Size benchmark_nonzeros(const Machine& machine, double scale);

/// What the matrix's arrays take for each nonzero: a `double` and a 32-bit column.
inline constexpr Size bytes_per_nonzero = 12;

}  // namespace rowan::bench
