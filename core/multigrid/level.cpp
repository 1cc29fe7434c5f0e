#include "core/multigrid/level.hpp"

#include <cmath>
#include <utility>

#include "core/base/instantiate.hpp"
#include "core/kernels/multigrid.hpp"
#include "core/kernels/survey.hpp"
#include "core/multigrid/amg_tuning.hpp"
#include "core/preconditioner/checks.hpp"
#include "core/solver/tridiagonal.hpp"

namespace rowan::detail::amg {
namespace {

template <class V>
[[noreturn]] void refuse(const Level<V>& level, Size row, const std::string& path) {
  if (level.sizes) {
    throw NumericalError(message(path, ": a coarse level leaves the range of this precision; ",
                                 "multiply the matrix by a power of two"),
                         -1);
  }
  require_finite_entries(level.a, path);
  throw NumericalError(
      message(path, ": the diagonal entry of row ", row, " (counted from 0) ",
              is_zero(plain(read_element<V>(level.diagonal, row)))
                  ? "is zero or missing"
                  : "cannot divide its row in this precision",
              "; multigrid suits matrices that are nearly definite, so choose another method"),
      row);
}

/// Lowers Gershgorin's bound to Lanczos's estimate, with a margin.
template <class V>
double estimate_radius(const Level<V>& level) {
  using N = Plain<V>;
  const Executor& exec = level.a.executor();
  const Size rows = level.a.rows();
  const N* const diagonal = plain(level.diagonal.data());
  const auto vector = [&] { return Dense<V>::uninitialized(exec, rows, 1); };
  Dense<V> v = vector(), last = vector();
  const Dense<V> w = vector();
  map(exec, rows, 1, survey::Probe<N>{diagonal, 1, plain(v.data())});
  double norm = std::sqrt(
      reduce(exec, rows, 1, LanczosStep<N>{{}, diagonal, plain(v.data()), {}, 0, 0, 0, {}}));
  // An eigenvector that lies in a few rows starts with a weight of 1 / √rows.
  const auto steps = static_cast<Size>(4 + 1.3 * std::log10(static_cast<double>(rows)));
  Tridiagonal t;
  for (double last_norm = 0;;) {
    level.a.apply(v, w);
    const double alpha =
        reduce(exec, rows, 1, LanczosQuotient<N>{{}, diagonal, plain(v.data()), plain(w.data())}) /
        (norm * norm);
    if (!(alpha > 0 && alpha <= level.radius)) return level.radius;
    t.add_row(last_norm == 0 ? 0 : norm, alpha);
    const double estimate =
        std::fmin(level.radius, amg_tuning::radius_margin * t.eigenvalue(t.rows() - 1));
    if (estimate == level.radius || t.rows() == steps) return estimate;
    const auto real = [](double value) { return static_cast<Real<V>>(value); };
    const LanczosStep<N> step{{},
                              diagonal,
                              plain(v.data()),
                              plain(w.data()),
                              real(1 / norm),
                              real(alpha),
                              real(last_norm == 0 ? 0 : norm / last_norm),
                              plain(last.data())};
    last_norm = std::exchange(norm, std::sqrt(reduce(exec, rows, 1, step)));
    // The vectors span an invariant subspace.
    if (!(norm > 1e3 * epsilon<N>)) return estimate;
    std::swap(v, last);
  }
}

}  // namespace

template <class V>
Level<V> measure(const Csr<V>& a, std::optional<Array<double>> sizes, const Plan& plan) {
  const Executor& exec = a.executor();
  Level<V> level{a, Array<V>::uninitialized(exec, a.rows()),
                 Array<V>::uninitialized(exec, a.rows()), 1, std::move(sizes)};
  const RowFindings found = reduce(exec, a.rows(), 1,
                                   MeasureRows<Plain<V>>{{},
                                                         pattern_of(a),
                                                         plain(a.values().data()),
                                                         plan.smooths_by(Smoothing::l1_jacobi),
                                                         plain(level.diagonal.data()),
                                                         plain(level.factors.data())});
  if (found.invalid.found()) refuse(level, found.invalid.row, plan.path);
  if (a.rows() == 0) return level;
  level.radius = found.bound;
  if (plan.definite && plan.needs_radius()) level.radius = estimate_radius(level);
  return level;
}

#define ROWAN_INSTANTIATE(V) \
  template Level<V> measure<V>(const Csr<V>&, std::optional<Array<double>>, const Plan&);
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan::detail::amg
