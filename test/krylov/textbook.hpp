// The methods as books have them, without the library: x after some iterations from 0.
#pragma once

#include <functional>
#include <vector>

#include "test/krylov/harness.hpp"

namespace rowan::test::krylov::textbook {

using Map = std::function<Values(const Values&)>;

inline Values identity(const Values& x) { return x; }

inline Map inverse_diagonal(const Matrix& a) {
  Values diagonal(std::size_t(a.rows));
  for (const auto& [row, col, value] : a.list) diagonal[std::size_t(row)] += row == col ? value : 0;
  return [diagonal](Values x) {
    for (std::size_t i = 0; i < x.size(); ++i) x[i] /= diagonal[i];
    return x;
  };
}

inline Exact dot(const Values& x, const Values& y) {
  Exact sum;
  for (std::size_t i = 0; i < x.size(); ++i) sum += std::conj(x[i]) * y[i];
  return sum;
}

/// x + factor y.
inline Values plus(Values x, Exact factor, const Values& y) {
  for (std::size_t i = 0; i < x.size(); ++i) x[i] += factor * y[i];
  return x;
}

inline Values cg(const Matrix& a, Values r, const Map& m, Size count) {
  Values x(r.size()), p = m(r);
  for (Size k = 0; k < count; ++k) {
    const Values q = product(a, p).values;
    const Exact alpha = dot(p, r) / dot(p, q);
    x = plus(x, alpha, p);
    r = plus(r, -alpha, q);
    p = plus(m(r), -dot(q, m(r)) / dot(q, p), p);
  }
  return x;
}

inline Values cgs(const Matrix& a, const Values& b, const Map& m, Size count) {
  Values x(b.size()), r = b, u = b, p = b;
  for (Size k = 0; k < count; ++k) {
    const Values v = product(a, m(p)).values;
    const Exact rho = dot(b, r), alpha = rho / dot(b, v);
    const Values q = plus(u, -alpha, v), z = m(plus(u, 1, q));
    x = plus(x, alpha, z);
    r = plus(r, -alpha, product(a, z).values);
    const Exact beta = dot(b, r) / rho;
    u = plus(r, beta, q);
    p = plus(u, beta, plus(q, beta, p));
  }
  return x;
}

/// Minimises (r, weight(r)) over the directions m(r) of all residuals so far.
inline Values gcr(const Matrix& a, Values r, const Map& m, const Map& weight, Size count) {
  Values x(r.size());
  std::vector<Values> directions, products;
  for (Size k = 0; k < count; ++k) {
    Values z = m(r), q = product(a, z).values;
    for (std::size_t i = 0; i < products.size(); ++i) {
      const Exact beta = dot(weight(products[i]), q) / dot(weight(products[i]), products[i]);
      z = plus(z, -beta, directions[i]);
      q = plus(q, -beta, products[i]);
    }
    const Exact alpha = dot(weight(q), r) / dot(weight(q), q);
    x = plus(x, alpha, z);
    r = plus(r, -alpha, q);
    directions.push_back(z);
    products.push_back(q);
  }
  return x;
}

}  // namespace rowan::test::krylov::textbook
