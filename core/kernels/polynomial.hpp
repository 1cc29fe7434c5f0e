// The methods whose coefficients do not depend on the vectors: refinement, and Chebyshev iteration
// (Saad, Iterative Methods for Sparse Linear Systems, section 12.3).
#pragma once

#include <cmath>
#include <cstddef>

#include "core/kernels/driver_tuning.hpp"
#include "core/kernels/krylov.hpp"

namespace rowan::detail {

struct PolynomialKernels;

namespace polynomial {

/// Where the eigenvalues of M A lie. With a radius of 0, Chebyshev iteration is refinement with the
/// relaxation 1 / centre.
struct Interval {
  double centre = 1;
  double radius = 0;
};

/// An iteration adds p = alpha M r + beta p to x.
struct Weights {
  double alpha;
  double beta;

  ROWAN_HD static Weights first(Interval interval) { return {1 / interval.centre, 0}; }

  ROWAN_HD Weights next(Interval interval, bool is_first) const {
    const double rho = interval.radius * alpha * (is_first ? 1 : 0.5);
    const double weight = 2 / (2 * interval.centre - interval.radius * rho);
    return {weight, 0.5 * interval.radius * weight * rho};
  }
};

/// One iteration of a fixed number: p = alpha m (b − q) + beta p, and x += p. A null q stands for
/// 0. The first one reads neither p nor x.
template <class N>
struct Term {
  using Family = PolynomialKernels;
  View<const N> b;
  const N* q;
  Scaling<N> m;
  Weights weights;
  bool is_first;
  Packed<N> p;
  View<N> x;

  ROWAN_HD void operator()(At at) const {
    const N residual = q == nullptr ? b[at] : b[at] - q[at.flat];
    const N old = is_first ? N{} : p[at], sum = is_first ? N{} : x[at];
    const N term =
        krylov::times(weights.alpha, m[at] * residual) + krylov::times(weights.beta, old);
    p[at] = term;
    x[at] = sum + term;
  }
};

/// The course of one column's true residuals under refinement.
struct Trend {
  double first;
  double peak;
  /// The least since the peak.
  double low;
  /// The iterations that moved either: the last one, and their number.
  Size moved;
  Size moves;
};

/// Before a step of refinement, on one row. A Krylov method's cycle that does not lower the
/// residual has failed, but a stationary iteration may raise it for long, and still converge. So
/// the monitor gets its last strike only when the residual has stopped going anywhere.
template <class N>
struct Persist : Step<PolynomialKernels, N, double> {
  Trend* trends;

  ROWAN_HD double operator()(At /*at*/, const Monitor& /*s*/) const { return 0; }
  ROWAN_HD void finish(Monitor& s, Size col, double /*sum*/) const {
    constexpr double noticeable = 1 - 1e-6;
    Trend& trend = trends[col];
    if (s.iterations == 0) trend = {s.residual, s.residual, s.residual, 0, 0};
    const bool rose = s.residual * noticeable > trend.peak;
    if (rose) trend.peak = s.residual;
    if (rose || s.residual < trend.low * noticeable) {
      trend.low = s.residual;
      trend.moved = s.iterations;
      ++trend.moves;
    }
    const double patience =
        std::fmax(static_cast<double>(Monitor::max_strikes),
                  driver_tuning::swing_share * static_cast<double>(trend.moves));
    const bool is_last = static_cast<double>(s.iterations + 1 - trend.moved) >= patience;
    s.strikes = is_last ? Monitor::max_strikes - 1 : 0;
    if (s.residual * s.precision > trend.first) s.pause(Status::diverged);
  }
};

template <class N>
ROWAN_HD void store(Weights weights, KrylovState<N>& s) {
  s.alpha = cast<Wide<N>>(weights.alpha);
  s.beta = cast<Wide<N>>(weights.beta);
}

/// On one row: puts the interval in the state's omega and rho, so that a recorded iteration holds
/// for any interval.
template <class N>
struct Begin : Step<PolynomialKernels, N, double> {
  Interval interval;

  ROWAN_HD double operator()(At /*at*/, const Monitor& /*s*/) const { return 0; }
  ROWAN_HD void finish(KrylovState<N>& s, Size /*col*/, double /*sum*/) const {
    s.omega = cast<Wide<N>>(interval.centre);
    s.rho = cast<Wide<N>>(interval.radius);
    store<N>(Weights::first(interval), s);
  }
};

/// p = alpha m z + beta p, and d += p.
template <class N>
struct Direction : Step<PolynomialKernels, N> {
  Packed<N> d, p, z;
  Scaling<N> m;

  ROWAN_HD void operator()(At at, const KrylovState<N>& s) const {
    const N scaled = m[at] * z[at], sum = d[at], loaded = p[at];
    const N term = krylov::times(real_part(s.alpha), scaled) +
                   krylov::times(real_part(s.beta), s.first_of_cycle() ? N{} : loaded);
    p[at] = term;
    d[at] = sum + term;
  }
};

/// r -= q, and the next weights.
template <class N>
struct Update : Step<PolynomialKernels, N, double> {
  Packed<N> r, q;

  ROWAN_HD double operator()(At at, const Monitor& /*s*/) const {
    const N residual = r[at] -= q[at];
    return real_part(inner(residual, residual));
  }
  ROWAN_HD static void finish(KrylovState<N>& s, Size /*col*/, double sum) {
    const Weights last{real_part(s.alpha), real_part(s.beta)};
    store<N>(last.next({real_part(s.omega), real_part(s.rho)}, s.first_of_cycle()), s);
    s.advance(std::sqrt(sum));
  }
};

template <class N>
struct Iteration : ShortRecurrence {
  Interval interval;

  static Needs needs() { return {4}; }

  template <class Engine>
  void begin(Engine& e) const {
    e.scalar_sweep(1, Begin<N>{{}, interval});
  }

  // Besides the product, an iteration with Jacobi moves 9 vectors: Direction reads 4 and writes 2,
  // and Update reads 2 and writes 1. The one sum serves only to stop.
  template <class Engine>
  static void step(Engine& e, Size /*j*/) {
    const Workspace<N>& w = e.workspace();
    const Packed<N> d = w[0], r = w[1], p = w[2], q = w[3], z = w.room_for(r, 3);
    e.precondition(r, z);
    e.sweep(Direction<N>{{}, d, p, z, w.scaling});
    e.multiply(p, q);
    e.sweep(Update<N>{{}, r, q});
  }

  template <class Engine>
  static void end(Engine& /*e*/) {}
};

template <class N>
using Kernels =
    List<Map<Term<N>>, Sweep<Persist<N>>, Sweep<Begin<N>>, Sweep<Direction<N>>, Sweep<Update<N>>>;

}  // namespace polynomial

struct PolynomialKernels {
  static constexpr std::size_t id = 34;
  using Kernels = ForEachValue<polynomial::Kernels>;
};

}  // namespace rowan::detail
