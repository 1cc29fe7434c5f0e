// MINRES (Paige and Saunders, 1975): the steps and the iteration.
//
// No pass normalises a vector. A Lanczos vector y is only kept near 1, with z = M y beside it, and
// a direction p has the magnitude of z; the scalars make up for that. With a preconditioner the
// method minimises the residual in M's norm, so it also updates r, to know the norm that counts.
#pragma once

#include <cfloat>
#include <cmath>
#include <cstddef>

#include "core/kernels/krylov.hpp"

namespace rowan::detail {

struct MinresKernels;

namespace minres {

/// What Lanczos multiplies its vectors by.
struct Weights {
  /// In the next y.
  double old_y = 0;
  /// In the next p, where p's own weight is p + p_per_alpha alpha.
  double p = 0, p_per_alpha = 0, old_p = 0;
  /// The last iteration's terms, which d and r are still owed.
  double p_in_d = 0, r = 1, y_in_r = 0;
};

/// Of the next y: (y, m y), (y, y), (y, r) and its overlap (y, z) with the last one; and (r, r).
using Sums = Several<double, 5>;

/// One column's scalars: the end of the tridiagonal matrix, and of its QR factorization. The state
/// has those that Alpha touches: rho is (y, M y), which has M's sign, and omega is the part of
/// (z, q) that the old y accounts for.
struct Recurrence {
  Weights weights;
  Sums sums;
  double coupling = 0;  // the entry above the diagonal, before the rotations
  double above = 0;     // and after all but the last
  double cosine = -1, sine = 0;
  double length = 1;    // p over the textbook's direction
  double residual = 0;  // in M's norm

  /// Takes (y, M y) of the next y, and ends the iteration.
  template <class N>
  ROWAN_HD void advance(KrylovState<N>& s, double square, bool updates_r) {
    const auto [scaled, yy, yr, overlap, rr] = sums.sums;
    const double alpha = real_part(s.alpha), q_norm = 1 / real_part(s.beta);
    const double norm = std::sqrt(std::fabs(real_part(s.rho))), next = std::sqrt(std::fabs(square));
    const double below = q_norm * (next / norm);
    const double diagonal = sine * above - cosine * alpha, pivot = std::hypot(diagonal, below);
    weights.p_in_d = 0;
    if (!is_finite(pivot)) return s.pause(Status::not_finite);
    if (yy != 0 && (square == 0 || (square > 0) != (real_part(s.rho) > 0))) {
      return s.pause(Status::indefinite);
    }
    // A is singular on this space. The new direction would add only a huge multiple of noise.
    if (pivot <= 2 * epsilon<N> * (std::fabs(alpha) + coupling)) return s.pause(Status::breakdown);

    weights.old_p = -sine * below * next / length;
    above = -cosine * below;
    cosine = diagonal / pivot;
    sine = below / pivot;
    length = pivot * norm;
    coupling = below;
    weights.old_y = -below * (next / norm);
    weights.p = -cosine * above * next / length;
    weights.p_per_alpha = -sine * next / length;
    weights.p_in_d = cosine * residual / length;
    residual *= sine;
    s.rho = cast<Wide<N>>(square);
    s.omega = cast<Wide<N>>(-weights.old_y * overlap);

    const double a = weights.r = sine * sine, b = weights.y_in_r = -weights.p_in_d * q_norm;
    const double r_square = a * a * rr + 2 * a * b * yr + b * b * yy;
    s.advance(updates_r ? std::sqrt(std::fabs(r_square)) : residual);
  }
};

/// Each column's Recurrence, in the workspace's scalars.
template <class N>
struct Recurrences {
  static constexpr Size length = Size{sizeof(Recurrence) - 1} / Size{sizeof(Wide<N>)} + 1;
  Wide<N>* scalars;

  ROWAN_HD Recurrence& operator[](Size col) const {
    return *reinterpret_cast<Recurrence*>(scalars + col * length);
  }
};

/// The vectors of one iteration, which writes the next y and p over the old ones.
template <class N>
struct Vectors {
  Packed<N> y, old_y, p, old_p;
  /// With no preconditioner, z is y.
  Packed<N> z;
  Scaling<N> m;
};

/// y = r, with a scaling z = m y, and nothing before them.
template <class N>
struct Start : Step<MinresKernels, N> {
  Vectors<N> v;
  Packed<N> r;

  ROWAN_HD void operator()(At at, const Monitor& /*s*/) const {
    const N residual = r[at];
    if (v.m) v.z[at] = v.m[at] * residual;
    v.y[at] = residual;
    v.old_y[at] = v.p[at] = v.old_p[at] = N{};
  }
};

/// Takes (y, z), to begin a cycle or to end an iteration.
template <class N>
struct Square : Step<MinresKernels, N, double> {
  Packed<N> y, z;
  Recurrences<N> all;
  bool begins;

