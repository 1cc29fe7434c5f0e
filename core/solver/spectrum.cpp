#include "core/solver/spectrum.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>

#include "core/base/operands.hpp"
#include "core/kernels/driver_tuning.hpp"
#include "core/kernels/jacobi.hpp"
#include "core/kernels/survey.hpp"
#include "core/solver/loan.hpp"
#include "core/solver/tridiagonal.hpp"

namespace rowan::detail {
namespace spectrum {
namespace {

/// The extreme Ritz values, times the sign of the one farther from zero.
struct Ritz {
  double low = 0, high = 0, sign = 1;
  /// How far rounding and asymmetry may have moved them.
  double noise = 0;
  /// The factor that takes `high` above the largest eigenvalue.
  double margin = 1;

  Ritz() = default;

  /// An `exact` matrix spans an invariant subspace.
  Ritz(const Tridiagonal& t, double relative_noise, bool exact)
      : low(t.eigenvalue(0)), high(t.eigenvalue(t.rows() - 1)) {
    if (-low > high) {
      low = -std::exchange(high, -low);
      sign = -1;
    }
    noise = relative_noise * high;
    // The chance of a relative error e falls as exp(−(2 steps − 1) √e) (Kuczynski and Wozniakowski,
    // 1992).
    const double root = exact ? 0 : 12 / (2 * static_cast<double>(t.rows()) - 1);
    margin = 1 + std::clamp(root * root, 0.01, 0.1);
  }

  bool reaches_zero() const { return low <= noise; }
  bool changes_sign() const { return low < -10 * noise; }
};

[[noreturn]] void refuse(const std::string& path, const char* fault) {
  throw NumericalError(message(path, ": the preconditioned matrix ", fault), -1);
}

constexpr const char* is_zero_fault = "is zero; check the matrix and the preconditioner";

template <class V>
class Estimator {
 public:
  Estimator(const System<V>& system, Operator<V>* m, Size budget, const std::string& path)
      : system_(system), m_(m), budget_(budget), path_(path) {}

  Spectrum run() {
    std::optional<Ritz> ritz = lanczos(false);
    if (ritz && budget_ > 0 && ritz->changes_sign()) {
      refuse(path_, "has eigenvalues of both signs; use Minres or Gmres");
    }
    if (!ritz) return power();
    double low = ritz->low;
    if (budget_ > 0 && ritz->reaches_zero()) low = lanczos(true).value_or(*ritz).low;
    return {ritz->sign * driver_tuning::smallest_margin * std::clamp(low, ritz->noise, ritz->high),
            ritz->sign * ritz->margin * ritz->high, products_};
  }

 private:
  using N = Plain<V>;

  static V number(double value) { return V{static_cast<Real<V>>(value)}; }

  Loan<V> borrow() const { return Loan<V>(system_.exec, system_.a.rows(), 1); }

  void multiply(const Dense<V>& x, const Dense<V>& y) {
    system_.a.apply(x, y);
    ++products_;
  }

  void precondition(const Dense<V>& x, const Dense<V>& y) const {
    if (m_ == nullptr) return copy(x, y);
    m_->apply(x, y);
  }

  double checked(double value) const {
    if (!std::isfinite(value)) {
      refuse(path_, "gives an infinity or a NaN; check the matrix and the preconditioner");
    }
    return value;
  }

  /// Returns the norm that x had.
  double normalise(const Dense<V>& x) const {
    const double length = checked(norm(x));
    if (length > 0) scale(number(1 / length), x);
    return length;
  }

  /// A random right-hand side. A preconditioner may undo any scaling of the rows, so they are
  /// weighted such that they count alike after that.
  void randomise(const Dense<V>& x) const {
    const Executor& exec = system_.exec;
    const Loan<V> diagonal = borrow();
    const bool weighted = m_ != nullptr && inverts_diagonal(diagonal);
    map(exec, x.rows(), 1,
        survey::Probe<N>{weighted ? diagonal.packed().data : nullptr, 1, plain(x.data())});
    normalise(x);
  }

  bool inverts_diagonal(const Loan<V>& diagonal) const {
    if (const Borrowed borrowed(path_, system_.p.executor(), "the diagonal", system_.exec);
        !operator_of(system_.p).diagonal(*diagonal)) {
      return false;
    }
    return !reduce(system_.exec, system_.p.rows(), 1, jacobi::Invert<N>{{}, diagonal.packed()})
                .found();
  }

