// The symmetric matrix of Lanczos's method, and its eigenvalues.
#pragma once

#include <cfloat>
#include <cmath>
#include <utility>
#include <vector>

#include "rowan/types.hpp"

namespace rowan::detail {

class Tridiagonal {
 public:
  void add_row(double beside, double diagonal) {
    rows_.emplace_back(beside, diagonal);
    size_ = std::fmax(size_, std::fmax(beside, std::fabs(diagonal)));
  }

  Size rows() const { return std::ssize(rows_); }

  /// The largest magnitude of an entry.
  double size() const { return size_; }

  /// The eigenvalue that has `index` others below it, by bisection.
  double eigenvalue(Size index) const {
    double low = -3, high = 3;
    for (int bit = 0; bit < DBL_MANT_DIG + 3; ++bit) {
      const double middle = (low + high) / 2;
      (count_below(middle) > index ? high : low) = middle;
    }
    return size_ * high;
  }

 private:
  /// The negative pivots after a shift, which is in units of `size_`.
  Size count_below(double shift) const {
    Size count = 0;
    double pivot = 1;
    for (const auto& [beside, diagonal] : rows_) {
      pivot = diagonal / size_ - shift - (beside / size_) * (beside / size_) / pivot;
      if (std::fabs(pivot) < DBL_MIN) pivot = -DBL_MIN;
      count += pivot < 0 ? 1 : 0;
    }
    return count;
  }

  std::vector<std::pair<double, double>> rows_;
  double size_ = 0;
};

}  // namespace rowan::detail
