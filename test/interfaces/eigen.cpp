// Eigen's matrices and Rowan's, and the stand-in for Eigen's solver.
#include "rowan/eigen.hpp"

#include "test/oracle.hpp"

namespace rowan::test {
namespace {

template <class V, int Order = Eigen::ColMajor>
Eigen::SparseMatrix<V, Order> in_eigen(const Entries<V>& a) {
  std::vector<Eigen::Triplet<V>> list;
  list.reserve(a.list.size());
  for (const auto& [row, col, value] : a.list) list.emplace_back(int(row), int(col), value);
  Eigen::SparseMatrix<V, Order> matrix(a.rows, a.cols);
  matrix.setFromTriplets(list.begin(), list.end());
  return matrix;
}

TEST(EigenViews, ShareTheirMemoryBothWays) {
  auto a = in_eigen<double, Eigen::RowMajor>(with_row_lengths<double>({2, 0, 3}, 4, 1));
  Eigen::Matrix<double, 4, 5, Eigen::RowMajor> x = decltype(x)::Random();
  Eigen::Matrix<double, 3, 2, Eigen::RowMajor> y;
  const Csr<double> wrapped = eigen::wrap(reference(), a);
  a *= 2;
  wrapped.apply(eigen::wrap(reference(), x.middleCols(1, 2)), eigen::wrap(reference(), y));
  EXPECT_TRUE(y.isApprox(a * x.middleCols(1, 2)));
  EXPECT_EQ(eigen::map(wrapped).valuePtr(), a.valuePtr());
  EXPECT_TRUE(eigen::map(wrapped).isApprox(a));

  const Dense<double> ours = Dense<double>::zeros(reference(), 2, 3);
  eigen::map(ours.columns(1, 2)) << 1, 2, 3, 4;
  EXPECT_EQ(ours.to_vector(), (std::vector<double>{0, 1, 2, 0, 3, 4}));
  const Eigen::Vector2d vector(5, 6);
  EXPECT_EQ(eigen::map(eigen::wrap(reference(), vector)), vector);
  EXPECT_EQ(eigen::wrap(reference(), x.col(3)).to_vector()[2], x(2, 3));
}

TEST(EigenViews, OtherLayoutsAreRefusedOrCopied) {
  const Entries<double> entries = with_row_lengths<double>({2, 0, 3}, 4, 1);
  auto rows = in_eigen<double, Eigen::RowMajor>(entries);
  rows.uncompress();
  Eigen::MatrixXd columns(2, 2);
  EXPECT_TRUE(throws<ArgumentError>([&] { eigen::wrap(reference(), rows); }, {"makeCompressed"}));
  EXPECT_TRUE(throws<ArgumentError>([&] { eigen::wrap(reference(), columns); }, {"row-major"}));
  const std::vector<double> wanted = to_dense(entries.on(reference())).to_vector();
  on_each_executor([&](const Executor& exec) {
    EXPECT_EQ(to_dense(eigen::to_csr(exec, rows)).to_vector(), wanted);
    EXPECT_EQ(to_dense(eigen::to_csr(exec, in_eigen(entries))).to_vector(), wanted);
  });
}

/// A program that is written for Eigen's class.
template <class Solver, class Matrix>
Eigen::MatrixX<typename Matrix::Scalar> eigen_program(const Matrix& a) {
  using Block = Eigen::MatrixX<typename Matrix::Scalar>;
  const Block b = Block::Identity(a.rows(), 2);
  Solver solver;
  solver.compute(a);
  EXPECT_EQ(solver.info(), Eigen::Success);
  const Block x = solver.solve(b);
  EXPECT_EQ(solver.info(), Eigen::Success);
  EXPECT_LT(solver.error(), 1e-14);

  solver.setMaxIterations(1).setTolerance(1e-9);
  Eigen::VectorX<typename Matrix::Scalar> rough = solver.solve(b.col(0));
  EXPECT_EQ(solver.info(), Eigen::NoConvergence);
  EXPECT_EQ(solver.iterations(), 1);
  rough = solver.solveWithGuess(b.col(0), x.col(0));
  EXPECT_EQ(solver.info(), Eigen::Success);
  EXPECT_EQ(solver.iterations(), 0);
  return x;
}

TEST(EigenSolver, StandsInForEigensOwn) {
  using Matrix = Eigen::SparseMatrix<std::complex<double>>;
  const Matrix full = in_eigen(dominant<std::complex<double>>(50, true, 1));
  const Matrix lower = full.triangularView<Eigen::Lower>(),
               upper = full.triangularView<Eigen::Upper>();
  const auto wanted = eigen_program<Eigen::ConjugateGradient<Matrix>>(lower);
  using Both =
      eigen::ConjugateGradient<Matrix, Eigen::Lower | Eigen::Upper, Eigen::IdentityPreconditioner>;
  using Upper = eigen::ConjugateGradient<Matrix, Eigen::Upper,
                                         Eigen::IncompleteCholesky<std::complex<double>>>;
  EXPECT_TRUE(eigen_program<eigen::ConjugateGradient<Matrix>>(lower).isApprox(wanted, 1e-12));
  EXPECT_TRUE(eigen_program<Both>(full).isApprox(wanted, 1e-12));
  EXPECT_TRUE(eigen_program<Upper>(upper).isApprox(wanted, 1e-12));
}

TEST(EigenSolver, EveryColumnOfASparseRightHandSideCounts) {
  using Matrix = Eigen::SparseMatrix<double>;
  const Matrix a = in_eigen(dominant<double>(20, true, 1));
  Matrix b(20, 6);
  b.insert(3, 1) = 1;
  eigen::ConjugateGradient<Matrix> solver(a);
  Matrix x = solver.solve(b);
  EXPECT_EQ(solver.info(), Eigen::Success);
  EXPECT_LT((a * x - b).norm(), 1e-12);
  x = solver.setMaxIterations(1).solve(b);
  EXPECT_EQ(solver.info(), Eigen::NoConvergence);
  EXPECT_NEAR(solver.error(), (a * x - b).norm(), 1e-12);
  static_assert(!detail::outlives<Eigen::Ref<const Eigen::VectorXd>>);
}

TEST(EigenSolver, NeverSucceedsWithAWrongAnswer) {
  using Matrix = Eigen::SparseMatrix<double>;
  const Eigen::VectorXd b = Eigen::Vector2d(1, 0);
  eigen::ConjugateGradient<Matrix> solver(in_eigen(by_rows<double>({{1, 1}, {1, 1}})));
  Eigen::VectorXd x = solver.solve(b);
  EXPECT_EQ(solver.info(), Eigen::NoConvergence);
  solver.compute(in_eigen(by_rows<double>({{0, 1}, {1, 1}})));
  EXPECT_EQ(solver.info(), Eigen::NumericalIssue);
  x = solver.solve(b);
  EXPECT_TRUE(x.hasNaN());
  EXPECT_TRUE(std::isnan(solver.error()));
  solver.setExecutor(reference()).setPreconditioner(Cholesky{});
  x = solver.compute(in_eigen(by_rows<double>({{2, 1}, {1, 1}}))).solve(b);
  EXPECT_TRUE(x.isApprox(Eigen::Vector2d(1, -1)));
}

}  // namespace
}  // namespace rowan::test
