#include "core/solver/null_basis.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstddef>
#include <utility>

#include "core/base/access.hpp"
#include "core/base/message.hpp"
#include "core/solver/vectors.hpp"
#include "rowan/error.hpp"

namespace rowan::detail {
namespace null_space {
namespace {

using HostVector = std::vector<std::complex<double>>;

std::size_t largest_entry(const HostVector& x) {
  const auto is_smaller = [](const auto& a, const auto& b) { return std::abs(a) < std::abs(b); };
  return static_cast<std::size_t>(std::max_element(x.begin(), x.end(), is_smaller) - x.begin());
}

/// Added up by halves, so that a long vector gets a norm of 1 to the last bits.
std::complex<double> inner_product(const HostVector& x, const HostVector& y, std::size_t begin,
                                   std::size_t end) {
  if (end - begin == 1) return std::conj(x[begin]) * y[begin];
  const std::size_t middle = begin + (end - begin) / 2;
  return inner_product(x, y, begin, middle) + inner_product(x, y, middle, end);
}

void subtract(std::complex<double> factor, const HostVector& x, HostVector& y) {
  for (std::size_t i = 0; i < y.size(); ++i) y[i] -= factor * x[i];
}

/// Returns the norm that x had.
double make_unit(HostVector& x) {
  const double largest = x.empty() ? 0 : std::abs(x[largest_entry(x)]);
  if (largest == 0) return 0;
  for (std::complex<double>& entry : x) entry /= largest;
  const double length = std::sqrt(inner_product(x, x, 0, x.size()).real());
  for (std::complex<double>& entry : x) entry /= length;
  return largest * length;
}

/// Gram-Schmidt, twice. False if x lies in the span of the others.
bool orthonormalise(const std::vector<HostVector>& others, HostVector& x) {
  if (make_unit(x) == 0) return false;
  for (int pass = 0; pass < 2 && !others.empty(); ++pass) {
    for (const HostVector& q : others) subtract(inner_product(q, x, 0, x.size()), q, x);
    if (make_unit(x) < 1e4 * DBL_EPSILON) return false;
  }
  return true;
}

/// The pivots of an elimination.
std::vector<Size> anchors_of(std::vector<HostVector> vectors) {
  std::vector<Size> anchors;
  for (std::size_t j = 0; j < vectors.size(); ++j) {
    const std::size_t row = largest_entry(vectors[j]);
    anchors.push_back(static_cast<Size>(row));
    for (std::size_t k = j + 1; k < vectors.size(); ++k) {
      subtract(vectors[k][row] / vectors[j][row], vectors[j], vectors[k]);
    }
  }
  return anchors;
}

}  // namespace
}  // namespace null_space

NullBasis null_basis(const Vectors& basis, Size rows, bool real, const std::string& path) {
  const VectorsData* const data = Access::impl(basis).get();
  const auto n = static_cast<std::size_t>(rows);
  if (data == nullptr || (data->rows == 0 && data->cols == 0)) {
    if (rows == 0) return {};
    return {{null_space::HostVector(n, 1 / std::sqrt(static_cast<double>(rows)))}, {rows - 1}};
  }
  if (data->rows != rows) {
    throw DimensionError(message(path, ": the basis is ", Shape{data->rows, data->cols},
                                 ", but its columns must have the matrix's ", rows, " rows"));
  }
  NullBasis result;
  const auto count = static_cast<std::size_t>(data->cols);
  for (std::size_t j = 0; j < count; ++j) {
    const auto require = [&](bool valid, const char* fault) {
      if (valid) return;
      throw ArgumentError(message(path, ": vector ", j, " of the basis (counted from 0) ", fault));
    };
    null_space::HostVector x(n);
    for (std::size_t i = 0; i < n; ++i) {
      x[i] = data->values[i * count + j];
      require(std::isfinite(std::abs(x[i])), "holds an infinity or a NaN");
      require(!real || x[i].imag() == 0, "is complex, but the solver works on real vectors");
    }
    require(null_space::orthonormalise(result.vectors, x),
            "is zero, or a combination of those before it; leave it out");
    result.vectors.push_back(std::move(x));
  }
  result.anchors = null_space::anchors_of(result.vectors);
  return result;
}

}  // namespace rowan::detail
