// Pipelined conjugate gradients (Ghysels and Vanroose, 2014): the steps and the iteration. Besides
// r and p it updates u = M r, w = A u, s = A p, q = M s and z = A q, so that an iteration has one
// sum, on which the next product does not depend.
//
// With a scaling or no preconditioner, u and q are not stored. A M w could then have A's magnitude
// twice, so M w and z are kept in a unit, which is the state's omega.
#pragma once

#include <cmath>
#include <cstddef>

#include "core/kernels/krylov.hpp"
#include "core/kernels/recurrence_tuning.hpp"

namespace rowan::detail {

struct PipelinedCgKernels;

namespace pipelined_cg {

template <class N>
struct Vectors {
  Packed<N> r, w, p, s;
  /// Null unless the preconditioner takes a pass of its own.
  Packed<N> u;
  Scaling<N> m;

  ROWAN_HD bool stores_u() const { return u.data != nullptr; }
  ROWAN_HD N u_at(At at) const { return stores_u() ? u[at] : m[at] * r[at]; }
};

/// (r, r), (r, u), (u, w), (u, s), (p, w) and (p, s).
using Sums = Several<double, 6>;

template <class N>
ROWAN_HD Sums terms(N r, N u, N w, N p, N s) {
  return {{real_part(inner(r, r)), real_part(inner(r, u)), real_part(inner(u, w)),
           real_part(inner(u, s)), real_part(inner(p, w)), real_part(inner(p, s))}};
}

/// The next beta and alpha. The curvature (p, A p) of the coming p = u + beta p is multiplied out.
/// (u, s) and (p, w) differ only as far as the recurrences have drifted.
template <class N>
ROWAN_HD void take_coefficients(KrylovState<N>& s, const Sums& total) {
  const auto [rr, rho, uw, us, pw, ps] = total.sums;
  const bool first = s.first_of_cycle();
  const double beta = first ? 0 : rho / real_part(s.rho);
  const double curvature = first ? uw : uw + beta * (us + pw + beta * ps);
  if (!is_finite(rho) || !is_finite(curvature)) return s.pause(Status::not_finite);
  const double alpha = rho / curvature;
  if (rho == 0 || curvature == 0 || beta < 0 ||
      (!first && (alpha > 0) != (real_part(s.alpha) > 0))) {
    const double error = first ? 0 : std::fabs(beta * (us - pw));
    const bool certain = recurrence_tuning::sign_margin * error <= std::fabs(curvature);
    return s.pause(certain ? Status::indefinite : Status::breakdown);
  }
  s.rho = cast<Wide<N>>(rho);
  s.beta = cast<Wide<N>>(beta);
  s.alpha = cast<Wide<N>>(alpha);
}

/// y = m x, in the unit if asked.
template <class N>
struct Scale : Step<PipelinedCgKernels, N> {
  Packed<N> x, y;
  Scaling<N> m;
  bool in_unit;

  ROWAN_HD void operator()(At at, const KrylovState<N>& s) const {
    y[at] = m[at] * krylov::times(in_unit ? real_part(s.omega) : 1, x[at]);
  }
};

/// Takes the coefficients from vectors that are fresh from their products. The unit is the power
/// of two below the first alpha.
template <class N>
struct Measure : Step<PipelinedCgKernels, N, Sums> {
  Vectors<N> v;

  ROWAN_HD Sums operator()(At at, const Monitor& /*s*/) const {
    return terms(v.r[at], v.u_at(at), v.w[at], v.p[at], v.s[at]);
  }
  ROWAN_HD void finish(KrylovState<N>& s, Size /*col*/, const Sums& total) const {
    take_coefficients(s, total);
    if (!s.iterating() || !s.first_of_cycle()) return;
    const int exponent = v.stores_u() ? 0 : Squares::of(real_part(s.alpha)).exponent() - 1;
    s.omega = cast<Wide<N>>(std::ldexp(1.0, exponent));
  }
};

/// All the recurrences, given y = M w and n = A y. With a scaling it leaves the next y.
template <class N>
struct Update : Step<PipelinedCgKernels, N, Sums> {
  Vectors<N> v;
  Packed<N> d, z, q, y, n;
  bool with_coefficients;

