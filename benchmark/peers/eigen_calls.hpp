// The calls into Eigen, some of which are built for several instruction sets. Plain data only: an
// inline function here would be compiled for each set, and the linker could keep any of them.
#pragma once

namespace rowan::bench {

struct EigenMatrix {
  int rows;
  int cols;
  int nonzeros;
  const int* row_offsets;
  const int* col_indices;
  const double* values;
};

/// Y = A X, with 1, 4, 8, 16 or 32 row-major columns.
struct EigenProduct {
  EigenMatrix a;
  int columns;
  const double* x;
  double* y;
  int threads;
};

void eigen_product_baseline(const EigenProduct& product);
void eigen_product_avx2(const EigenProduct& product);
void eigen_product_avx512(const EigenProduct& product);

/// An object of Eigen's, and the function that frees it.
struct EigenOwner {
  void* object;
  void (*destroy)(void* object);
};

/// Sets `c` to A B, with sorted rows.
EigenOwner eigen_spgemm_baseline(const EigenMatrix& a, const EigenMatrix& b, EigenMatrix& c);

enum class EigenIncomplete { cholesky, cholesky_with_amd, lut };

struct EigenFactors {
  EigenOwner owner;
  /// False if it fails.
  bool (*factor)(void* object, const EigenMatrix& a);
  void (*apply)(void* object, const double* b, double* x);
};

/// Analyses the pattern. The last two are for `lut`.
EigenFactors eigen_incomplete_baseline(const EigenMatrix& a, EigenIncomplete method,
                                       double drop_tolerance, int fill);

enum class EigenMethod { jacobi_cg, jacobi_bicgstab, gmres };

struct EigenSolverOptions {
  EigenMethod method;
  int iterations;
  int restart;
  int threads;
};

struct EigenSolver {
  EigenOwner owner;
  /// Starts from x = 0.
  void (*solve)(void* object, const double* b, double* x);
};

// A build has one of the two.
EigenSolver eigen_solver_baseline(const EigenMatrix& a, const EigenSolverOptions& options);
EigenSolver eigen_solver_avx2(const EigenMatrix& a, const EigenSolverOptions& options);

/// BiCGStab with Jacobi, from x = 0, on each of `count` systems that follow `first` in memory.
struct EigenBatch {
  EigenMatrix first;
  long long count;
  const double* b;
  double* x;
  double tolerance;
};

void eigen_batch_baseline(const EigenBatch& batch);
void eigen_batch_avx2(const EigenBatch& batch);

}  // namespace rowan::bench
