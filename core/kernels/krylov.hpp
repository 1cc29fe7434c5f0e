// The steps that every Krylov method shares: those between its cycles.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "core/kernels/iteration.hpp"
#include "core/kernels/list.hpp"
#include "core/kernels/vouch.hpp"

namespace rowan::detail {

namespace krylov {

/// factor v, for a factor that is a real number of any precision.
template <class N>
ROWAN_HD N times(double factor, N v) {
  return static_cast<Real<N>>(factor) * v;
}

/// Measures b and resets the state.
template <class N>
struct Start : Step<KrylovKernels, N, Squares> {
  View<const N> b;
  Limits limits;

  ROWAN_HD static bool active(const Monitor& /*s*/) { return true; }
  ROWAN_HD Squares operator()(At at, const Monitor& /*s*/) const { return Squares::of(b[at]); }
  ROWAN_HD void finish(Monitor& s, Size /*col*/, const Squares& sum) const {
    s.start(sum, limits, epsilon<N>);
  }
};

/// scaled = factor x / rhs_unit, ready to be multiplied by A. It first sets x to 0 where b is 0, or
/// everywhere with `from_zero`.
template <class N>
struct Load : Step<KrylovKernels, N> {
  View<N> x;
  Packed<N> scaled;
  double factor;
  bool from_zero;

  ROWAN_HD static bool active(const Monitor& /*s*/) { return true; }
  ROWAN_HD void operator()(At at, const Monitor& s) const {
    if (from_zero || s.rhs_norm == 0) x[at] = N{};
    scaled[at] = times(factor / s.rhs_unit, x[at]);
  }
};

/// Turns r = A x into the true residual, and lets it decide.
template <class N>
struct Judge : Step<KrylovKernels, N, Squares> {
  View<const N> b;
  Packed<N> x, r;

  ROWAN_HD static bool active(const Monitor& s) { return !s.done(); }
  ROWAN_HD Squares operator()(At at, const Monitor& s) const {
    // 0 x brings in an infinity or NaN that an empty column of A would hide.
    return Squares::of(r[at] = times(1 / s.rhs_unit, b[at]) - r[at] + times(0, x[at]));
  }
  ROWAN_HD static void finish(Monitor& s, Size /*col*/, const Squares& sum) { s.judge(sum); }
};

/// Sets up a cycle: r gets a norm near 1, and d = 0.
template <class N>
struct Begin : Step<KrylovKernels, N> {
  Packed<N> d, r;

  ROWAN_HD void operator()(At at, const Monitor& s) const {
    r[at] = times(1 / s.cycle_unit, r[at]);
    d[at] = N{};
  }
};

/// Before a cycle: keeps a copy of x, if it is the best so far.
template <class N>
struct Keep : Step<KrylovKernels, N> {
  View<N> x;
  Packed<N> best;

  ROWAN_HD static bool active(const Monitor& s) {
    return s.iterating() && s.residual <= s.best_residual;
  }
  ROWAN_HD void operator()(At at, const Monitor& /*s*/) const { best[at] = x[at]; }
};

/// Goes back to that copy, so that a failed solve never leaves x worse than it found it.
template <class N>
struct Restore : Step<KrylovKernels, N, double> {
  View<N> x;
  Packed<N> best;

  ROWAN_HD static bool active(const Monitor& s) { return s.lost_ground(); }
  ROWAN_HD double operator()(At at, const Monitor& /*s*/) const {
    x[at] = best[at];
    return 0;
  }
  ROWAN_HD static void finish(Monitor& s, Size /*col*/, double /*sum*/) {
    s.residual = s.best_residual;
  }
};

/// Adds the correction to x, and leaves x / rhs_unit in d.
template <class N>
struct Commit : Step<KrylovKernels, N> {
  View<N> x;
  Packed<N> d;

  ROWAN_HD static bool active(const Monitor& s) { return !s.done(); }
  ROWAN_HD void operator()(At at, const Monitor& s) const {
    if (s.correction_usable()) x[at] += times(s.rhs_unit, times(s.cycle_unit, d[at]));
    d[at] = times(1 / s.rhs_unit, x[at]);
  }
};

/// Checks a converged column again, given r = A `factor` x, and leaves the residual in r. The
/// factor has a full mantissa, so every rounding differs from the first time.
template <class N>
struct Confirm : vouch::OnConverged<N, Squares> {
  static constexpr double factor = 0.7390851332151607;
  View<const N> b;
  Packed<N> r;

