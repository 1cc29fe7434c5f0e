// One column's progress towards its tolerance: every decision to go on or to stop is made here.
//
// A solve is a series of cycles. Each starts from the true residual r, scaled by a power of two to
// a norm near 1, and lets the method work on A d = r from d = 0 until it pauses. Then x takes the
// correction, and the true residual decides. So a method never sees the magnitude of b or x, and
// never has the last word.
#pragma once

#include <cfloat>
#include <cmath>

#include "core/kernels/sums.hpp"
#include "rowan/result.hpp"

namespace rowan::detail {

/// The resolved fields of a Stop that the device needs.
struct Limits {
  double rtol;
  double atol;
  Size max_iterations;
};

enum class Phase { iterating, paused, done };

struct Monitor {
  /// Cycles in a row that may fail to help before the solve gives up.
  static constexpr int max_strikes = 3;

  Phase phase = Phase::paused;
  /// The outcome, once done. While paused it is the method's reason, where `converged` is only a
  /// claim and `max_iterations` may be the end of a cycle.
  Status status = Status::max_iterations;
  Size iterations = 0;
  Size max_iterations = 0;
  Size cycle_start = 0;  // `iterations` when this cycle began
  int strikes = 0;
  double precision = 0;  // the vectors' epsilon

  // True residuals are taken of b / rhs_unit and x / rhs_unit. The unit is a power of two near the
  // square root of ‖b‖, which keeps both A x and the residual well inside the type's range.
  double rhs_unit = 1;
  double rhs_norm = 0;
  double tolerance = 0;
  double residual = 0;
  double best_residual = DBL_MAX;

  // The method works on that residual divided by cycle_unit.
  double cycle_unit = 1;
  double estimate = 0;  // the norm of its own residual
  double target = 0;

  ROWAN_HD bool iterating() const { return phase == Phase::iterating; }
  ROWAN_HD bool done() const { return phase == Phase::done; }
  ROWAN_HD bool first_of_cycle() const { return iterations == cycle_start; }

  /// Whether x should take this cycle's correction.
  ROWAN_HD bool correction_usable() const {
    return status != Status::not_finite && status != Status::diverged;
  }

  /// Whether the method has given up, at an x that is worse than one that it had before.
  ROWAN_HD bool lost_ground() const {
    return done() && status != Status::converged && status != Status::max_iterations &&
           best_residual != DBL_MAX && !(residual <= best_residual);
  }

  /// Whether x says nothing about the solution.
  ROWAN_HD bool failed_outright() const {
    const bool stuck = status == Status::indefinite || status == Status::breakdown;
    return !correction_usable() || (stuck && iterations == 0);
  }

  ROWAN_HD void start(const Squares& b, const Limits& limits, double epsilon) {
    *this = Monitor{};
    max_iterations = limits.max_iterations;
    precision = epsilon;
    const int exponent = b.exponent() / 2;
    rhs_unit = std::ldexp(1.0, exponent);
    residual = rhs_norm = b.root(exponent);
    tolerance = std::fmax(limits.rtol * rhs_norm, std::ldexp(limits.atol, -exponent));
    if (rhs_norm == 0) end(Status::converged);
    if (!is_finite(rhs_norm)) end(Status::not_finite);
  }

  /// The method's way to end its cycle.
  ROWAN_HD void pause(Status reason) {
    phase = Phase::paused;
    status = reason;
  }

  /// Takes the norm of the method's own residual, and pauses if that ends the cycle.
  ROWAN_HD void observe(double norm) {
    estimate = norm;
    if (!is_finite(norm)) {
      pause(Status::not_finite);
    } else if (norm <= target) {
      pause(Status::converged);
    } else if (norm * precision > 1) {
      pause(Status::diverged);
    }
  }

  /// Counts an iteration that ended with this norm.
  ROWAN_HD void advance(double norm) {
    ++iterations;
    observe(norm);
    if (iterating() && iterations >= max_iterations) pause(Status::max_iterations);
  }

  /// Takes the true residual, and ends the solve or begins a cycle.
  ROWAN_HD void judge(const Squares& r) {
    residual = r.root();
    if (!is_finite(residual)) return end(Status::not_finite);
    if (residual <= tolerance) return end(Status::converged);
    if (!correction_usable() || status == Status::indefinite) return end(status);
    if (iterations >= max_iterations) return end(Status::max_iterations);

    // A method that thought it had arrived has to gain a tenth. A restarted one may crawl.
    const bool claimed = status == Status::converged;
    const bool broke_down = status == Status::breakdown;
    strikes = residual < best_residual * (claimed ? 0.9 : 1 - 1e-6) ? 0 : strikes + 1;
    best_residual = std::fmin(best_residual, residual);
    if (broke_down && first_of_cycle()) return end(Status::breakdown);
    if (strikes >= max_strikes) return end(broke_down ? Status::breakdown : Status::stagnated);

    // The unit and its inverse have to be numbers of the vectors' type.
    const int range = precision > DBL_EPSILON ? FLT_MAX_EXP - 2 : DBL_MAX_EXP - 2;
    const int wanted = r.exponent();
    const int exponent = wanted > range ? range : wanted < -range ? -range : wanted;
    cycle_unit = std::ldexp(1.0, exponent);
    estimate = r.root(exponent);
    // Aim lower after each false claim, but not below what one cycle can resolve.
    const double margin = claimed ? std::ldexp(0.9, -strikes) : 1;
    target = std::fmax(margin * tolerance / cycle_unit, precision * estimate);
    cycle_start = iterations;
    phase = Phase::iterating;
    status = Status::max_iterations;
  }

  /// Takes a second evaluation of a residual that met the tolerance, made with other rounding.
  /// Where rounding errors are as large as the tolerance, the cycles fit x to one way of rounding,
  /// and its residual says too little. With a singular matrix, x can even grow until A x is nothing
  /// but rounding error that happens to equal b. Neither is likely to hold up a second
  /// time; core/kernels/vouch.hpp makes sure.
  ROWAN_HD void confirm(const Squares& r, bool is_last = false) {
    // No evaluation can vouch for less than the rounding of b itself.
    const bool resolvable = tolerance >= 0.5 * precision * rhs_norm;
    if (resolvable && r.root() <= tolerance) return;
    const bool no_cycle_could_help = is_last || residual == 0 || !resolvable;
    residual = r.root();
    if (no_cycle_could_help && is_finite(residual)) return end(Status::stagnated);
    judge(r);
  }

 private:
  ROWAN_HD void end(Status outcome) {
    phase = Phase::done;
    status = outcome;
  }
};

}  // namespace rowan::detail
