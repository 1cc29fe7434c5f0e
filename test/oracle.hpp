// Matrices for tests, and answers worked out without the library, in complex double precision.
#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <random>
#include <vector>

#include "test/support.hpp"

namespace rowan::test {

using Exact = std::complex<double>;

/// A sparse matrix on the host.
template <class V>
struct Entries {
  Size rows = 0;
  Size cols = 0;
  std::vector<Triplet<V>> list{};

  template <class I = std::int32_t>
  Csr<V, I> on(const Executor& exec) const {
    return Csr<V, I>::from_triplets(exec, rows, cols, list);
  }
};

/// A square matrix written by rows, without its zeros.
template <class V>
Entries<V> by_rows(const std::vector<std::vector<V>>& rows) {
  Entries<V> a{std::ssize(rows), std::ssize(rows)};
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t j = 0; j < rows.size(); ++j) {
      if (rows[i][j] != V{}) a.list.push_back({Size(i), Size(j), rows[i][j]});
    }
  }
  return a;
}

/// Random values in rows of the given lengths, each at most `cols`.
template <class V>
Entries<V> with_row_lengths(const std::vector<Size>& lengths, Size cols, std::uint64_t seed) {
  std::mt19937_64 bits(seed);
  Entries<V> a{std::ssize(lengths), cols};
  for (Size row = 0; row < a.rows; ++row) {
    const Size length = lengths[std::size_t(row)];
    for (Size k = 0; k < length; ++k) {
      const Size gap = cols / length;
      a.list.push_back({row, k * gap + Size(bits() % std::uint64_t(gap)), V{}});
    }
  }
  const std::vector<V> values = random_values<V>(std::ssize(a.list), seed);
  for (std::size_t k = 0; k < values.size(); ++k) a.list[k].value = values[k];
  return a;
}

/// A random, diagonally dominant matrix with an uneven positive diagonal.
template <class V>
Entries<V> dominant(Size n, bool hermitian, std::uint64_t seed) {
  Entries<V> a{n, n};
  std::vector<double> diagonal(std::size_t(n), 0.1);
  for (const Triplet<V>& entry :
       with_row_lengths<V>(std::vector<Size>(std::size_t(n), (std::min<Size>)(3, n)), n, seed)
           .list) {
    if (entry.row == entry.col) continue;
    const Exact mirrored = std::conj(Exact(entry.value)) * (hermitian ? 1 : -0.5);
    a.list.push_back(entry);
    a.list.push_back({entry.col, entry.row, number<V>(mirrored.real(), mirrored.imag())});
    diagonal[std::size_t(entry.row)] += std::abs(entry.value);
    diagonal[std::size_t(entry.col)] += std::abs(entry.value);
  }
  for (Size i = 0; i < n; ++i) {
    a.list.push_back({i, i, number<V>(diagonal[std::size_t(i)] * double(1 + i % 5))});
  }
  return a;
}

/// A x for `vectors` row-major columns, and |A| |x|, which bounds its rounding error.
struct Product {
  std::vector<Exact> values;
  std::vector<double> bounds;
};

template <class V>
Product product(const Entries<V>& a, const std::vector<V>& x, Size vectors = 1) {
  const auto size = std::size_t(a.rows * vectors);
  Product y{std::vector<Exact>(size), std::vector<double>(size)};
  for (const Triplet<V>& entry : a.list) {
    for (Size j = 0; j < vectors; ++j) {
      const Exact term = Exact(entry.value) * Exact(x[std::size_t(entry.col * vectors + j)]);
      y.values[std::size_t(entry.row * vectors + j)] += term;
      y.bounds[std::size_t(entry.row * vectors + j)] +=
          std::abs(term.real()) + std::abs(term.imag());
    }
  }
  return y;
}

/// ‖b − Ax‖ / ‖b‖ of one column.
template <class V>
double relative_residual(const Entries<V>& a, const Dense<const V>& b, const Dense<const V>& x) {
  const std::vector<V> rhs = b.to_vector();
  const std::vector<Exact> ax = product(a, x.to_vector()).values;
  double residual = 0;
  double scale = 0;
  for (std::size_t i = 0; i < rhs.size(); ++i) {
    residual = std::hypot(residual, std::abs(Exact(rhs[i]) - ax[i]));
    scale = std::hypot(scale, std::abs(Exact(rhs[i])));
  }
  return residual / scale;
}

template <class V>
Dense<V> column(const Executor& exec, const std::vector<V>& values) {
  return Dense<V>::from_host(exec, std::ssize(values), 1, values);
}

template <class V>
Dense<V> random_dense(const Executor& exec, Size rows, Size cols, std::uint64_t seed) {
  return Dense<V>::from_host(exec, rows, cols, random_values<V>(rows * cols, seed));
}

/// Succeeds if each entry is within `tolerance` of the expected one, relative to that.
template <class V>
testing::AssertionResult close(const Dense<const V>& x, const std::vector<V>& expected,
                               double tolerance) {
  const std::vector<V> found = x.to_vector();
  if (found.size() != expected.size()) return testing::AssertionFailure() << "the sizes differ";
  for (std::size_t i = 0; i < found.size(); ++i) {
    const Exact want = expected[i];
    if (!(std::abs(Exact(found[i]) - want) <= tolerance * std::abs(want))) {
      return testing::AssertionFailure() << "entry " << i << " is " << found[i] << ", not " << want;
    }
  }
  return testing::AssertionSuccess();
}

template <class V>
inline const V not_a_number = number<V>(std::nan(""), std::nan(""));

}  // namespace rowan::test
