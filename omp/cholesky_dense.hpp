// Dense steps on the tiles of a Cholesky factor, each on one thread. Those with most of the work
// halve their triangles down to dense products, so a BLAS needs to offer nothing else.
#pragma once

#include <algorithm>
#include <cmath>

#include "omp/cholesky_tuning.hpp"
#include "omp/gemm.hpp"
#include "omp/prefetch.hpp"

namespace rowan::detail::omp::supernodal {

/// A column-major matrix, from some entry on.
template <class T>
struct Columns {
  T* data;
  Size stride;

  T* operator[](Size col) const { return data + col * stride; }
  Columns from(Size row, Size col) const { return {data + col * stride + row, stride}; }
  Columns<const T> read() const { return {data, stride}; }
};

/// The entries in a cache line.
template <class N>
inline constexpr int line = 64 / sizeof(N);

/// Starts to load the same rows of the four columns that lie `ahead` of these. A tile's columns
/// are too short for the processor to see them coming.
template <class N>
void prefetch_columns(Columns<const N> a, Size ahead) {
  for (int j = 0; j < 4; ++j) prefetch(a[j], ahead * a.stride * Size{sizeof(N)});
}

/// y -= A x, for an m x k A.
template <class N>
void subtract_columns(Size m, Size k, Columns<const N> a, const N* x, N* y) {
  Size p = 0;
  for (; p + 4 <= k; p += 4) {
    const N *const a0 = a[p], *const a1 = a[p + 1], *const a2 = a[p + 2], *const a3 = a[p + 3];
    const N x0 = x[p], x1 = x[p + 1], x2 = x[p + 2], x3 = x[p + 3];
    const auto sum = [&](Size i) { return (a0[i] * x0 + a1[i] * x1) + (a2[i] * x2 + a3[i] * x3); };
    Size i = 0;
    for (; i + line<N> <= m; i += line<N>) {
      prefetch_columns(a.from(i, p), tuning::columns_ahead);
      N sums[line<N>];
      for (int r = 0; r < line<N>; ++r) sums[r] = sum(i + r);
      for (int r = 0; r < line<N>; ++r) y[i + r] -= sums[r];
    }
    for (; i < m; ++i) y[i] -= sum(i);
  }
  for (; p < k; ++p) {
    const N* const column = a[p];
    const N factor = x[p];
    ROWAN_INDEPENDENT
    for (Size i = 0; i < m; ++i) y[i] -= column[i] * factor;
  }
}

/// y -= Aᴴ x, for an m x k A, from its last column to its first.
template <class N>
void subtract_dots(Size m, Size k, Columns<const N> a, const N* x, N* y) {
  // Sums that are kept apart, to fill a vector register.
  constexpr int lanes = line<N> / 4;
  for (; k >= 4; k -= 4) {
    const Columns<const N> four = a.from(0, k - 4);
    N sums[4][lanes]{};
    Size i = 0;
    for (; i + line<N> <= m; i += line<N>) {
      prefetch_columns(four.from(i, 0), -tuning::columns_ahead);
      for (int j = 0; j < 4; ++j) {
        const auto term = [&](Size row) { return conjugate(four[j][row]) * x[row]; };
        for (int r = 0; r < lanes; ++r) {
          sums[j][r] += (term(i + r) + term(i + r + lanes)) +
                        (term(i + r + Size{2} * lanes) + term(i + r + Size{3} * lanes));
        }
      }
    }
    for (int j = 0; j < 4; ++j) {
      N sum{};
      for (Size row = i; row < m; ++row) sum += conjugate(four[j][row]) * x[row];
      for (int r = 0; r < lanes; ++r) sum += sums[j][r];
      y[k - 4 + j] -= sum;
    }
  }
  for (Size p = 0; p < k; ++p) {
    N sum{};
    for (Size i = 0; i < m; ++i) sum += conjugate(a[p][i]) * x[i];
    y[p] -= sum;
  }
}

/// Solves with the m x n lower trapezoid [T; B]: x₁ = T⁻¹ x₁, and x₂ -= B x₁.
template <class N>
void solve_forward(Size m, Size n, Columns<const N> l, N* x) {
  for (Size begin = 0; begin < n; begin += 4) {
    const Size end = (std::min)(begin + 4, n);
    for (Size j = begin; j < end; ++j) {
      for (Size p = begin; p < j; ++p) x[j] -= l[p][j] * x[p];
      x[j] = x[j] / real_part(l[j][j]);
    }
    subtract_columns(m - end, end - begin, l.from(end, begin), x + begin, x + end);
  }
}

/// Its adjoint: x₁ = T⁻ᴴ (x₁ − Bᴴ x₂).
template <class N>
void solve_backward(Size m, Size n, Columns<const N> l, N* x) {
  for (Size end = n; end > 0; end -= 4) {
    const Size begin = (std::max<Size>)(end - 4, 0);
    subtract_dots(m - end, end - begin, l.from(end, begin), x + end, x + begin);
    for (Size j = end - 1; j >= begin; --j) {
      for (Size i = j + 1; i < end; ++i) x[j] -= conjugate(l[j][i]) * x[i];
      x[j] = x[j] / real_part(l[j][j]);
    }
  }
}

template <class N>
struct DenseSteps {
  /// Keeps the products from the BLAS.
  bool own;

