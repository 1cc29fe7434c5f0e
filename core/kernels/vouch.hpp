// The last word on a column that has converged. Where the rounding errors of A x are as large as
// the tolerance, a computed residual can be small, even zero, by chance.
#pragma once

#include <cfloat>
#include <cmath>
#include <cstdint>

#include "core/kernels/iteration.hpp"
#include "core/kernels/list.hpp"

namespace rowan::detail {

struct KrylovKernels;

namespace vouch {

template <class N, class Sum = void>
struct OnConverged : Step<KrylovKernels, N, Sum> {
  ROWAN_HD static bool active(const Monitor& s) {
    return s.done() && s.status == Status::converged && s.rhs_norm != 0;
  }
};

/// A sum of products in twice the precision of a double (Ogita, Rump and Oishi, 2005).
struct Compensated {
  double sum = 0;
  double error = 0;

  ROWAN_HD void add(double term, double its_error) {
    const double next = sum + term, taken = next - sum;
    error += (sum - (next - taken)) + (term - taken) + its_error;
    sum = next;
  }

  ROWAN_HD void add_product(double a, double b) {
    // A compiler might fuse a plain product with the addition after it.
    const double product = std::fma(a, b, 0.0);
    add(product, std::fma(a, b, -product));
  }
};

struct Parts {
  Compensated re, im;

  template <class W>
  ROWAN_HD static Parts minus(W start) {
    return {{-real_part(start)}, {-imag_part(start)}};
  }

  template <class W>
  ROWAN_HD void add_product(W a, W b) {
    re.add_product(real_part(a), real_part(b));
    if constexpr (is_complex<W>) {
      re.add_product(-a.im, b.im);
      im.add_product(a.re, b.im);
      im.add_product(a.im, b.re);
    }
  }

  template <class W>
  ROWAN_HD W total() const {
    if constexpr (is_complex<W>) {
      return {re.sum + re.error, im.sum + im.error};
    } else {
      return re.sum + re.error;
    }
  }
};

/// A row's residual in plain arithmetic, which is enough for most rows.
template <class W>
struct Plainly {
  W residual;
  double size = 0;
  Size terms = 0;

  ROWAN_HD void subtract(W term) {
    residual -= term;
    size += std::fabs(real_part(term)) + std::fabs(imag_part(term));
    ++terms;
  }

  ROWAN_HD double error_bound() const {
    return size * (static_cast<double>(terms + 2) * DBL_EPSILON);
  }
};

/// The part of the tolerance that one row's rounding may take.
ROWAN_HD inline double share_of_a_row(Size rows) {
  return 1e-3 / std::sqrt(static_cast<double>(rows));
}

ROWAN_HD inline void take_exact(Monitor& s, const Squares& residual, bool is_last) {
  s.confirm(residual, is_last);
  if (s.status == Status::converged) s.residual = residual.root();
}

template <class N>
struct Product {
  /// Long rows are summed in chunks of this many entries, so that no thread walks one alone.
  static constexpr Size chunk = 256;
  const std::int32_t* offsets;
  const std::int32_t* cols;
  const N* values;
  View<const N> x;

  /// Adds some entries' products with `scale` x.
  ROWAN_HD void add(Size begin, Size end, Size col, double scale, Parts& parts) const {
    for (Size k = begin; k < end; ++k) {
      parts.add_product(cast<Wide<N>>(values[k]), scale * cast<Wide<N>>(x(cols[k], col)));
    }
  }
};

/// Sums the chunks that lie within one row.
template <class N>
struct SumChunks : OnConverged<N> {
  Product<N> product;
  Size rows;
  Packed<Parts> chunks;

