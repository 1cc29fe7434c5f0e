// A batch's solves. One group of lanes takes a system from its first residual to its status,
// through the same steps and iterations as a large system.
#pragma once

#include <cstddef>

#include "core/kernels/batch_items.hpp"
#include "core/kernels/bicgstab.hpp"
#include "core/kernels/cg.hpp"
#include "core/kernels/gmres.hpp"

namespace rowan::detail {
namespace batched {

/// Jacobi's factors. A row whose diagonal entry has no inverse is left as it is: an exception would
/// fail the other systems too.
template <class N>
struct InvertDiagonal : Step<BatchKernels, N> {
  Pattern a;
  const N* values;
  Packed<N> result;

  ROWAN_HD static bool active(const Monitor& /*s*/) { return true; }
  ROWAN_HD void operator()(At at, const Monitor& /*s*/) const {
    const auto row = static_cast<int>(at.row);
    N entry{};
    a.for_each_in_row(row, [&](int slot, int col) {
      if (col == row) entry = values[slot];
    });
    const N one = cast<N>(1.0), inverse = is_zero(entry) ? one : one / entry;
    result[at] = is_finite(inverse) && !is_zero(inverse) ? inverse : one;
  }
};

/// As vouch::Exact, for any of a batch's formats.
template <class N>
struct Exact : vouch::OnConverged<N, Squares> {
  Pattern a;
  const N* values;
  View<const N> b;
  View<N> x;
  Packed<N> result;
  double share;

  ROWAN_HD Squares operator()(At at, const Monitor& s) const {
    const double scale = 1 / s.rhs_unit;
    const Wide<N> wanted = scale * cast<Wide<N>>(b[at]);
    const auto for_each_term = [&](const auto& take) {
      a.for_each_in_row(static_cast<int>(at.row), [&](int slot, int col) {
        take(cast<Wide<N>>(values[slot]), scale * cast<Wide<N>>(x(col, 0)));
      });
    };
    vouch::Plainly<Wide<N>> plain{wanted};
    for_each_term([&](Wide<N> entry, Wide<N> v) { plain.subtract(entry * v); });
    Wide<N> residual = plain.residual;
    if (plain.error_bound() > share * s.tolerance) {
      vouch::Parts parts = vouch::Parts::minus(wanted);
      for_each_term([&](Wide<N> entry, Wide<N> v) { parts.add_product(entry, v); });
      residual = -parts.total<Wide<N>>();
    }
    result[at] = cast<N>(residual);
    return Squares::of(residual);
  }
  ROWAN_HD static void finish(Monitor& s, Size /*col*/, const Squares& sum) {
    vouch::take_exact(s, sum, false);
  }
};

/// Runs the steps on one system. A row has the same lane in every sweep, so lanes meet only for a
/// sum, and before a product.
template <class N, class Lanes>
struct Engine {
  Lanes lanes;
  Pattern a;
  const N* values;
  Workspace<N> vectors;
  KrylovState<N>& state;

  ROWAN_HD const Workspace<N>& workspace() const { return vectors; }

  template <class S>
  ROWAN_HD void sweep(const S& step) {
    scalar_sweep(a.rows, step);
  }

  template <class S>
  ROWAN_HD void scalar_sweep(Size count, const S& step) {
    if (!step.active(state)) return;
    const auto body = [&](Size row) { return step(At{row, 0, row}, state); };
    if constexpr (has_sum<S>) {
      const auto sum = sum_over<typename S::Sum>(lanes, count, body);
      if (lanes.rank() == 0) step.finish(state, 0, sum);
      lanes.sync();
    } else {
      for (Size row = lanes.rank(); row < count; row += lanes.count()) body(row);
    }
  }

  ROWAN_HD N row_times(int row, const N* x) const {
    N sum{};
    a.for_each_in_row(row, [&](int slot, int col) { sum += values[slot] * x[col]; });
    return sum;
  }

  /// No lane overwrites x while another reads it, since a sum follows each product.
  ROWAN_HD void multiply(Packed<N> x, Packed<N> y) {
    if (state.done()) return;
    lanes.sync();
    for (int row = lanes.rank(); row < a.rows; row += lanes.count()) {
      y.data[row] = row_times(row, x.data);
    }
  }

  template <class S>
  ROWAN_HD void multiply(Packed<N> x, Packed<N> y, const S& step) {
    multiply(x, y);
    sweep(step);
  }

  template <class... Arguments>
  ROWAN_HD static void precondition(const Arguments&... /*arguments*/) {}
};

/// Solves for each column of each item, and leaves its outcome in `outcomes`, item by item.
template <class Iteration>
struct Solve {
  using Family = BatchKernels;
  using N = typename Iteration::Number;

  Pattern a;
  const N* values;
  Size count;
  Size cols;
  View<const N> b;
  View<N> x;
  Iteration iteration;
  Limits limits;
  bool jacobi;
  /// The iteration's own. Jacobi's factors and the best x lie before its vectors, so that every
  /// vector's number is a constant.
  Needs needs;
  Monitor* outcomes;

  ROWAN_HD Size vectors() const { return needs.vectors + (jacobi ? 2 : 1); }

  ROWAN_HD Workspace<N> workspace(N* first, Size pitch, Wide<N>* scalars) const {
    return {first + (jacobi ? 2 : 1) * pitch, pitch, scalars, {jacobi ? first : nullptr}};
  }

  /// The cycles of core/solver/krylov.cpp, for one column. The engine has the item's values.
  template <class E>
  ROWAN_HD void solve_one(E& e, Size item, Size col) const {
    const Workspace<N>& w = e.workspace();
    const Packed<N> d = w[0], r = w[1], best = w[-1];
    const View<const N> rhs = column_of(b, a.rows, item, col);
    const View<N> solution = column_of(x, a.rows, item, col);
    const Monitor& s = e.state;
    const double share = vouch::share_of_a_row(a.rows);

    if (jacobi) e.sweep(InvertDiagonal<N>{{}, a, e.values, w[-2]});
    e.sweep(krylov::Start<N>{{}, rhs, limits});
    e.sweep(krylov::Load<N>{{}, solution, d, 1, false});
    for (;;) {
      e.multiply(d, r);
      e.sweep(krylov::Judge<N>{{}, rhs, d, r});
      e.sweep(Exact<N>{{}, a, e.values, rhs, solution, r, share});
      if (s.done()) break;
      e.sweep(krylov::Keep<N>{{}, solution, best});
      e.sweep(krylov::Begin<N>{{}, d, r});
      iteration.begin(e);
      for (Size j = 0; j < iteration.length() && s.iterating(); ++j) iteration.step(e, j);
      iteration.end(e);
      e.sweep(krylov::Commit<N>{{}, solution, d});
    }
    e.sweep(krylov::Restore<N>{{}, solution, best});
    if (e.lanes.rank() == 0) outcomes[item * cols + col] = s;
  }
};

template <class N>
using Kernels =
    List<Map<Multiply<N>>, Map<Axpby<N>>, EachColumn<InnerProduct<N>>, EachColumn<Length<N>>,
         Solve<cg::Iteration<N>>, Solve<bicgstab::Iteration<N>>, Solve<gmres::Iteration<N>>>;

}  // namespace batched

struct BatchKernels {
  static constexpr std::size_t id = 72;
  using Kernels = ForEachValue<batched::Kernels>;
};

}  // namespace rowan::detail
