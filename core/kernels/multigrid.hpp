// The kernels that measure a level of multigrid, and those of its cycle.
#pragma once

#include <cmath>
#include <cstddef>

#include "core/kernels/strength.hpp"

namespace rowan::detail {

struct MultigridKernels;

namespace amg {

struct RowFindings {
  /// Gershgorin's bound for the eigenvalues of D⁻¹ A.
  double bound = 0;
  /// The first row that is not finite, or cannot be divided by its diagonal entry.
  FirstRow invalid;

  friend ROWAN_HD RowFindings operator+(RowFindings a, RowFindings b) {
    return {a.bound > b.bound ? a.bound : b.bound, a.invalid + b.invalid};
  }
};

/// Writes the diagonal, and the factors of a Jacobi step: its inverse, or with `l1` that of each
/// row's sum of magnitudes (Baker, Falgout, Kolev and Yang, SIAM J. Sci. Comput. 33, 2011).
template <class N>
struct MeasureRows : Reduction<MultigridKernels, RowFindings> {
  Graph a;
  const N* values;
  bool l1;
  N *diagonal, *factors;

  ROWAN_HD RowFindings operator()(At at, const RowFindings& /*state*/) const {
    N entry{};
    double sum = 0;
    for (Int k = a.row_offsets[at.row]; k < a.row_offsets[at.row + 1]; ++k) {
      sum += magnitude(values[k]);
      if (a.col_indices[k] == at.row) entry = values[k];
    }
    diagonal[at.row] = entry;
    if (is_zero(entry)) return {0, {at.row}};
    const double bound = sum / magnitude(entry);
    const N factor = factors[at.row] = cast<N>(l1 ? 1 / bound : 1.0) / entry;
    if (!is_finite(bound) || !is_finite(factor) || is_zero(factor)) return {0, {at.row}};
    return {bound, {}};
  }
};

/// Finds the size that each coarse diagonal entry would have without cancellation, in a part for
/// each of `lanes`. On the finest level, `fine_sizes` is null and `fine_diagonal` serves.
template <class N>
struct SizeDiagonal {
  using Family = MultigridKernels;
  Graph r;
  const N* r_values;
  const double* fine_sizes;
  const N* fine_diagonal;
  Size lanes;
  Packed<double> parts;

  ROWAN_HD void operator()(At at) const {
    double size = 0;
    for (Size k = r.row_offsets[at.row] + at.col; k < r.row_offsets[at.row + 1]; k += lanes) {
      const Int col = r.col_indices[k];
      size += real_part(inner(r_values[k], r_values[k])) *
              (fine_sizes != nullptr ? fine_sizes[col] : magnitude(fine_diagonal[col]));
    }
    parts[at] = size;
  }
};

/// An entry that is lost in the rounding of that size belongs to a null vector. It gets this size,
/// so that the smoother does not magnify noise. With one lane, `sizes` may be `parts`.
template <class N>
struct MendDiagonal {
  using Family = MultigridKernels;
  Graph r;
  const N* fine_diagonal;
  Size lanes;
  const double* parts;
  Graph a;
  N* values;
  double* sizes;

  ROWAN_HD void operator()(At at) const {
    double size = 0;
    for (Size lane = 0; lane < lanes; ++lane) size += parts[at.row * lanes + lane];
    const N like = fine_diagonal[r.col_indices[r.row_offsets[at.row]]];
    sizes[at.row] = size = size > 0 ? size : magnitude(like);
    N& entry = values[csr::find_entry(a, at.row, at.row)];
    if (magnitude(entry) <= 4 * epsilon<N> * size) {
      entry = static_cast<Real<N>>(size / magnitude(like)) * like;
    }
  }
};

// Lanczos's method for D⁻¹ A in the inner product of |D|. Its vectors are not normalised.

/// (v, D⁻¹ w), where w = A v.
template <class N>
struct LanczosQuotient : Reduction<MultigridKernels, double> {
  const N *diagonal, *v, *w;

  ROWAN_HD double operator()(At at, const double& /*state*/) const {
    const double term = real_part(inner(v[at.row], w[at.row]));
    return real_part(diagonal[at.row]) < 0 ? -term : term;
  }
};

/// last = scale (D⁻¹ w − alpha v) − beta last, and its squared norm. Without w, it takes the norm.
template <class N>
struct LanczosStep : Reduction<MultigridKernels, double> {
  const N *diagonal, *v, *w;
  Real<N> scale, alpha, beta;
  N* last;

  ROWAN_HD double operator()(At at, const double& /*state*/) const {
    const Real<N> entry = real_part(diagonal[at.row]);
    N next = v[at.row];
    if (w != nullptr) {
      next = scale * (w[at.row] / entry - alpha * next);
      if (beta != 0) next -= beta * last[at.row];
      last[at.row] = next;
    }
    return std::fabs(entry) * real_part(inner(next, next));
  }
};

/// x = weight F b.
template <class N>
struct FirstStep {
  using Family = MultigridKernels;
  const N* factors;
  Real<N> weight;
  View<const N> b;
  View<N> x;

  ROWAN_HD void operator()(At at) const { x[at] = (weight * factors[at.row]) * b[at]; }
};

/// x += weight F (b − A x).
template <class N>
struct NextStep {
  using Family = MultigridKernels;
  const N* factors;
  Real<N> weight;
  View<const N> b;
  Packed<N> ax;
  View<N> x;

  ROWAN_HD void operator()(At at) const { x[at] += (weight * factors[at.row]) * (b[at] - ax[at]); }
};

/// Turns A x into b − A x.
template <class N>
struct Residual {
  using Family = MultigridKernels;
  View<const N> b;
  Packed<N> ax;

  ROWAN_HD void operator()(At at) const { ax[at] = b[at] - ax[at]; }
};

template <class N>
using MultigridList = List<Sweep<MeasureRows<N>>, Map<SizeDiagonal<N>>, Map<MendDiagonal<N>>,
                           Sweep<LanczosQuotient<N>>, Sweep<LanczosStep<N>>, Map<FirstStep<N>>,
                           Map<NextStep<N>>, Map<Residual<N>>>;

}  // namespace amg

struct MultigridKernels {
  static constexpr std::size_t id = 69;
  using Kernels = ForEachValue<amg::MultigridList>;
};

}  // namespace rowan::detail