  ROWAN_HD Squares operator()(At at, const Monitor& s) const {
    return Squares::of(r[at] = times(1 / factor, times(factor / s.rhs_unit, b[at]) - r[at]));
  }
  ROWAN_HD static void finish(Monitor& s, Size /*col*/, const Squares& sum) { s.confirm(sum); }
};

/// For a solver used as an operator, which has no status to report: x = NaN where the solve failed
/// outright.
template <class N>
struct Poison : Step<KrylovKernels, N> {
  View<N> x;
  N not_a_number;

  ROWAN_HD static bool active(const Monitor& s) { return s.failed_outright(); }
  ROWAN_HD void operator()(At at, const Monitor& /*s*/) const { x[at] = not_a_number; }
};

/// Counts a cycle that is one application of the preconditioner, whose result is d.
template <class N>
struct Refine : Step<KrylovKernels, N, Squares> {
  Packed<N> d;

  ROWAN_HD Squares operator()(At at, const Monitor& /*s*/) const { return Squares::of(d[at]); }
  ROWAN_HD static void finish(Monitor& s, Size /*col*/, const Squares& sum) {
    ++s.iterations;
    s.pause(is_finite(sum.root()) ? Status::max_iterations : Status::not_finite);
  }
};

/// A 64-bit hash of an array, by which a solver sees that values have changed. A change of one
/// value always changes it. Each row takes `width` neighbouring values.
template <class N>
struct Fingerprint : Reduction<KrylovKernels, std::uint64_t> {
  static constexpr Size width = 4;
  const N* values;
  Size size;

  Size rows() const { return (size + width - 1) / width; }

  ROWAN_HD std::uint64_t operator()(At at, std::uint64_t /*state*/) const {
    const Size first = at.row * width;
    std::uint64_t sum = 0;
    if (first + width <= size) {
      for (Size k = 0; k < width; ++k) sum += of(first + k);
    } else {
      for (Size k = first; k < size; ++k) sum += of(k);
    }
    return sum;
  }

  ROWAN_HD std::uint64_t of(Size k) const {
    const auto place = static_cast<std::uint64_t>(k);
    if constexpr (is_complex<N>) {
      return mix(values[k].re, 2 * place) + mix(values[k].im, 2 * place + 1);
    } else {
      return mix(values[k], place);
    }
  }

  /// One to one in the value.
  ROWAN_HD static std::uint64_t mix(double value, std::uint64_t place) {
    constexpr std::uint64_t golden = 0x9e3779b97f4a7c15;
    std::uint64_t bits = 0;
    memcpy(&bits, &value, sizeof(bits));
    bits += place * golden;
    bits = (bits ^ (bits >> 32)) * golden;
    // After one round, the changes from two flipped signs could cancel too easily.
    bits = (bits ^ (bits >> 29)) * golden;
    return bits ^ (bits >> 32);
  }
};

/// For a run that may not wait: fails the column unless the array has this fingerprint.
template <class N>
struct Verify : Step<KrylovKernels, N, std::uint64_t> {
  Fingerprint<N> array;
  std::uint64_t expected;

  ROWAN_HD std::uint64_t operator()(At at, const Monitor& /*s*/) const { return array(at, 0); }
  ROWAN_HD void finish(Monitor& s, Size /*col*/, std::uint64_t found) const {
    if (found != expected) s.pause(Status::not_finite);
  }
};

template <class N>
using Kernels = List<Sweep<Start<N>>, Sweep<Load<N>>, Sweep<Judge<N>>, Sweep<Begin<N>>,
                     Sweep<Keep<N>>, Sweep<Restore<N>>, Sweep<Commit<N>>, Sweep<Confirm<N>>,
                     Sweep<Poison<N>>, Sweep<Refine<N>>, Sweep<Fingerprint<N>>, Sweep<Verify<N>>>;

}  // namespace krylov

struct KrylovKernels {
  static constexpr std::size_t id = 3;
  using Kernels = Join<ForEachValue<krylov::Kernels>, ForEachValue<vouch::Kernels>>;
};

}  // namespace rowan::detail