  /// C -= A Bᴴ for an m x n C, or without `keeps` C = −A Bᴴ.
  void product(Size m, Size n, Size k, Columns<const N> a, Columns<const N> b, Columns<N> c,
               bool keeps = true) const {
    if (m * n * k > tuning::most_looped_terms) {
      return multiply_in_task<N>({m,
                                  n,
                                  k,
                                  cast<N>(-1.0),
                                  {a.data, a.stride, false, false},
                                  {b.data, b.stride, true, is_complex<N>},
                                  cast<N>(keeps ? 1.0 : 0.0),
                                  c.data,
                                  c.stride,
                                  own});
    }
    for (Size j = 0; j < n; ++j) {
      for (Size i = 0; i < m; ++i) {
        N sum = keeps ? c[j][i] : N{};
        for (Size p = 0; p < k; ++p) sum -= a[p][i] * conjugate(b[p][j]);
        c[j][i] = sum;
      }
    }
  }

  /// The same where B is A's first n rows, and nothing above C's diagonal matters.
  void lower_product(Size m, Size n, Size k, Columns<const N> a, Columns<N> c,
                     bool keeps = true) const {
    if (n <= tuning::squared_width) return product(m, n, k, a, a, c, keeps);
    const Size h = half_of(n);
    lower_product(h, h, k, a, c, keeps);
    product(m - h, h, k, a.from(h, 0), a, c.from(h, 0), keeps);
    lower_product(m - h, n - h, k, a.from(h, 0), c.from(h, h), keeps);
  }

  /// Turns an m x n lower trapezoid into its Cholesky factor.
  void factorize(Size m, Size n, Columns<N> a) const {
    if (n > tuning::unblocked_width) {
      const Size h = half_of(n);
      factorize(m, h, a);
      lower_product(m - h, n - h, h, a.from(h, 0).read(), a.from(h, h));
      return factorize(m - h, n - h, a.from(h, h));
    }
    for (Size j = 0; j < n; ++j) {
      subtract_earlier(m - j, j, a.read(), a.from(j, 0));
      a[j][j] = cast<N>(std::sqrt(real_part(a[j][j])));
      shrink(m - j - 1, real_part(a[j][j]), a[j] + j + 1);
    }
  }

  /// X = X L⁻ᴴ, for an m x n X.
  void divide(Size m, Size n, Columns<const N> l, Columns<N> x) const {
    if (n > tuning::unblocked_width) {
      const Size h = half_of(n);
      divide(m, h, l, x);
      product(m, n - h, h, x.read(), l.from(h, 0), x.from(0, h));
      return divide(m, n - h, l.from(h, h), x.from(0, h));
    }
    for (Size j = 0; j < n; ++j) {
      subtract_earlier(m, j, l, x);
      shrink(m, real_part(l[j][j]), x[j]);
    }
  }

  /// Y -= A X, or with `adjoint` Y -= Aᴴ X, for an m x k A.
  void apply(Size m, Size k, Columns<const N> a, bool adjoint, Size vectors, Columns<const N> x,
             Columns<N> y) const {
    if (vectors >= tuning::least_columns_for_products && m * k > tuning::most_looped_terms) {
      return multiply_in_task<N>({adjoint ? k : m,
                                  vectors,
                                  adjoint ? m : k,
                                  cast<N>(-1.0),
                                  {a.data, a.stride, adjoint, adjoint && is_complex<N>},
                                  {x.data, x.stride, false, false},
                                  cast<N>(1.0),
                                  y.data,
                                  y.stride,
                                  own});
    }
    for (Size v = 0; v < vectors; ++v) {
      (adjoint ? subtract_dots<N> : subtract_columns<N>)(m, k, a, x[v], y[v]);
    }
  }

 private:
  static Size half_of(Size n) {
    constexpr Size step = tuning::unblocked_width;
    return (n / 2 + step - 1) / step * step;
  }

  /// Column j of X loses its earlier ones, weighted by row j of L.
  static void subtract_earlier(Size m, Size j, Columns<const N> l, Columns<N> x) {
    N weights[tuning::unblocked_width]{};
    for (Size p = 0; p < j; ++p) weights[p] = conjugate(l[p][j]);
    subtract_columns(m, j, x.read(), weights, x[j]);
  }

  static void shrink(Size m, Real<N> root, N* x) {
    const Real<N> inverse = 1 / root;
    for (Size i = 0; i < m; ++i) x[i] = inverse * x[i];
  }
};

}  // namespace rowan::detail::omp::supernodal
