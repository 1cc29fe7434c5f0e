// The names that the manual's fragments take for granted. A page's own hide the common ones.
#pragma once

#include <complex>
#include <cstdint>
#include <cstdio>
#include <iostream>
#include <rowan/extension.hpp>
#include <rowan/rowan.hpp>
#include <span>
#include <vector>

extern rowan::Executor exec;
extern rowan::Csr<double> A, A2, A_next, B, B2, Bt, C, K, M;
extern rowan::Dense<double> b, x, y, z, modes, nodes;
extern rowan::Method method;
extern rowan::Solver<double> solver;
extern rowan::Size rows, cols, n;
extern double dt, sigma;

namespace page_algebra {
extern std::span<const std::int32_t> row_indices, col_indices;
extern std::span<const double> values, new_values;
}  // namespace page_algebra

namespace page_batches {
extern rowan::Size count;
extern const std::int32_t *offsets, *indices;
extern const double *values, *rhs;
}  // namespace page_batches

namespace page_dense {
extern rowan::Dense<double> A, B, C;
extern double *a, *b, *c;
extern rowan::Size m, k, lda, ldc;
}  // namespace page_dense

#ifdef EIGEN_WORLD_VERSION
namespace page_eigen {
extern Eigen::SparseMatrix<double> A;
extern Eigen::VectorXd b;
}  // namespace page_eigen
#endif

namespace page_executors {
using cudaStream_t = rowan::Stream;
struct Pool {
  void* get(std::size_t bytes, cudaStream_t stream);
  void put(void* memory, std::size_t bytes, cudaStream_t stream);
};
extern Pool my_pool;
extern cudaStream_t my_stream;
}  // namespace page_executors

namespace page_files {
void use(const rowan::Csr<double>& a);
void use(const rowan::Csr<std::complex<double>>& a);
}  // namespace page_files

namespace page_formats {
extern rowan::Size width, stride, slice_height, block_size;
extern std::span<const std::int32_t> row_offsets, row_indices, col_indices, slice_offsets,
    row_order;
extern std::span<double> values;
extern rowan::Ell<double> ell;
extern rowan::Coo<double> coo;
}  // namespace page_formats

namespace page_matrices {
extern const std::int32_t *offsets, *indices;
extern double* values;
void my_product(const double* in, double* out);
}  // namespace page_matrices

namespace page_mpi {
extern std::vector<rowan::Triplet<double>> entries;
}

namespace page_observing {
void plot(rowan::Size iterations, double residual);
}

namespace page_preconditioners {
void my_kernel(const rowan::Dense<const double>& in, const rowan::Dense<double>& out);
}

namespace page_solvers {
void write_new_values(const rowan::Csr<double>& a);
}
