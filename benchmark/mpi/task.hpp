// The tasks of a distributed matrix: a product, and a fixed number of iterations of Jacobi-CG.
#pragma once

#include <vector>

#include "benchmark/contender.hpp"
#include "rowan/mpi.hpp"

namespace rowan::bench {

class RanksTask {
 public:
  /// Every rank has the whole matrix, to work out the right answer. With 0 steps it is the product.
  RanksTask(const Executor& executor, const Csr<double>& matrix, int steps);

  Executor exec;
  Csr<double> whole;
  int iterations;
  mpi::Partition partition;
  /// This rank's rows of the product's x and y, or of b and x.
  Dense<double> in, out;

  /// A launch that writes `out`. Its check is collective.
  Trial trial(Launch launch) const;

 private:
  std::vector<double> expected_;
};

Contender<RanksTask> rowan_on_ranks();
Contender<RanksTask> petsc_on_ranks();

}  // namespace rowan::bench
