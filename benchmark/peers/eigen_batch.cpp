// A loop of Eigen's solves, on one thread.
// clang-format off
#include "benchmark/peers/eigen_map.hpp"
#include <Eigen/IterativeLinearSolvers>
// clang-format on

namespace rowan::bench {

void ROWAN_EIGEN_FUNCTION(const EigenBatch& batch) {
  Eigen::BiCGSTAB<EigenCsr> solver;
  solver.setTolerance(batch.tolerance);
  EigenMatrix a = batch.first;
  for (long long k = 0; k < batch.count; ++k, a.values += a.nonzeros) {
    Eigen::Map<Eigen::VectorXd>(batch.x + k * a.rows, a.rows) = solver.compute(map(a)).solve(
        Eigen::Map<const Eigen::VectorXd>(batch.b + k * a.rows, a.rows));
  }
}

}  // namespace rowan::bench
