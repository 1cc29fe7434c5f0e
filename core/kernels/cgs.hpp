// Conjugate gradients squared (Sonneveld, 1989), preconditioned from the right: the steps and the
// iteration. It starts, takes alpha and recovers from a breakdown as BiCGStab does.
//
// With a scaling m, the vectors p, q and u hold m times the textbook's.
#pragma once

#include <cmath>
#include <cstddef>

#include "core/kernels/bicgstab.hpp"

namespace rowan::detail {

struct CgsKernels;

namespace cgs {

/// u = m r + beta q, and p = u + beta (q + beta p).
template <class N>
struct Direction : Step<CgsKernels, N> {
  Packed<N> r, p, q, u;
  Scaling<N> m;

  ROWAN_HD void operator()(At at, const KrylovState<N>& s) const {
    const N beta = cast<N>(s.beta), residual = m[at] * r[at], old_q = q[at], old_p = p[at];
    // An old q or beta may hold NaN, which a factor of 0 would not remove.
    const N next = s.first_of_cycle() ? residual : residual + beta * old_q;
    p[at] = s.first_of_cycle() ? residual : next + beta * (old_q + beta * old_p);
    u[at] = next;
  }
};

/// q = u − alpha m v, and u += q.
template <class N>
struct Halfway : Step<CgsKernels, N> {
  Packed<N> q, u, v;
  Scaling<N> m;

  ROWAN_HD void operator()(At at, const KrylovState<N>& s) const {
    const N old = u[at], next = old - m[at] * (cast<N>(s.alpha) * v[at]);
    q[at] = next;
    u[at] = old + next;
  }
};

/// d += alpha z and r −= alpha v, where v = A z. Then the next rho and beta.
template <class N>
struct Update : Step<CgsKernels, N, Both<Wide<N>, double>> {
  Packed<N> d, r, z, v, shadow;

  ROWAN_HD Both<Wide<N>, double> operator()(At at, const KrylovState<N>& s) const {
    const N alpha = cast<N>(s.alpha), other = shadow[at];
    const N correction = d[at] + alpha * z[at], residual = r[at] - alpha * v[at];
    d[at] = correction;
    r[at] = residual;
    return {inner(other, residual), real_part(inner(residual, residual))};
  }
  ROWAN_HD static void finish(KrylovState<N>& s, Size /*col*/, const Both<Wide<N>, double>& sum) {
    s.advance(std::sqrt(sum.second));
    s.beta = sum.first / s.rho;
    s.rho = sum.first;
    // The shadow's norm is near 1, so this is the cosine between it and r.
    const bool vanished = magnitude(s.rho) <= epsilon<N> * epsilon<N> * s.estimate;
    if (s.iterating() && vanished) s.pause(Status::breakdown);
  }
};

template <class N>
struct Iteration : ShortRecurrence {
  using Number = N;

  static Needs needs(const Workspace<N>& w) { return {w.preconditioned ? 8 : 7}; }

  template <class Engine>
  static void begin(Engine& e) {
    const Workspace<N>& w = e.workspace();
    e.sweep(bicgstab::Shadow<N>{{}, w[1], w[2], w[3], w.scaling});
  }

  // Besides the two products, an iteration with Jacobi moves 19 vectors: Direction reads 4 and
  // writes 2, Halfway reads 3 and writes 2, Update reads 5 and writes 2, and Alpha reads 1. With
  // no or another preconditioner it is 17. An operator that does not take Alpha's sum adds 1.
  template <class Engine>
  static void step(Engine& e, Size /*j*/) {
    const Workspace<N>& w = e.workspace();
    const Packed<N> d = w[0], r = w[1], shadow = w[2], p = w[3], v = w[4], q = w[5], u = w[6];
    const Packed<N> y = w.room_for(p, 7), z = w.room_for(u, 7);
    e.sweep(Direction<N>{{}, r, p, q, u, w.scaling});
    e.precondition(p, y);
    e.multiply(y, v, bicgstab::Alpha<N>{{{}, shadow, v}});
    e.sweep(Halfway<N>{{}, q, u, v, w.scaling});
    e.precondition(u, z);
    e.multiply(z, v);
    e.sweep(Update<N>{{}, d, r, z, v, shadow});
  }

  template <class Engine>
  static void end(Engine& /*e*/) {}
};

template <class N>
using Kernels = List<Sweep<Direction<N>>, Sweep<Halfway<N>>, Sweep<Update<N>>>;

}  // namespace cgs

struct CgsKernels {
  static constexpr std::size_t id = 43;
  using Kernels = ForEachValue<cgs::Kernels>;
};

}  // namespace rowan::detail
