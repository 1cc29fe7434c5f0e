// The kernels of the Cholesky factorization: sign P A Pᵀ = L Lᴴ.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "core/kernels/list.hpp"
#include "core/kernels/sums.hpp"
#include "core/kernels/supernodes.hpp"
#include "core/kernels/sweep.hpp"

namespace rowan::detail {

struct CholeskyKernels;

namespace cholesky {

/// A position in A's lower triangle, and where A stores it and its mirror image; -1 for nowhere.
/// Pair i is row i's diagonal, and the others follow.
struct Pair {
  std::int32_t row;
  std::int32_t col;
  std::int32_t entry;
  std::int32_t mirror;
};

enum class Fault { none, not_finite, zero_diagonal, not_hermitian, mixed_signs };

/// Mirror images may differ by this many ε of the largest entry that a definite matrix can have
/// there, the geometric mean of the two diagonal entries. That covers sums in different orders.
inline constexpr double hermitian_slack = 128;

/// A pivot of at most this many ε of its diagonal entry is what rounding has left of a zero.
inline constexpr double least_pivot = 4;

/// A's values, seen through its pairs.
template <class N>
struct Paired {
  const Pair* pairs;
  const N* values;

  ROWAN_HD N value(std::int32_t entry) const { return entry < 0 ? N{} : values[entry]; }
  ROWAN_HD double diagonal(Size row) const { return real_part(value(pairs[row].entry)); }

  ROWAN_HD Fault fault(const Pair& pair) const {
    const N a = value(pair.entry), b = conjugate(value(pair.mirror));
    if (!is_finite(a) || !is_finite(b)) return Fault::not_finite;
    if (!is_zero(a - b)) {
      const double largest =
          std::sqrt(std::fabs(diagonal(pair.row))) * std::sqrt(std::fabs(diagonal(pair.col)));
      if (magnitude(a - b) > hermitian_slack * epsilon<N> * largest) return Fault::not_hermitian;
    }
    if (pair.row != pair.col) return Fault::none;
    if (is_zero(a)) return Fault::zero_diagonal;
    return (real_part(a) < 0) == (diagonal(0) < 0) ? Fault::none : Fault::mixed_signs;
  }
};

/// Takes the lower triangle of (A + Aᴴ) / 2, and finds the first pair with a fault.
template <class N>
struct Inspect : Reduction<CholeskyKernels, FirstRow> {
  Paired<N> a;
  N* lower;

  ROWAN_HD FirstRow operator()(At at, const FirstRow& /*state*/) const {
    const Pair pair = a.pairs[at.row];
    const N entry = a.value(pair.entry);
    lower[at.row] = entry + Real<N>{0.5} * (conjugate(a.value(pair.mirror)) - entry);
    return a.fault(pair) == Fault::none ? FirstRow{} : FirstRow{at.row};
  }
};

/// Puts the pairs' values into a factor of zeros, with the sign that makes the diagonal positive.
template <class N>
struct Load {
  using Family = CholeskyKernels;
  Structure structure;
  const Pair* pairs;
  const N* lower;
  /// The column of L for each of A's rows.
  const std::int32_t* places;
  N* values;
  Real<N>* sign;

  ROWAN_HD void operator()(At at) const {
    const Real<N> factor = real_part(lower[0]) < 0 ? Real<N>{-1} : Real<N>{1};
    if (at.row == 0) *sign = factor;
    const Size i = places[pairs[at.row].row], j = places[pairs[at.row].col];
    const N entry = factor * lower[at.row];
    values[structure.locate(i < j ? j : i, i < j ? i : j)] = i < j ? conjugate(entry) : entry;
  }
};

/// Turns the loaded values into L, of whose diagonal only the real part counts. The first pivot
/// that is not positive leaves 0 or NaN there, and later columns then hold anything.
template <class N>
struct Factorize {
  using Family = CholeskyKernels;
  const Layout* layout;
  N* values;
  /// Room for `DeviceSchedule::complement_entries`.
  N* complements;
};

/// Finds the first column of L whose pivot was not safely positive.
template <class N>
struct CheckPivots : Reduction<CholeskyKernels, FirstRow> {
  Structure structure;
  const N* lower;
  const N* values;

  ROWAN_HD FirstRow operator()(At at, const FirstRow& /*state*/) const {
    const double root = real_part(values[structure.locate(at.row, at.row)]);
    const double diagonal = real_part(lower[structure.vertices[at.row]]);
    const bool is_safe = root / std::fabs(diagonal) * root > least_pivot * epsilon<N>;
    return is_safe ? FirstRow{} : FirstRow{at.row};
  }
};

/// The columns that one `Solve` takes at most. It borrows memory for all fronts of each.
inline constexpr Size most_columns = 16;

/// x = sign Pᵀ (L Lᴴ)⁻¹ P b.
template <class N>
struct Solve {
  using Family = CholeskyKernels;
  const Layout* layout;
  const N* values;
  const Real<N>* sign;
  Size cols;
  View<const N> b;
  View<N> x;
};

template <class N>
using Kernels =
    List<Sweep<Inspect<N>>, Map<Load<N>>, Factorize<N>, Sweep<CheckPivots<N>>, Solve<N>>;

}  // namespace cholesky

struct CholeskyKernels {
  static constexpr std::size_t id = 58;
  using Kernels = ForEachValue<cholesky::Kernels>;
};

}  // namespace rowan::detail