  ROWAN_HD double operator()(At at, const Monitor& /*s*/) const {
    return real_part(inner(y[at], z[at]));
  }
  ROWAN_HD void finish(KrylovState<N>& s, Size col, double square) const {
    if (!begins) return all[col].advance(s, square, true);
    all[col] = {};
    all[col].residual = std::sqrt(std::fabs(square));
    s.rho = cast<Wide<N>>(square);
    s.omega = {};
    if (!is_finite(square)) s.pause(Status::not_finite);
    if (square == 0) s.pause(Status::indefinite);
  }
};

/// alpha is the diagonal entry, and beta = 1 / ‖q‖.
template <class N>
struct Alpha : DotAndSquares<MinresKernels, N> {
  ROWAN_HD static void finish(KrylovState<N>& s, Size /*col*/, const DotSums<N>& sum) {
    const double q_norm = sum.second.root();
    if (!is_finite(q_norm)) return s.pause(Status::not_finite);
    if (q_norm == 0) return s.pause(Status::breakdown);
    s.alpha = (sum.first - s.omega) / real_part(s.rho);
    s.beta = cast<Wide<N>>(1 / std::fmax(q_norm, is_single<N> ? FLT_MIN : DBL_MIN));
  }
};

/// Makes the next y of q = A z, and the next p of z. It also completes the last iteration, whose p
/// and y it is reading anyway. Where m is the whole preconditioner, it does Square's work too.
template <class N>
struct Lanczos : Step<MinresKernels, N, Sums> {
  Vectors<N> v;
  Packed<N> d, r, q;
  Recurrences<N> all;
  bool preconditioned;

  ROWAN_HD bool updates_r() const { return preconditioned || v.m; }

  ROWAN_HD Sums operator()(At at, const KrylovState<N>& s) const {
    const Weights w = all[at.col].weights;
    const double alpha = real_part(s.alpha);
    const N factor = v.m[at], y = v.y[at], z = v.z[at], p = v.p[at], correction = d[at];
    const N next = times(real_part(s.beta), q[at] + times(w.old_y, v.old_y[at]) - times(alpha, y));
    const N residual = updates_r() ? times(w.r, r[at]) + times(w.y_in_r, y) : N{};
    v.old_p[at] = z + times(w.p + w.p_per_alpha * alpha, p) + times(w.old_p, v.old_p[at]);
    v.old_y[at] = next;
    d[at] = correction + times(w.p_in_d, p);
    if (updates_r()) r[at] = residual;
    if (v.m) v.z[at] = factor * next;
    return {{real_part(inner(next, factor * next)), real_part(inner(next, next)),
             real_part(inner(next, residual)), real_part(inner(next, z)),
             real_part(inner(residual, residual))}};
  }
  ROWAN_HD void finish(KrylovState<N>& s, Size col, const Sums& total) const {
    all[col].sums = total;
    if (!preconditioned) all[col].advance(s, total.sums[0], updates_r());
  }
};

/// Adds the term that d is still owed at the end of a cycle.
template <class N>
struct Settle : Step<MinresKernels, N> {
  Packed<N> d, after_even, after_odd;
  Recurrences<N> all;

  ROWAN_HD static bool active(const Monitor& s) { return !s.done() && !s.first_of_cycle(); }
  ROWAN_HD void operator()(At at, const Monitor& s) const {
    const Packed<N> p = (s.iterations - s.cycle_start) % 2 == 0 ? after_even : after_odd;
    d[at] += krylov::times(all[at.col].weights.p_in_d, p[at]);
  }
};

template <class N>
struct Iteration : ShortRecurrence {
  using Number = N;

  static Needs needs(const Workspace<N>& w) { return {has_z(w) ? 8 : 7, Recurrences<N>::length}; }
  static Size period() { return 2; }

  template <class Engine>
  static void begin(Engine& e) {
    const Workspace<N>& w = e.workspace();
    const Vectors<N> v = vectors(w, 0);
    e.sweep(Start<N>{{}, v, w[1]});
    e.precondition(v.y, v.z);
    e.sweep(Square<N>{{}, v.y, v.z, {w.scalars}, true});
  }

  // Besides the product, an iteration with Jacobi moves 14 vectors, all in Lanczos: it reads 9 and
  // writes 5. Without a preconditioner it is 9, and with another one 14 besides that. An operator
  // that does not take Alpha's sums adds 2.
  template <class Engine>
  static void step(Engine& e, Size j) {
    const Workspace<N>& w = e.workspace();
    const Vectors<N> v = vectors(w, j);
    const Packed<N> d = w[0], r = w[1], q = w[6], next = v.old_y;
    e.multiply(v.z, q, Alpha<N>{{{}, v.z, q}});
    e.sweep(Lanczos<N>{{}, v, d, r, q, {w.scalars}, w.preconditioned});
    e.precondition(next, v.z, Square<N>{{}, next, v.z, {w.scalars}, false});
  }

  template <class Engine>
  static void end(Engine& e) {
    const Workspace<N>& w = e.workspace();
    e.sweep(Settle<N>{{}, w[0], vectors(w, 0).p, vectors(w, 1).p, {w.scalars}});
  }

 private:
  static bool has_z(const Workspace<N>& w) { return w.preconditioned || w.scaling; }

  static Vectors<N> vectors(const Workspace<N>& w, Size j) {
    const Size odd = j % 2;
    return {w[2 + odd], w[3 - odd], w[4 + odd], w[5 - odd], w[has_z(w) ? 7 : 2 + odd], w.scaling};
  }
};

template <class N>
using Kernels = List<Sweep<Start<N>>, Sweep<Square<N>>, Sweep<Alpha<N>>, Sweep<Gather<Alpha<N>>>,
                     Sweep<Lanczos<N>>, Sweep<Settle<N>>>;

}  // namespace minres

struct MinresKernels {
  static constexpr std::size_t id = 42;
  using Kernels = ForEachValue<minres::Kernels>;
};

}  // namespace rowan::detail
