// Conjugate gradients (Hestenes and Stiefel, 1952): the steps and the iteration.
#pragma once

#include <cmath>
#include <cstddef>

#include "core/kernels/krylov.hpp"

namespace rowan::detail {

struct CgKernels;

namespace cg {

/// Whether a quadratic form's value shows a definite operator; otherwise it pauses. Negative
/// definite operators work as well as positive ones, so only a zero or a change of sign counts.
ROWAN_HD inline bool keeps_sign(Monitor& s, double value, double previous) {
  if (!is_finite(value)) {
    s.pause(Status::not_finite);
  } else if (value == 0 || (!s.first_of_cycle() && (value > 0) != (previous > 0))) {
    s.pause(Status::indefinite);
  }
  return s.iterating();
}

/// rho = (r, m z), and beta = rho / the last rho.
template <class N>
struct Rho : Step<CgKernels, N, double> {
  Packed<N> r, z;
  Scaling<N> m;

  ROWAN_HD double operator()(At at, const Monitor& /*s*/) const {
    return real_part(inner(r[at], m[at] * z[at]));
  }
  ROWAN_HD static void finish(KrylovState<N>& s, Size /*col*/, double rho) {
    if (!keeps_sign(s, rho, real_part(s.rho))) return;
    s.beta = cast<Wide<N>>(s.first_of_cycle() ? 0.0 : rho / real_part(s.rho));
    s.rho = cast<Wide<N>>(rho);
  }
};

/// The last iteration's d += alpha p, which has waited for this pass over p; then p = m z + beta p.
template <class N>
struct Direction : Step<CgKernels, N> {
  Packed<N> d, p, z;
  Scaling<N> m;

  ROWAN_HD void operator()(At at, const KrylovState<N>& s) const {
    const N factor = m[at], residual = z[at], correction = d[at], loaded = p[at];
    // An old p or alpha may hold NaN, which a factor of 0 would not remove.
    const N old = s.first_of_cycle() ? N{} : loaded;
    d[at] = correction + krylov::times(s.first_of_cycle() ? 0 : real_part(s.alpha), old);
    p[at] = factor * residual + krylov::times(real_part(s.beta), old);
  }
};

/// alpha = rho / (p, q). The state's omega keeps (p, q).
template <class N>
struct Alpha : Dot<CgKernels, N> {
  ROWAN_HD static void finish(KrylovState<N>& s, Size /*col*/, Wide<N> sum) {
    const double curvature = real_part(sum);
    s.alpha = {};
    if (!keeps_sign(s, curvature, real_part(s.omega))) return;
    s.omega = cast<Wide<N>>(curvature);
    s.alpha = s.rho / curvature;
  }
};

/// r -= alpha q. Where m is the whole preconditioner, it also does the next iteration's Rho.
template <class N>
struct Update : Step<CgKernels, N, Both<double, double>> {
  Packed<N> r, q;
  Scaling<N> m;
  bool with_rho;

  ROWAN_HD Both<double, double> operator()(At at, const KrylovState<N>& s) const {
    const N factor = m[at];
    const N residual = r[at] -= krylov::times(real_part(s.alpha), q[at]);
    return {real_part(inner(residual, residual)), real_part(inner(residual, factor * residual))};
  }
  ROWAN_HD void finish(KrylovState<N>& s, Size col, const Both<double, double>& sum) const {
    s.advance(std::sqrt(sum.first));
    if (with_rho && s.iterating()) Rho<N>::finish(s, col, sum.second);
  }
};

/// The d += alpha p that no Direction came to do.
template <class N>
struct Settle : Step<CgKernels, N> {
  Packed<N> d, p;

  ROWAN_HD static bool active(const Monitor& s) { return !s.done() && !s.first_of_cycle(); }
  ROWAN_HD void operator()(At at, const KrylovState<N>& s) const {
    d[at] += krylov::times(real_part(s.alpha), p[at]);
  }
};

template <class N>
struct Iteration : ShortRecurrence {
  using Number = N;

  static Needs needs(const Workspace<N>& w) { return {w.preconditioned ? 5 : 4}; }

  template <class Engine>
  ROWAN_HD static void begin(Engine& e) {
    const Workspace<N>& w = e.workspace();
    if (!w.preconditioned) e.sweep(Rho<N>{{}, w[1], w[1], w.scaling});
  }

  // Besides the product, an iteration with Jacobi moves 10 vectors: Direction reads 4 and writes 2,
  // and Update reads 3 and writes 1. Without a preconditioner it is 8, and with another one 10
  // besides that. An operator that does not take Alpha's sum adds 2.
  template <class Engine>
  ROWAN_HD static void step(Engine& e, Size /*j*/) {
    const Workspace<N>& w = e.workspace();
    const Packed<N> d = w[0], r = w[1], p = w[2], q = w[3], z = w.room_for(r, 4);
    e.precondition(r, z, Rho<N>{{}, r, z, {}});
    e.sweep(Direction<N>{{}, d, p, z, w.scaling});
    e.multiply(p, q, Alpha<N>{{{}, p, q}});
    e.sweep(Update<N>{{}, r, q, w.scaling, !w.preconditioned});
  }

  template <class Engine>
  ROWAN_HD static void end(Engine& e) {
    e.sweep(Settle<N>{{}, e.workspace()[0], e.workspace()[2]});
  }
};

template <class N>
using Kernels = List<Sweep<Rho<N>>, Sweep<Direction<N>>, Sweep<Alpha<N>>, Sweep<Gather<Alpha<N>>>,
                     Sweep<Update<N>>, Sweep<Settle<N>>>;

}  // namespace cg

struct CgKernels {
  static constexpr std::size_t id = 4;
  using Kernels = ForEachValue<cg::Kernels>;
};

}  // namespace rowan::detail
