// Solves A x = A 1 with Eigen's IDR(4), and prints its products as JSON, for compare.py.
#include <Eigen/Dense>
#include <Eigen/SparseCore>
#include <cstdio>
#include <exception>
#include <string>
#include <unsupported/Eigen/IterativeSolvers>

#include "rowan/io.hpp"

namespace {

/// IDR(s) applies its preconditioner once for each product.
struct CountedScaling {
  Eigen::VectorXd factors;
  mutable Eigen::Index calls = 0;

  Eigen::VectorXd solve(const Eigen::VectorXd& x) const {
    ++calls;
    return factors.cwiseProduct(x);
  }
};

void count_products(const std::string& path, bool jacobi, double rtol, Eigen::Index limit) {
  const auto csr = rowan::read_csr<double>(rowan::reference_executor(), path);
  const Eigen::SparseMatrix<double, Eigen::RowMajor> a =
      Eigen::Map<const Eigen::SparseMatrix<double, Eigen::RowMajor>>(
          csr.rows(), csr.cols(), csr.nonzeros(), csr.row_offsets().data(),
          csr.col_indices().data(), csr.values().data());
  CountedScaling m{Eigen::VectorXd::Ones(a.rows())};
  const Eigen::VectorXd b = a * m.factors;
  if (jacobi) m.factors = Eigen::VectorXd(a.diagonal()).cwiseInverse();

  // Its iterations are rounds of s + 1 products. Like Rowan, it may go on from a false claim.
  constexpr Eigen::Index s = 4;
  Eigen::VectorXd x = Eigen::VectorXd::Zero(a.rows());
  bool solved = false;
  for (bool claims = true; claims && !solved && m.calls < limit;) {
    const Eigen::Index before = m.calls;
    Eigen::Index rounds = (limit - m.calls + s) / (s + 1);
    double residual = rtol;
    Eigen::internal::idrs(a, b, x, m, rounds, residual, s, false, 0.7, false);
    claims = residual <= rtol && m.calls > before;
    solved = (b - a * x).norm() <= rtol * b.norm();
  }
  std::printf("{\"products\": %td, \"solved\": %s}\n", m.calls, solved ? "true" : "false");
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 5) {
    std::fputs("usage: rowan-eigen-idrs FILE jacobi|none RTOL LIMIT\n", stderr);
    return 2;
  }
  try {
    count_products(argv[1], std::string(argv[2]) == "jacobi", std::stod(argv[3]),
                   std::stoll(argv[4]));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