  ROWAN_HD void operator()(At at, const Monitor& s) const {
    const Size begin = at.row * Product<N>::chunk, end = begin + Product<N>::chunk;
    Size row = 0;
    for (Size beyond = rows; beyond - row > 1;) {
      const Size middle = (row + beyond) / 2;
      (product.offsets[middle] <= begin ? row : beyond) = middle;
    }
    if (product.offsets[row + 1] < end) return;
    Parts parts;
    product.add(begin, end, at.col, 1 / s.rhs_unit, parts);
    chunks[at] = parts;
  }
};

/// Takes the residual from A's entries, with errors far below the tolerance, and leaves it in r.
template <class N>
struct Exact : OnConverged<N, Squares> {
  Product<N> product;
  View<const Parts> chunks;
  View<const N> b;
  Packed<N> r;
  double share;
  /// Whether no further cycle can follow.
  bool is_last;

  ROWAN_HD Squares operator()(At at, const Monitor& s) const {
    const Size begin = product.offsets[at.row], end = product.offsets[at.row + 1];
    const double scale = 1 / s.rhs_unit;
    const Wide<N> wanted = scale * cast<Wide<N>>(b[at]);
    Plainly<Wide<N>> plain{wanted};
    const bool is_short = end - begin < Product<N>::chunk;
    for (Size k = begin; is_short && k < end; ++k) {
      plain.subtract(cast<Wide<N>>(product.values[k]) *
                     (scale * cast<Wide<N>>(product.x(product.cols[k], at.col))));
    }
    Wide<N> residual = plain.residual;
    if (!is_short || plain.error_bound() > share * s.tolerance) {
      residual = compensated(begin, end, at.col, scale, wanted);
    }
    r[at] = cast<N>(residual);
    return Squares::of(residual);
  }

  ROWAN_HD Wide<N> compensated(Size begin, Size end, Size col, double scale, Wide<N> wanted) const {
    constexpr Size chunk = Product<N>::chunk;
    Parts parts = Parts::minus(wanted);
    const Size first = (begin + chunk - 1) / chunk, last = end / chunk;
    product.add(begin, first < last ? first * chunk : end, col, scale, parts);
    for (Size k = first; k < last; ++k) {
      const Parts whole = chunks(k, col);
      parts.re.add(whole.re.sum, whole.re.error);
      parts.im.add(whole.im.sum, whole.im.error);
    }
    if (first < last) product.add(last * chunk, end, col, scale, parts);
    return -parts.total<Wide<N>>();
  }

  ROWAN_HD void finish(Monitor& s, Size /*col*/, const Squares& sum) const {
    take_exact(s, sum, is_last);
  }
};

/// y = x / rhs_unit, each entry times a hashed number from -1 to 1. No terms of A y cancel, so it
/// shows how large those of A x are.
template <class N>
struct Scramble : OnConverged<N> {
  View<const N> x;
  Packed<N> y;
  Size first_row;

  ROWAN_HD void operator()(At at, const Monitor& s) const {
    constexpr std::uint64_t golden = 0x9e3779b97f4a7c15;
    std::uint64_t bits = (static_cast<std::uint64_t>(first_row + at.row) + 1) * golden;
    bits = (bits ^ (bits >> 32)) * golden;
    const double weight = static_cast<double>(bits >> 11) * 0x1p-52 - 1;
    y[at] = static_cast<Real<N>>(weight / s.rhs_unit) * x[at];
  }
};

/// Given that A y: withdraws a convergence that the rounding of A x could have feigned.
template <class N>
struct Doubt : OnConverged<N, Squares> {
  Packed<N> terms;

  ROWAN_HD Squares operator()(At at, const Monitor& /*s*/) const { return Squares::of(terms[at]); }
  ROWAN_HD static void finish(Monitor& s, Size /*col*/, const Squares& sum) {
    if (0.25 * s.precision * sum.root() > s.tolerance) s.status = Status::stagnated;
  }
};

template <class N>
using Kernels = List<Sweep<SumChunks<N>>, Sweep<Exact<N>>, Sweep<Scramble<N>>, Sweep<Doubt<N>>>;

}  // namespace vouch
}  // namespace rowan::detail
