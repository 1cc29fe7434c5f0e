// A matrix's arrays on the host, with operations that owe nothing to the library.
#pragma once

#include <complex>
#include <vector>

#include "test/support.hpp"

namespace rowan::test {

struct HostMatrix {
  std::vector<Size> offsets;
  std::vector<Size> cols;
  std::vector<double> values;

  template <class V, class I>
  explicit HostMatrix(const Csr<V, I>& a) {
    for (const I offset : a.row_offsets().to_vector()) offsets.push_back(offset);
    for (const I col : a.col_indices().to_vector()) cols.push_back(col);
    for (const V value : a.values().to_vector()) {
      EXPECT_EQ(std::imag(value), 0);
      values.push_back(std::real(value));
    }
  }

  Size rows() const { return std::ssize(offsets) - 1; }

  double at(Size row, Size col) const {
    for (Size k = offsets[row]; k < offsets[row + 1]; ++k) {
      if (cols[k] == col) return values[k];
    }
    return 0;
  }

  std::vector<double> times(const std::vector<double>& x) const {
    std::vector<double> y(rows());
    for (Size row = 0; row < rows(); ++row) {
      for (Size k = offsets[row]; k < offsets[row + 1]; ++k) y[row] += values[k] * x.at(cols[k]);
    }
    return y;
  }

  bool rows_are_sorted() const {
    for (Size row = 0; row < rows(); ++row) {
      for (Size k = offsets[row] + 1; k < offsets[row + 1]; ++k) {
        if (cols[k - 1] >= cols[k]) return false;
      }
    }
    return true;
  }
};

}  // namespace rowan::test
