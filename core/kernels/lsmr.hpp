// The steps of LSMR (Fong and Saunders, 2011).
//
// With damping, "A" is the matrix with damping times the identity below it, and b is padded with
// zeros. Damping then acts on x itself, whatever the preconditioner and the initial guess.
#pragma once

#include <cfloat>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "core/kernels/driver_tuning.hpp"
#include "core/kernels/krylov.hpp"

namespace rowan::detail {

struct LsmrKernels;

namespace lsmr {

/// A plane rotation that takes (a, b) to (length, 0).
struct Rotation {
  double length, c, s;

  ROWAN_HD static Rotation of(double a, double b) {
    const double length = std::hypot(a, b);
    return {length, a / length, b / length};
  }
};

/// The paper's scalars in one cycle, under its names.
struct Recurrence {
  double alpha_bar = 0, zeta_bar = 0, beta_ddot = 0;
  double rho = 1, rho_bar = 1, c_bar = 1, s_bar = 0, zeta = 0;
  double beta_dot = 0, rho_dot = 1, tau_tilde = 0, theta_tilde = 0;
  /// The factors of `Advance`.
  double of_h_bar = 0, of_d = 0, of_h = 0;
  /// The estimate of ‖r‖. That of ‖(A M)ᴴ r‖ is |zeta_bar|.
  double residual = 0;

  /// Takes the next column of the bidiagonal matrix.
  ROWAN_HD void extend(double beta, double alpha) {
    const Rotation p = Rotation::of(alpha_bar, beta);
    const double theta = p.s * alpha, theta_bar = s_bar * p.length, last_zeta = zeta;
    const Rotation bar = Rotation::of(c_bar * p.length, theta);
    zeta = bar.c * zeta_bar;
    zeta_bar *= -bar.s;
    // Each of these has A's magnitude, so no two are multiplied.
    of_h_bar = (theta_bar / rho) * (p.length / rho_bar);
    of_d = zeta / p.length / bar.length;
    of_h = theta / p.length;
    alpha_bar = p.c * alpha;
    rho = p.length;
    rho_bar = bar.length;
    c_bar = bar.c;
    s_bar = bar.s;

    const Rotation tilde = Rotation::of(rho_dot, theta_bar);
    tau_tilde = (last_zeta - theta_tilde * tau_tilde) / tilde.length;
    theta_tilde = tilde.s * rho_bar;
    rho_dot = tilde.c * rho_bar;
    beta_dot = tilde.c * p.c * beta_ddot - tilde.s * beta_dot;
    beta_ddot *= -p.s;
    residual = std::hypot(beta_dot - (zeta - theta_tilde * tau_tilde) / rho_dot, beta_ddot);
  }
};

/// What a column has beyond its KrylovState, whose alpha and beta are the norms of v and u.
struct Column {
  Recurrence cycle;
  /// The true residual's.
  Squares squares;
  /// The norm of the cosines between the true residual and A's columns, and its least so far.
  double cosine, best_cosine;
  /// The cycle ends where ‖(A M)ᴴ r‖ / ‖r‖ is this small.
  double target;
  /// A lower bound for ‖A M‖.
  double norm;
};

/// The cosine at which x counts as a minimiser. A loose tolerance could not tell that from an
/// ill-conditioned matrix, so it holds only where the method cannot get any further.
struct Goals {
  double strict;
  double loose;
};

/// What the true residual is taken for; or that a step is part of an iteration.
enum class Stage { iterate, judge, confirm, report };

template <class N, class Sum = void>
struct Staged : Step<LsmrKernels, N, Sum> {
  Stage stage;

  ROWAN_HD bool active(const Monitor& s) const {
    if (stage == Stage::iterate) return s.iterating();
    if (stage == Stage::judge) return !s.done();
    return stage == Stage::confirm ? krylov::Confirm<N>::active(s) : s.rhs_norm != 0;
  }
};

/// u = b − A x, given q = A `factor` x. The report replaces the damped residual with ‖b − Ax‖.
template <class N>
struct Residual : Staged<N, Squares> {
  View<const N> b;
  Size rows_of_b;
  double factor;
  Packed<N> q, u;
  Column* columns;

  ROWAN_HD Squares operator()(At at, const Monitor& s) const {
    const N wanted = at.row < rows_of_b ? krylov::times(factor / s.rhs_unit, b[at]) : N{};
    return Squares::of(u[at] = krylov::times(1 / factor, wanted - q[at]));
  }
  ROWAN_HD void finish(KrylovState<N>& s, Size col, const Squares& sum) const {
    columns[col].squares = sum;
    s.beta = cast<Wide<N>>(sum.root());
    if (this->stage != Stage::report) return;
    s.residual = sum.root();
    const bool at_minimum = s.status == Status::least_squares || s.status == Status::stagnated;
    if (at_minimum && std::fmax(s.residual, s.precision * s.rhs_norm) <= s.tolerance) {
      s.status = Status::converged;
    }
  }
};

/// Divides u by beta, or v by alpha. A zero vector stays.
template <class N>
struct Normalise : Staged<N> {
  Packed<N> vector;
  bool is_u;

  ROWAN_HD void operator()(At at, const KrylovState<N>& s) const {
    const double norm = real_part(is_u ? s.beta : s.alpha);
    vector[at] = cast<N>(cast<Wide<N>>(vector[at]) / (norm == 0 ? 1 : norm));
  }
};

/// Lets the true residual decide, given t = Aᴴ u for its direction u.
template <class N>
struct Decide : Staged<N, Squares> {
  Packed<N> t, x;
  const N* column_norms;
  Goals goals;
  Column* columns;

  ROWAN_HD Squares operator()(At at, const Monitor& /*s*/) const {
    // 0 x brings in an infinity or NaN that an empty column of A would hide.
    return Squares::of(t[at] / real_part(column_norms[at.row]) + krylov::times(0, x[at]));
  }

