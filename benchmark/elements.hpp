// Element-wise work that prepares and checks operands where they lie. It is the benchmark's own, so
// that no check rests on the kernels that it checks.
#pragma once

#include <cstdint>

#include "rowan/export.hpp"

struct CUstream_st;

namespace rowan::bench {

/// How the entries of a dense operand lie in memory, without gaps.
struct Shape {
  std::int64_t rows;
  std::int64_t cols;
  bool column_major = false;

  ROWAN_HD std::int64_t row(std::int64_t k) const {
    return cols == 1 ? k : column_major ? k % rows : k / cols;
  }
  /// Column j of a block of vectors is the first column times this.
  ROWAN_HD double weight(std::int64_t k) const {
    return cols == 1 ? 1 : 1 + static_cast<double>(column_major ? k / rows : k % cols) / 37;
  }
};

/// False if anything is a NaN.
ROWAN_HD inline bool within(double got, double expected, double tolerance) {
  return got - expected <= tolerance && expected - got <= tolerance;
}

/// Entry k of the block of vectors whose first column is x.
struct Spread {
  const double* x;
  double* block;
  Shape shape;

  ROWAN_HD void operator()(std::int64_t k) const { block[k] = x[shape.row(k)] * shape.weight(k); }
};

/// z = d x, entry by entry.
struct Times {
  const double* d;
  const double* x;
  double* z;

  ROWAN_HD void operator()(std::int64_t k) const { z[k] = d[k] * x[k]; }
};

/// The arrays of a CSR matrix.
struct CsrArrays {
  const int* offsets;
  const int* cols;
  const double* values;
};

/// Writes row k of a sliced ELL matrix: column-major slices, padded with the column -1.
struct FillSlice {
  CsrArrays a;
  std::int64_t rows;
  /// The row of `a` at each place; null if the rows keep their order.
  const int* order;
  int height;
  const int* slice_offsets;
  int* cols;
  double* values;

  ROWAN_HD void operator()(std::int64_t k) const {
    const std::int64_t row = k < rows && order != nullptr ? order[k] : k;
    int next = k < rows ? a.offsets[row] : 0;
    const int last = k < rows ? a.offsets[row + 1] : 0;
    const int* slice = slice_offsets + k / height;
    for (std::int64_t slot = slice[0] + k % height; slot < slice[1]; slot += height) {
      cols[slot] = next < last ? a.cols[next] : -1;
      values[slot] = next < last ? a.values[next++] : 0;
    }
  }
};

/// Writes row k of some stacked systems into their column-major dense matrices, which hold zeros.
struct Densify {
  /// With the first system's values.
  CsrArrays a;
  std::int64_t rows;
  double* dense;

  ROWAN_HD void operator()(std::int64_t k) const {
    const std::int64_t system = k / rows, row = k % rows;
    for (int entry = a.offsets[row]; entry < a.offsets[row + 1]; ++entry) {
      dense[(system * rows + a.cols[entry]) * rows + row] =
          a.values[system * a.offsets[rows] + entry];
    }
  }
};

/// Whether entry k of a block of vectors is wrong, given the right first column.
struct IsWrongEntry {
  const double* block;
  Shape shape;
  /// The row of the right result that each row holds; null for its own.
  const int* order;
  const double* expected;
  const double* tolerance;

  ROWAN_HD bool operator()(std::int64_t k) const {
    const std::int64_t row = order != nullptr ? order[shape.row(k)] : shape.row(k);
    const double weight = shape.weight(k);
    return !within(block[k], weight * expected[row], weight * tolerance[row]);
  }
};

/// Whether a row of C has the wrong extent, is not sorted, or gives a wrong product with x.
struct IsWrongRow {
  CsrArrays c;
  std::int64_t cols;
  const int* offsets;
  const double* x;
  const double* expected;
  const double* tolerance;

  ROWAN_HD bool operator()(std::int64_t row) const {
    if (c.offsets[row] != offsets[row] || c.offsets[row + 1] != offsets[row + 1]) return true;
    double sum = 0;
    int before = -1;
    for (int k = offsets[row]; k < offsets[row + 1]; before = c.cols[k++]) {
      if (c.cols[k] <= before || c.cols[k] >= cols) return true;
      sum += c.values[k] * x[c.cols[k]];
    }
    return !within(sum, expected[row], tolerance[row]);
  }
};

// The launches behind sweep.hpp, which elements.cu instantiates. `count` is above 0.

template <class Body>
void for_each_on_device(CUstream_st* stream, std::int64_t count, const Body& body);

/// Lowers `*first` to each k that passes the test.
template <class Test>
void find_on_device(CUstream_st* stream, std::int64_t count, const Test& test, std::int64_t* first);

}  // namespace rowan::bench