  /// Lanczos's method for A M, in the inner product of M. Nothing if they are not fit for it. A
  /// start `in_range` of A leaves a singular matrix's zero eigenvalue out.
  std::optional<Ritz> lanczos(bool in_range) {
    const Loan<V> loans[] = {borrow(), borrow(), borrow(), borrow(), borrow()};
    Dense<V> last_r = *loans[0], r = *loans[1], w = *loans[2], last_z = *loans[3], z = *loans[4];
    randomise(w);
    if (in_range) {
      precondition(w, z);
      multiply(z, w);
    }
    Tridiagonal t;
    double sign = 0, asymmetry = 0, last_low = HUGE_VAL;
    const auto ritz = [&](bool exact) {
      if (t.size() == 0) refuse(path_, is_zero_fault);
      Ritz found(t, 100 * epsilon<N> + 4 * asymmetry / t.size(), exact);
      found.sign *= sign;
      return found;
    };
    for (Size next_check = driver_tuning::fewest_lanczos_steps;;) {
      const double length = normalise(w);
      if (length == 0) return ritz(true);
      std::swap(last_z, z);
      precondition(w, z);
      const double form = checked(std::real(dot(w, z)));
      if (t.rows() == 0) sign = form < 0 ? -1 : 1;
      if (sign * form <= 0) return std::nullopt;
      const double root = std::sqrt(sign * form), beta = t.rows() == 0 ? 0 : length * root;
      if (t.rows() > 0 && beta <= 1e4 * epsilon<N> * t.size()) return ritz(true);
      scale(number(1 / root), w);
      scale(number(sign / root), z);
      std::swap(last_r, r);
      std::swap(r, w);

      multiply(z, w);
      const V alpha = dot(z, w);
      t.add_row(beta, checked(std::real(alpha)));
      asymmetry = std::fmax(asymmetry, std::abs(std::imag(alpha)));
      if (t.rows() > 1) {
        asymmetry = std::fmax(asymmetry, std::abs(dot(last_z, w) - number(beta)));
        axpby(number(-beta), last_r, V{1}, w);
      }
      if (asymmetry > driver_tuning::most_asymmetry * t.size()) return std::nullopt;
      axpby(-alpha, r, V{1}, w);
      if (t.rows() < next_check) continue;
      const Ritz found = ritz(false);
      const bool settled = found.low >= driver_tuning::settled_share * last_low;
      if (settled || found.reaches_zero() || t.rows() >= budget_) return found;
      last_low = found.low;
      next_check = (std::min)(budget_, next_check + next_check / 2);
    }
  }

  /// The power method on M A, and then on what is left of the identity after it.
  Spectrum power() {
    const Loan<V> v = borrow(), av = borrow(), u = borrow();
    const auto start = [&] {
      randomise(*av);
      precondition(*av, *v);
      normalise(*v);
    };
    const auto image = [&] {
      multiply(*v, *av);
      precondition(*av, *u);
      return checked(norm(*u));
    };
    double high = 0, quotient = 0;
    start();
    for (Size k = 0; k < driver_tuning::power_steps; ++k) {
      const double growth = image();
      if (growth == 0) refuse(path_, is_zero_fault);
      if (2 * k >= driver_tuning::power_steps) high = std::fmax(high, growth);
      quotient = std::real(dot(*v, *u));
      axpby(number(1 / growth), *u, V{}, *v);
    }
    const double largest = std::copysign(driver_tuning::power_margin * high, quotient);
    double low = high;
    start();
    for (Size k = 0; k < (std::min)(budget_, driver_tuning::most_shifted_steps); ++k) {
      low = std::clamp(image(), 100 * epsilon<N> * high, high);
      axpby(number(-1 / largest), *u, V{1}, *v);
      normalise(*v);
    }
    return {std::copysign(driver_tuning::smallest_margin * low, largest), largest, products_};
  }

  const System<V>& system_;
  Operator<V>* m_;
  Size budget_;
  const std::string& path_;
  Size products_ = 0;
};

}  // namespace
}  // namespace spectrum

template <class V>
Spectrum estimate_spectrum(const System<V>& system, Operator<V>* m, Size budget,
                           const std::string& path) {
  if (system.a.rows() == 0) return {};
  const Size steps = (std::min)(budget, driver_tuning::most_lanczos_steps);
  return spectrum::Estimator<V>(system, m, steps, path).run();
}

#define ROWAN_INSTANTIATE(V) \
  template Spectrum estimate_spectrum<V>(const System<V>&, Operator<V>*, Size, const std::string&);
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan::detail