  ROWAN_HD void finish(Monitor& s, Size col, const Squares& sum) const {
    Column& column = columns[col];
    column.cosine = sum.root();
    // Near a minimum the residual no longer moves, and only the cosine shows progress.
    if (s.best_residual == DBL_MAX || column.cosine < 0.9 * column.best_cosine) {
      column.best_cosine = column.cosine;
      s.strikes = -1;
    }
    const Squares residual = is_finite(column.cosine) ? column.squares : sum;
    if (this->stage == Stage::confirm) {
      s.confirm(residual);
    } else {
      s.judge(residual);
    }
    if (!is_finite(s.residual) || s.residual <= s.tolerance) return;
    const bool is_minimum =
        column.cosine <= (s.status == Status::stagnated ? goals.loose : goals.strict);
    if (is_minimum) {
      s.phase = Phase::done;
      s.status = Status::least_squares;
    }
    // An earlier x is not better for having a residual that is smaller by rounding.
    if (is_minimum || s.residual / (1 + std::sqrt(s.precision)) <= s.best_residual) {
      s.best_residual = s.residual;
    }
  }
};

/// The three ways in which the bidiagonalisation gains a vector.
enum class Gain { first_v, u, v };

/// u = product − alpha u, or v = product − beta v, and its norm.
template <class N>
struct Extend : Step<LsmrKernels, N, Squares> {
  Gain gain;
  Packed<N> product, vector;
  Goals goals;
  Column* columns;

  ROWAN_HD Squares operator()(At at, const KrylovState<N>& s) const {
    const N fresh = product[at], old = vector[at];
    const double factor = real_part(gain == Gain::u ? s.alpha : s.beta);
    return Squares::of(vector[at] =
                           gain == Gain::first_v ? fresh : fresh - krylov::times(factor, old));
  }

  ROWAN_HD void finish(KrylovState<N>& s, Size col, const Squares& sum) const {
    Column& column = columns[col];
    const double norm = sum.root();
    if (!is_finite(norm)) return s.pause(Status::not_finite);
    (gain == Gain::u ? s.beta : s.alpha) = cast<Wide<N>>(norm);
    column.norm = gain == Gain::first_v ? norm : std::fmax(column.norm, norm);
    if (gain == Gain::v) column.cycle.extend(real_part(s.beta), norm);
    if (gain != Gain::first_v) return;
    column.cycle = Recurrence{norm, norm * s.estimate, s.estimate};
    const double margin = std::ldexp(driver_tuning::normal_margin, -s.strikes);
    column.target = norm * (margin * goals.strict / column.cosine);
    if (norm == 0) s.pause(Status::breakdown);
  }
};

/// Updates d, and the two directions from z = M v. Since they are images under M, d needs no last
/// application of it.
template <class N>
struct Advance : Step<LsmrKernels, N, double> {
  bool is_first;
  Packed<N> z, h, h_bar, d;
  const Column* columns;

  ROWAN_HD bool active(const Monitor& s) const { return is_first ? !s.done() : s.iterating(); }

  ROWAN_HD double operator()(At at, const Monitor& /*s*/) const {
    const Recurrence& k = columns[at.col].cycle;
    const N fresh = z[at], old = h[at];
    const N direction = old - krylov::times(k.of_h_bar, h_bar[at]);
    const N sum = d[at] + krylov::times(k.of_d, direction);
    h[at] = is_first ? fresh : fresh - krylov::times(k.of_h, old);
    h_bar[at] = is_first ? N{} : direction;
    d[at] = is_first ? N{} : sum;
    return 0;
  }

  ROWAN_HD void finish(Monitor& s, Size col, double /*sum*/) const {
    if (is_first) return;
    const Column& column = columns[col];
    s.advance(column.cycle.residual);
    // Below the rounding of a product, a singular matrix would only make x grow.
    const double target = std::fmax(column.target, s.precision * column.norm);
    if (s.iterating() && std::fabs(column.cycle.zeta_bar) <= target * column.cycle.residual) {
      s.pause(Status::converged);
    }
  }
};

/// The norm of each row of Aᴴ with the damping, or 1 for 0. Without offsets, the rows are those of
/// Aᴴ times `norm_probes` vectors of random numbers from -1 to 1.
template <class N>
struct ColumnNorms {
  using Family = LsmrKernels;
  const std::int32_t* offsets;
  const N* values;
  double damping;
  N* norms;

  ROWAN_HD void operator()(At at) const {
    constexpr Size probes = driver_tuning::norm_probes;
    const Size begin = offsets == nullptr ? at.row * probes : offsets[at.row];
    const Size end = offsets == nullptr ? begin + probes : offsets[at.row + 1];
    Squares sum;
    for (Size k = begin; k < end; ++k) sum = sum + Squares::of(values[k]);
    // An estimate is halved, so that it errs towards a stricter test.
    const double weight = offsets == nullptr ? 0.5 * std::sqrt(3.0 / probes) : 1;
    const double norm = std::hypot(weight * sum.root(), damping);
    const double least = is_single<N> ? FLT_MIN : DBL_MIN;
    norms[at.row] = cast<N>(norm == 0 ? 1 : std::fmin(std::fmax(norm, least), 1 / least));
  }
};

template <class N>
using Kernels = List<Sweep<Residual<N>>, Sweep<Normalise<N>>, Sweep<Decide<N>>, Sweep<Extend<N>>,
                     Sweep<Advance<N>>, Map<ColumnNorms<N>>>;

}  // namespace lsmr

struct LsmrKernels {
  static constexpr std::size_t id = 36;
  using Kernels = ForEachValue<lsmr::Kernels>;
};

}  // namespace rowan::detail
