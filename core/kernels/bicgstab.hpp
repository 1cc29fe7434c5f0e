// BiCGStab (van der Vorst, 1992), preconditioned from the right: the steps and the iteration.
// After a breakdown the next cycle takes the true residual as its new shadow vector.
//
// With a scaling m, the vector p holds m times the textbook's p, and serves as y = M p too.
#pragma once

#include <cmath>
#include <cstddef>

#include "core/kernels/krylov.hpp"

namespace rowan::detail {

struct BicgstabKernels;

namespace bicgstab {

/// Whether the method can divide by `value`; otherwise it pauses.
template <class W>
ROWAN_HD bool divides(Monitor& s, W value) {
  if (!is_finite(value)) {
    s.pause(Status::not_finite);
  } else if (is_zero(value)) {
    s.pause(Status::breakdown);
  }
  return s.iterating();
}

/// shadow = r, p = m r, and rho = (shadow, r).
template <class N>
struct Shadow : Step<BicgstabKernels, N, Wide<N>> {
  Packed<N> r, shadow, p;
  Scaling<N> m;

  ROWAN_HD Wide<N> operator()(At at, const Monitor& /*s*/) const {
    const N residual = r[at];
    p[at] = m[at] * residual;
    shadow[at] = residual;
    return inner(residual, residual);
  }
  ROWAN_HD static void finish(KrylovState<N>& s, Size /*col*/, Wide<N> rho) {
    s.rho = rho;
    s.alpha = s.omega = {};
  }
};

/// alpha = rho / (shadow, v). From here on, alpha and omega are 0 unless d is owed their terms.
template <class N>
struct Alpha : Dot<BicgstabKernels, N> {
  ROWAN_HD static void finish(KrylovState<N>& s, Size /*col*/, Wide<N> sum) {
    s.alpha = s.omega = {};
    if (divides(s, sum)) s.alpha = s.rho / sum;
  }
};

/// r -= alpha v, and with a scaling z = m r. If that is enough, the iteration ends here.
template <class N>
struct HalfUpdate : Step<BicgstabKernels, N, double> {
  Packed<N> r, v, z;
  Scaling<N> m;

  ROWAN_HD double operator()(At at, const KrylovState<N>& s) const {
    const N factor = m[at];
    const N residual = r[at] -= cast<N>(s.alpha) * v[at];
    if (m) z[at] = factor * residual;
    return real_part(inner(residual, residual));
  }
  ROWAN_HD static void finish(Monitor& s, Size /*col*/, double sum) {
    s.observe(std::sqrt(sum));
    if (!s.iterating()) ++s.iterations;
  }
};

/// omega = (t, r) / (t, t). The square has A's magnitude twice, so it is summed with care.
template <class N>
struct Omega : DotAndSquares<BicgstabKernels, N> {
  ROWAN_HD static void finish(KrylovState<N>& s, Size /*col*/, const DotSums<N>& sum) {
    if (divides(s, sum.first)) {
      const double norm = sum.second.root();
      s.omega = conjugate(sum.first) / norm / norm;
    } else {
      ++s.iterations;
    }
  }
};

/// Measures r − omega t, for the next rho and beta. It leaves r alone: `end` needs it, and z = M r,
/// as they are, however many products are queued after a pause.
template <class N>
struct Measure : Step<BicgstabKernels, N, Both<Wide<N>, double>> {
  Packed<N> r, t, shadow;

  ROWAN_HD Both<Wide<N>, double> operator()(At at, const KrylovState<N>& s) const {
    const N residual = r[at] - cast<N>(s.omega) * t[at];
    return {inner(shadow[at], residual), real_part(inner(residual, residual))};
  }
  ROWAN_HD static void finish(KrylovState<N>& s, Size /*col*/, const Both<Wide<N>, double>& sum) {
    s.advance(std::sqrt(sum.second));
    if (!s.iterating()) return;
    // The shadow's norm is near 1, so this is the cosine between it and r.
    if (magnitude(sum.first) <= epsilon<N> * epsilon<N> * s.estimate) {
      return s.pause(Status::breakdown);
    }
    s.beta = (sum.first / s.rho) * (s.alpha / s.omega);
    s.rho = sum.first;
  }
};

/// Completes the last iteration, with d += alpha y + omega m z and r -= omega t. Then
/// p = m (r − beta omega v) + beta p. y may be p, and z may be r.
template <class N>
struct Direction : Step<BicgstabKernels, N> {
  Packed<N> d, r, p, v, t, y, z;
  Scaling<N> m;

