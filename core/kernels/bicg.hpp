// Biconjugate gradients (Fletcher, 1976): the steps and the iteration. After a breakdown the next
// cycle takes the true residual as its new shadow.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "core/kernels/bicgstab.hpp"

namespace rowan::detail {

struct BicgKernels;

namespace bicg {

/// A vector, and its counterpart in the adjoint system.
template <class N>
struct Pair {
  Packed<N> own, shadow;
};

/// rho = (shadow, m z), and beta = rho / the last rho.
template <class N>
struct Rho : Step<BicgKernels, N, Wide<N>> {
  Packed<N> shadow, z;
  Scaling<N> m;

  ROWAN_HD Wide<N> operator()(At at, const Monitor& /*s*/) const {
    return inner(shadow[at], m[at] * z[at]);
  }
  ROWAN_HD static void finish(KrylovState<N>& s, Size /*col*/, Wide<N> rho) {
    if (!bicgstab::divides(s, rho)) return;
    s.beta = s.first_of_cycle() ? Wide<N>{} : rho / s.rho;
    s.rho = rho;
  }
};

/// p = m z + beta p, and its conjugate for the shadows.
template <class N>
struct Direction : Step<BicgKernels, N> {
  Pair<N> p, z;
  Scaling<N> m;

  ROWAN_HD void operator()(At at, const KrylovState<N>& s) const {
    const N factor = m[at], beta = cast<N>(s.beta);
    const N own = factor * z.own[at], shadow = conjugate(factor) * z.shadow[at];
    const N old = p.own[at], old_shadow = p.shadow[at];
    // An old p may hold NaN, which a factor of 0 would not remove.
    p.own[at] = s.first_of_cycle() ? own : own + beta * old;
    p.shadow[at] = s.first_of_cycle() ? shadow : shadow + conjugate(beta) * old_shadow;
  }
};

/// alpha = rho / (p's shadow, q).
template <class N>
struct Alpha : Dot<BicgKernels, N> {
  ROWAN_HD static void finish(KrylovState<N>& s, Size /*col*/, Wide<N> sum) {
    if (bicgstab::divides(s, sum)) s.alpha = s.rho / sum;
  }
};

/// d += alpha p, and r -= alpha q with its conjugate for the shadows. Where m is the whole
/// preconditioner, it also does the next iteration's Rho.
template <class N>
struct Update : Step<BicgKernels, N, Both<Wide<N>, double>> {
  Packed<N> d, p;
  Pair<N> r, q;
  Scaling<N> m;
  bool with_rho;

  ROWAN_HD Both<Wide<N>, double> operator()(At at, const KrylovState<N>& s) const {
    const N factor = m[at], alpha = cast<N>(s.alpha);
    const N correction = d[at] + alpha * p[at];
    const N residual = r.own[at] - alpha * q.own[at];
    const N shadow = r.shadow[at] - conjugate(alpha) * q.shadow[at];
    d[at] = correction;
    r.own[at] = residual;
    r.shadow[at] = shadow;
    return {inner(shadow, factor * residual), real_part(inner(residual, residual))};
  }
  ROWAN_HD void finish(KrylovState<N>& s, Size col, const Both<Wide<N>, double>& sum) const {
    s.advance(std::sqrt(sum.second));
    if (with_rho && s.iterating()) Rho<N>::finish(s, col, sum.first);
  }
};

/// It runs on the host alone. `Adjoints` is from core/solver/adjoints.hpp.
template <class N, class Adjoints>
struct Iteration : ShortRecurrence {
  const Adjoints* adjoints;

  static Needs needs() { return {7}; }

  /// Iterations that cannot be recorded never count as alike.
  Size period() const { return adjoints->capturable() ? 1 : INT64_MAX; }

  /// With a copy of r in vector 2.
  template <class Engine>
  static void begin(Engine& e) {
    const Workspace<N>& w = e.workspace();
    if (!w.preconditioned) e.sweep(Rho<N>{{}, w[2], w[1], w.scaling});
  }

  // Besides the two products, an iteration with Jacobi moves 18 vectors: Direction reads 5 and
  // writes 2, Alpha reads 1, and Update reads 7 and writes 3.
  template <class Engine>
  void step(Engine& e, Size /*j*/) const {
    const Workspace<N>& w = e.workspace();
    const Pair<N> r{w[1], w[2]}, p{w[3], w[4]}, q{w[5], w[6]}, z = w.preconditioned ? q : r;
    e.precondition(r.own, z.own, Rho<N>{{}, r.shadow, z.own, {}});
    if (w.preconditioned) adjoints->precondition(e.dense(r.shadow), e.dense(z.shadow));
    e.sweep(Direction<N>{{}, p, z, w.scaling});
    e.multiply(p.own, q.own, Alpha<N>{{{}, p.shadow, q.own}});
    adjoints->matrix().apply(e.dense(p.shadow), e.dense(q.shadow));
    e.sweep(Update<N>{{}, w[0], p.own, r, q, w.scaling, !w.preconditioned});
  }

  template <class Engine>
  static void end(Engine& /*e*/) {}
};

template <class N>
using Kernels = List<Sweep<Rho<N>>, Sweep<Direction<N>>, Sweep<Alpha<N>>, Sweep<Gather<Alpha<N>>>,
                     Sweep<Update<N>>>;

}  // namespace bicg

struct BicgKernels {
  static constexpr std::size_t id = 35;
  using Kernels = ForEachValue<bicg::Kernels>;
};

}  // namespace rowan::detail