  ROWAN_HD Sums operator()(At at, const KrylovState<N>& state) const {
    const double alpha = real_part(state.alpha), unit = real_part(state.omega);
    // An old vector may hold NaN, which a factor of 0 would not remove.
    const auto extend = [&](N fresh, N old) {
      return fresh + krylov::times(real_part(state.beta), state.first_of_cycle() ? N{} : old);
    };
    const N factor = v.m[at], old_u = v.u_at(at), correction = d[at];
    const N p = extend(old_u, v.p[at]), s = extend(v.w[at], v.s[at]), aq = extend(n[at], z[at]);
    const N r = v.r[at] - krylov::times(alpha, s);
    const N w = v.w[at] - krylov::times(alpha / unit, aq);
    N u = factor * r;
    if (v.stores_u()) {
      q[at] = extend(y[at], q[at]);
      v.u[at] = u = old_u - krylov::times(alpha, q[at]);
    } else {
      y[at] = factor * krylov::times(unit, w);
    }
    d[at] = correction + krylov::times(alpha, p);
    v.p[at] = p;
    v.s[at] = s;
    z[at] = aq;
    v.r[at] = r;
    v.w[at] = w;
    return terms(r, u, w, p, s);
  }
  ROWAN_HD void finish(KrylovState<N>& s, Size /*col*/, const Sums& total) const {
    s.advance(std::sqrt(total.sums[0]));
    if (with_coefficients && s.iterating()) take_coefficients(s, total);
  }
};

template <class N>
struct Iteration : ShortRecurrence {
  using Number = N;

  static Needs needs(const Workspace<N>& w) { return {w.preconditioned ? 10 : 8}; }
  static Size period() {
    return is_single<N> ? recurrence_tuning::single_refresh_period
                        : recurrence_tuning::refresh_period;
  }

  template <class Engine>
  static void begin(Engine& e) {
    refresh(e, false);
  }

  // Besides the product, an iteration with Jacobi moves 15 vectors, all in Update: it reads 8 and
  // writes 7. Without a preconditioner it is 14, and with another one 18 besides that.
  template <class Engine>
  static void step(Engine& e, Size j) {
    const Named at(e.workspace());
    const bool refreshes = (j + 1) % period() == 0;
    e.precondition(at.v.w, at.y);
    e.multiply(at.y, at.n);
    e.sweep(Update<N>{{}, at.v, at.d, at.z, at.q, at.y, at.n, !refreshes});
    if (refreshes) refresh(e, true);
  }

  template <class Engine>
  static void end(Engine& /*e*/) {}

 private:
  struct Named {
    explicit Named(const Workspace<N>& w)
        : v{w[1], w[2], w[3], w[4], w.room_for({}, 8), w.scaling},
          d(w[0]),
          z(w[5]),
          n(w[6]),
          y(w[7]),
          q(w.room_for(y, 9)) {}

    Vectors<N> v;
    Packed<N> d, z, n, y, q;
  };

  /// Computes the other vectors from r, and from p if there is one yet.
  template <class Engine>
  static void refresh(Engine& e, bool has_direction) {
    const Named at(e.workspace());
    const Vectors<N>& v = at.v;
    const auto apply_both = [&](Packed<N> x, Packed<N> mx, Packed<N> amx, bool in_unit) {
      e.precondition(x, mx);
      if (!v.stores_u()) e.sweep(Scale<N>{{}, x, mx, v.m, in_unit});
      e.multiply(mx, amx);
    };
    apply_both(v.r, v.stores_u() ? v.u : at.y, v.w, false);
    if (has_direction) {
      e.multiply(v.p, v.s);
      apply_both(v.s, at.q, at.z, true);
    }
    e.sweep(Measure<N>{{}, v});
    if (!v.stores_u()) e.sweep(Scale<N>{{}, v.w, at.y, v.m, true});
  }
};

template <class N>
using Kernels = List<Sweep<Scale<N>>, Sweep<Measure<N>>, Sweep<Update<N>>>;

}  // namespace pipelined_cg

struct PipelinedCgKernels {
  static constexpr std::size_t id = 41;
  using Kernels = ForEachValue<pipelined_cg::Kernels>;
};

}  // namespace rowan::detail
