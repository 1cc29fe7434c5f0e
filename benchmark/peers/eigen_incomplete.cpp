// Eigen's incomplete factorizations, which run on one thread.
// clang-format off
#include "benchmark/peers/eigen_map.hpp"
#include <Eigen/IterativeLinearSolvers>
// clang-format on

#include <memory>

namespace rowan::bench {
namespace {

/// `Order` is the one in which the method reads a matrix. A symmetric one is the same in both.
template <int Order, class Method>
EigenFactors analysed(std::unique_ptr<Method> method, const EigenMatrix& a) {
  static constexpr auto view = [](const EigenMatrix& m) {
    return Eigen::Map<const Eigen::SparseMatrix<double, Order, int>>(
        m.rows, m.cols, m.nonzeros, m.row_offsets, m.col_indices, m.values);
  };
  method->analyzePattern(view(a));
  return {{method.release(), [](void* object) { delete static_cast<Method*>(object); }},
          [](void* object, const EigenMatrix& m) {
            static_cast<Method*>(object)->factorize(view(m));
            return static_cast<Method*>(object)->info() == Eigen::Success;
          },
          [](void* object, const double* b, double* x) {
            const Method& ready = *static_cast<Method*>(object);
            Eigen::Map<Eigen::VectorXd>(x, ready.rows()) =
                ready.solve(Eigen::Map<const Eigen::VectorXd>(b, ready.rows()));
          }};
}

template <class Ordering>
EigenFactors cholesky(const EigenMatrix& a) {
  return analysed<Eigen::ColMajor>(
      std::make_unique<Eigen::IncompleteCholesky<double, Eigen::Lower, Ordering>>(), a);
}

}  // namespace

EigenFactors ROWAN_EIGEN_FUNCTION(const EigenMatrix& a, EigenIncomplete method,
                                  double drop_tolerance, int fill) {
  if (method == EigenIncomplete::cholesky) return cholesky<Eigen::NaturalOrdering<int>>(a);
  if (method == EigenIncomplete::cholesky_with_amd) return cholesky<Eigen::AMDOrdering<int>>(a);
  auto lut = std::make_unique<Eigen::IncompleteLUT<double>>();
  lut->setDroptol(drop_tolerance);
  lut->setFillfactor(fill);
  return analysed<Eigen::RowMajor>(std::move(lut), a);
}

}  // namespace rowan::bench
