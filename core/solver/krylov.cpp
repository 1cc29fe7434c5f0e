#include "core/solver/krylov.hpp"

#include <algorithm>
#include <limits>

#include "core/base/instantiate.hpp"
#include "core/matrix/dense.hpp"

namespace rowan::detail {
namespace {

template <class Test>
bool any(std::span<const Monitor> columns, const Test& test) {
  return std::any_of(columns.begin(), columns.end(), test);
}

bool unfinished(const Monitor& column) { return !column.done(); }

bool converged(const Monitor& column) {
  return column.done() && column.status == Status::converged;
}

/// Whether a column has just ended a cycle, short of both its target and its limit.
bool wants_restart(const Monitor& column) {
  return !column.done() && column.iterations < column.max_iterations &&
         (column.status == Status::max_iterations || column.status == Status::breakdown);
}

}  // namespace

template <class V>
KrylovSolver<V>::KrylovSolver(const System<V>& system, std::unique_ptr<Prepared<V>> preconditioner,
                              Watch watch, bool optimize)
    : Iterative<V>(system),
      all_rows_(operator_of(system.a).all_rows()),
      engine_(system, std::move(preconditioner), std::move(watch), optimize) {}

template <class V>
SolveResult KrylovSolver<V>::solve(const Dense<const V>& b, const Dense<V>& x) {
  using N = Plain<V>;
  QueuedEngine<V>& e = engine_;
  const Limits limits = e.start(false, b.cols());
  if (all_rows_ == 0 || b.cols() == 0) {
    Monitor zero;
    zero.start({}, limits, epsilon<N>);
    return e.watch().result({&zero, 1}, b.cols());
  }
  const Needs method = needs();
  e.reserve({method.vectors + 1, method.scalars});
  std::span<const Monitor> columns;
  const auto work = [&] { columns = solve_cycles(b, x, limits, e.workspace()[method.vectors]); };
  e.run(Work(&work));
  return e.watch().result(columns, b.cols());
}

/// `best` is a vector that the method does not use.
template <class V>
std::span<const Monitor> KrylovSolver<V>::solve_cycles(const Dense<const V>& b, const Dense<V>& x,
                                                       const Limits& limits,
                                                       Packed<Plain<V>> best) {
  using N = Plain<V>;
  QueuedEngine<V>& e = engine_;
  const Packed<N> d = e.workspace()[0], r = e.workspace()[1];

  e.sweep(krylov::Start<N>{{}, input(b), limits});
  e.sweep(krylov::Load<N>{{}, output(x), d, 1, false});
  judge(b);
  std::span<const Monitor> columns = e.look();
  const auto goes_on = [&] { return any(columns, unfinished) && !e.watch().interrupted(); };
  bool is_exact = false;
  do {
    while (goes_on()) {
      e.sweep(krylov::Keep<N>{{}, output(x), best});
      correct(x);
      judge(b);
      columns = e.look();
    }
    if (!any(columns, converged)) break;
    is_exact = e.confirm_exactly(b, x, r, false);
    if (!is_exact) {
      e.sweep(krylov::Load<N>{{}, output(x), d, krylov::Confirm<N>::factor, false});
      e.multiply_live(d, r);
      e.sweep(krylov::Confirm<N>{{}, input(b), r});
    }
    columns = e.look();
  } while (goes_on());
  if (!is_exact && any(columns, converged)) {
    e.doubt(x, e.dense(d), e.dense(r));
    columns = e.look();
  }
  if (any(columns, [](const Monitor& column) { return column.lost_ground(); })) {
    e.sweep(krylov::Restore<N>{{}, output(x), best});
    columns = e.look();
  }
  return columns;
}

template <class V>
void KrylovSolver<V>::apply(const Dense<const V>& b, const Dense<V>& x) {
  const Limits limits = engine_.start(true, b.cols());
  engine_.reserve(needs());
  const auto work = [&] { apply_cycles(b, x, limits); };
  engine_.run(Work(&work));
}

template <class V>
void KrylovSolver<V>::apply_cycles(const Dense<const V>& b, const Dense<V>& x,
                                   const Limits& limits) {
  using N = Plain<V>;
  QueuedEngine<V>& e = engine_;
  const Packed<N> r = e.workspace()[1];

  // With x = 0 the product A x is known.
  e.sweep(krylov::Start<N>{{}, input(b), limits});
  e.sweep(krylov::Load<N>{{}, output(x), r, 1, true});
  e.sweep(krylov::Judge<N>{{}, input(b), r, r});
  e.verify_copy();
  correct(x);
  while (e.watch().blind() ? e.watch().has_budget()
                           : any(e.look(), wants_restart) && !e.watch().interrupted()) {
    judge(b);
    if (!e.watch().blind() && !any(e.look(), unfinished)) break;
    correct(x);
  }
  e.sweep(krylov::Poison<N>{{}, output(x), cast<N>(std::numeric_limits<double>::quiet_NaN())});
}

template <class V>
void KrylovSolver<V>::update(const System<V>& system, const UpdateOptions& options) {
  engine_.update(system, options);
}

/// Runs one cycle and adds its correction to x.
template <class V>
void KrylovSolver<V>::correct(const Dense<V>& x) {
  const Packed<Plain<V>> d = engine_.workspace()[0], r = engine_.workspace()[1];
  engine_.sweep(krylov::Begin<Plain<V>>{{}, d, r});
  cycle();
  engine_.sweep(krylov::Commit<Plain<V>>{{}, output(x), d});
}

/// Takes the true residual, with the caller's own operator, of the scaled x that vector 0 holds.
template <class V>
void KrylovSolver<V>::judge(const Dense<const V>& b) {
  const Packed<Plain<V>> d = engine_.workspace()[0], r = engine_.workspace()[1];
  engine_.multiply_live(d, r);
  engine_.sweep(krylov::Judge<Plain<V>>{{}, input(b), d, r});
}

#define ROWAN_INSTANTIATE(V) template class KrylovSolver<V>;
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan::detail
