// Eigen's supernodal LU, which runs on one thread.
#include "benchmark/peers/eigen_lu.hpp"

#include <Eigen/SparseLU>

namespace rowan::bench {
namespace {

using Columns = Eigen::SparseMatrix<double, Eigen::ColMajor, int>;

/// SparseLU makes its ordering without arguments.
const EigenLu* current = nullptr;

/// One type for all orderings, so that SparseLU is compiled once.
struct AnyOrdering {
  using Places = Eigen::PermutationMatrix<Eigen::Dynamic, Eigen::Dynamic, int>;

  void operator()(const Columns& a, Places& places) const {
    if (current->ordering == EigenOrdering::colamd) return Eigen::COLAMDOrdering<int>()(a, places);
    if (current->ordering == EigenOrdering::amd) {
      // It gives the inverse of what SparseLU expects, which as it is would fill far more.
      Places order;
      Eigen::AMDOrdering<int>()(a, order);
      places = order.inverse();
      return;
    }
    Columns graph;
    Eigen::internal::ordering_helper_at_plus_a(a, graph);
    graph.prune([](Eigen::Index row, Eigen::Index col, double /*value*/) { return row != col; });
    const auto n = static_cast<int>(a.rows());
    places.resize(n);
    current->dissect({n, n, static_cast<int>(graph.nonZeros()), graph.outerIndexPtr(),
                      graph.innerIndexPtr(), nullptr},
                     places.indices().data());
  }
};

}  // namespace

long long ROWAN_EIGEN_FUNCTION(const EigenLu& call) {
  const EigenMatrix& t = call.transposed;
  const Columns a =
      Eigen::Map<const Columns>(t.rows, t.cols, t.nonzeros, t.row_offsets, t.col_indices, t.values);
  Eigen::SparseLU<Columns, AnyOrdering> lu;
  lu.isSymmetric(call.ordering != EigenOrdering::colamd);
  lu.setPivotThreshold(call.pivot_threshold);
  current = &call;
  lu.compute(a);
  current = nullptr;
  if (lu.info() != Eigen::Success) return -1;
  Eigen::Map<Eigen::VectorXd>(call.x, t.rows) =
      lu.solve(Eigen::Map<const Eigen::VectorXd>(call.b, t.rows));
  return lu.nnzL() + lu.nnzU() - t.rows;
}

}  // namespace rowan::bench
