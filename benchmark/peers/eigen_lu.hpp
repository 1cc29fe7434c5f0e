// The call into Eigen's SparseLU. Plain data only, as in eigen_calls.hpp.
#pragma once

#include "benchmark/peers/eigen_calls.hpp"

namespace rowan::bench {

enum class EigenOrdering { colamd, amd, dissection };

struct EigenLu {
  /// Aᵀ, whose rows are the columns that SparseLU takes.
  EigenMatrix transposed;
  EigenOrdering ordering;
  double pivot_threshold;
  /// For `dissection`: writes each vertex's place. The graph's rows have no diagonal.
  void (*dissect)(const EigenMatrix& graph, int* places);
  const double* b;
  double* x;
};

// Each orders, factors and solves, and returns the entries of L and U with one diagonal, or -1 for
// a singular matrix. A build has one of the two.
long long eigen_lu_baseline(const EigenLu& call);
long long eigen_lu_avx2(const EigenLu& call);

}  // namespace rowan::bench
