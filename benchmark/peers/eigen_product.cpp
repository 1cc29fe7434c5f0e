// The build names the function, and renames Eigen's namespace after the instruction set, so that no
// template here is shared with another object file. The test bench_isolation checks that.
#include "benchmark/peers/eigen_product.hpp"

#include <Eigen/SparseCore>

namespace rowan::bench {

void ROWAN_EIGEN_PRODUCT(const EigenProduct& product) {
  Eigen::setNbThreads(product.threads);
  const Eigen::Map<const Eigen::SparseMatrix<double, Eigen::RowMajor, int>> a(
      product.rows, product.cols, product.nonzeros, product.row_offsets, product.col_indices,
      product.values);
  const Eigen::Map<const Eigen::VectorXd> x(product.x, product.cols);
  Eigen::Map<Eigen::VectorXd> y(product.y, product.rows);
  y.noalias() = a * x;
}

}  // namespace rowan::bench
