// Eigen's product, which eigen_product.cpp defines once for each instruction set. Plain data only:
// an inline function here would be compiled for each set, and the linker could keep any of them.
#pragma once

namespace rowan::bench {

struct EigenProduct {
  int rows;
  int cols;
  int nonzeros;
  const int* row_offsets;
  const int* col_indices;
  const double* values;
  const double* x;
  double* y;
  int threads;
};

void eigen_product_baseline(const EigenProduct& product);
void eigen_product_avx2(const EigenProduct& product);
void eigen_product_avx512(const EigenProduct& product);

}  // namespace rowan::bench