  ROWAN_HD static bool active(const Monitor& s) { return s.iterating() && !s.first_of_cycle(); }
  ROWAN_HD void operator()(At at, const KrylovState<N>& s) const {
    const N factor = m[at], omega = cast<N>(s.omega), beta = cast<N>(s.beta);
    const N correction = d[at] + (cast<N>(s.alpha) * y[at] + omega * (factor * z[at]));
    const N residual = r[at] - omega * t[at];
    p[at] = factor * (residual - beta * (omega * v[at])) + beta * p[at];
    d[at] = correction;
    r[at] = residual;
  }
};

/// Adds the terms that d is still owed at the end of a cycle.
template <class N>
struct Settle : Step<BicgstabKernels, N> {
  Packed<N> d, y, z;
  Scaling<N> m;

  ROWAN_HD static bool active(const KrylovState<N>& s) { return !s.done() && !is_zero(s.alpha); }
  ROWAN_HD void operator()(At at, const KrylovState<N>& s) const {
    const N second = is_zero(s.omega) ? N{} : cast<N>(s.omega) * (m[at] * z[at]);
    d[at] += cast<N>(s.alpha) * y[at] + second;
  }
};

template <class N>
struct Iteration : ShortRecurrence {
  using Number = N;

  static Needs needs(const Workspace<N>& w) { return {w.preconditioned ? 8 : w.scaling ? 7 : 6}; }

  template <class Engine>
  ROWAN_HD static void begin(Engine& e) {
    const Workspace<N>& w = e.workspace();
    e.sweep(Shadow<N>{{}, w[1], w[2], w[3], w.scaling});
  }

  // Besides the two products, an iteration with Jacobi moves 19 vectors: Direction reads 6 and
  // writes 3, HalfUpdate reads 3 and writes 2, Measure reads 3, and each product's sum reads 1.
  // Without a preconditioner it is 15, and with another one 18 besides that. An operator that does
  // not take the sums adds 2.
  template <class Engine>
  ROWAN_HD static void step(Engine& e, Size /*j*/) {
    const Workspace<N>& w = e.workspace();
    const Packed<N> d = w[0], r = w[1], shadow = w[2], p = w[3], v = w[4], t = w[5];
    const Packed<N> y = w.room_for(p, 7), z = w.room_for(r, 6), scaled = w.scaling ? w[6] : z;
    e.sweep(Direction<N>{{}, d, r, p, v, t, y, z, w.scaling});
    e.precondition(p, y);
    e.multiply(y, v, Alpha<N>{{{}, shadow, v}});
    e.sweep(HalfUpdate<N>{{}, r, v, scaled, w.scaling});
    e.precondition(r, z);
    e.multiply(scaled, t, Omega<N>{{{}, r, t}});
    e.sweep(Measure<N>{{}, r, t, shadow});
  }

  template <class Engine>
  ROWAN_HD static void end(Engine& e) {
    const Workspace<N>& w = e.workspace();
    e.sweep(Settle<N>{{}, w[0], w.room_for(w[3], 7), w.room_for(w[1], 6), w.scaling});
  }
};

template <class N>
using Kernels = List<Sweep<Shadow<N>>, Sweep<Alpha<N>>, Sweep<Gather<Alpha<N>>>,
                     Sweep<HalfUpdate<N>>, Sweep<Omega<N>>, Sweep<Gather<Omega<N>>>,
                     Sweep<Measure<N>>, Sweep<Direction<N>>, Sweep<Settle<N>>>;

}  // namespace bicgstab

struct BicgstabKernels {
  static constexpr std::size_t id = 5;
  using Kernels = ForEachValue<bicgstab::Kernels>;
};

}  // namespace rowan::detail
