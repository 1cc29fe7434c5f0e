// What a sweep can add up besides numbers. Each has `Sum{}` as its zero, and `+`.
#pragma once

#include <cmath>
#include <cstdint>

#include "core/kernels/number.hpp"

namespace rowan::detail {

/// A sum of squares that neither overflows nor underflows: very large and very small terms are
/// scaled and summed apart (J. L. Blue, ACM TOMS 4, 1978).
struct Squares {
  double tiny = 0;
  double middle = 0;
  double huge = 0;

  template <class N>
  ROWAN_HD static Squares of(N a) {
    if constexpr (is_single<N>) {
      return {0, real_part(inner(a, a)), 0};
    } else if constexpr (is_complex<N>) {
      return of(a.re) + of(a.im);
    } else {
      // 2^62 squares of the middle range still sum to a finite number. NaN lands there too.
      const bool is_tiny = std::fabs(a) < 0x1p-480;
      const bool is_huge = std::fabs(a) > 0x1p480;
      const double scaled = a * (is_tiny ? 0x1p600 : is_huge ? 0x1p-600 : 1.0);
      const double square = scaled * scaled;
      return {is_tiny ? square : 0, is_tiny || is_huge ? 0 : square, is_huge ? square : 0};
    }
  }

  friend ROWAN_HD Squares operator+(Squares a, Squares b) {
    return {a.tiny + b.tiny, a.middle + b.middle, a.huge + b.huge};
  }

  /// The norm, divided by 2^exponent.
  ROWAN_HD double root(int exponent = 0) const {
    return std::ldexp(scaled_root(), shift() - exponent);
  }

  /// The e for which `root(e)` lies in [1/2, 1), even where the norm itself is out of range.
  /// It is 0 for a zero, infinite or NaN norm.
  ROWAN_HD int exponent() const {
    const double scaled = scaled_root();
    if (scaled == 0 || !is_finite(scaled)) return 0;
    int result = 0;
    static_cast<void>(std::frexp(scaled, &result));
    return result + shift();
  }

 private:
  ROWAN_HD int shift() const { return huge != 0 ? 600 : middle != 0 ? 0 : -600; }

  ROWAN_HD double scaled_root() const {
    if (huge != 0) return std::sqrt(huge + middle * 0x1p-600 * 0x1p-600);
    if (middle != 0) return std::sqrt(middle + tiny * 0x1p-600 * 0x1p-600);
    return std::sqrt(tiny);
  }
};

/// The first row that fails a check.
struct FirstRow {
  Size row = INT64_MAX;

  ROWAN_HD bool found() const { return row != INT64_MAX; }

  friend ROWAN_HD FirstRow operator+(FirstRow a, FirstRow b) { return a.row < b.row ? a : b; }
};

/// Two sums, taken in one pass.
template <class A, class B>
struct Both {
  A first{};
  B second{};

  friend ROWAN_HD Both operator+(const Both& a, const Both& b) {
    return {a.first + b.first, a.second + b.second};
  }
};

/// `Count` sums of one type, taken in one pass.
template <class T, int Count>
struct Several {
  T sums[Count]{};

  friend ROWAN_HD Several operator+(Several a, const Several& b) {
    for (int k = 0; k < Count; ++k) a.sums[k] += b.sums[k];
    return a;
  }
};

}  // namespace rowan::detail
