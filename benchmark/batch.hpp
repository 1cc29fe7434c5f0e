// The task of solving many small systems of one pattern.
#pragma once

#include "benchmark/contender.hpp"
#include "rowan/csr.hpp"
#include "rowan/dense.hpp"

namespace rowan::bench {

/// Nonsymmetric systems with nine points on a grid, each with its own coefficients.
class BatchTask {
 public:
  BatchTask(const Executor& exec, Size systems, Size width, Size height);

  Size count;
  Csr<double> host_pattern, pattern;
  /// One system's after the other's.
  Array<double> host_values, values;
  Array<double> host_b;
  Dense<double> b, x;

  /// A launch that writes x.
  Trial trial(Launch launch) const;
};

}  // namespace rowan::bench
