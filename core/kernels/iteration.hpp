// What a Krylov method is written in: steps, and the workspace that an engine lends to it.
//
// A method's Iteration has:
//
//   Needs needs(const Workspace&);
//   Size length();           the most iterations in a cycle
//   Size period();           iteration j queues the same work as iteration j + period
//   void begin(Engine&);     with d = 0 in vector 0, and r in vector 1
//   void step(Engine&, j);   iteration j of the cycle, on the host or the device. It does not look
//                            at the state, and a step with a sum follows each of its products
//   void end(Engine&);       leaves the correction in d
#pragma once

#include <cstdint>

#include "core/kernels/dots.hpp"
#include "core/kernels/monitor.hpp"
#include "core/kernels/sweep.hpp"

namespace rowan::detail {

/// One column's scalars. A method that needs more than these asks its engine for an array.
template <class N>
struct KrylovState : Monitor {
  Wide<N> rho{};
  Wide<N> alpha{};
  Wide<N> beta{};
  Wide<N> omega{};
};

/// The base of a method's step, which by default runs on the columns that are iterating. A body
/// reads all that it needs before its first store, so that a GPU has the loads in flight together.
template <class KernelFamily, class N, class Summed = void>
struct Step {
  using Family = KernelFamily;
  using Number = N;
  using State = KrylovState<N>;
  using Sum = Summed;

  ROWAN_HD static bool active(const Monitor& s) { return s.iterating(); }
};

/// The base of a step that takes (w, y) of a product y. The operator may do that in its stead.
template <class KernelFamily, class N>
struct Dot : Step<KernelFamily, N, Wide<N>> {
  static constexpr bool squares = false;
  Packed<N> w, y;

  ROWAN_HD Wide<N> operator()(At at, const Monitor& /*s*/) const { return inner(w[at], y[at]); }
  ROWAN_HD static Wide<N> pick(const DotSums<N>& sums) { return sums.first; }
};

/// Likewise, with the squares of y.
template <class KernelFamily, class N>
struct DotAndSquares : Step<KernelFamily, N, DotSums<N>> {
  static constexpr bool squares = true;
  Packed<N> w, y;

  ROWAN_HD DotSums<N> operator()(At at, const Monitor& /*s*/) const {
    return {inner(w[at], y[at]), Squares::of(y[at])};
  }
  ROWAN_HD static DotSums<N> pick(const DotSums<N>& sums) { return sums; }
};

/// What is left of such a step when the operator has taken the sums: its rows are the parts.
template <class S>
struct Gather : Step<typename S::Family, typename S::Number, typename S::Sum> {
  const DotSums<typename S::Number>* parts;

  ROWAN_HD typename S::Sum operator()(At at, const Monitor& /*s*/) const {
    return S::pick(parts[at.row]);
  }
  ROWAN_HD static void finish(typename S::State& s, Size col, const typename S::Sum& sum) {
    S::finish(s, col, sum);
  }
};

/// A diagonal preconditioner, which steps apply in passing; or else the identity.
template <class N>
struct Scaling {
  const N* factors = nullptr;

  ROWAN_HD explicit operator bool() const { return factors != nullptr; }
  ROWAN_HD N operator[](At at) const { return factors != nullptr ? factors[at.row] : cast<N>(1.0); }
};

/// What a method asks of its engine, for each column.
struct Needs {
  /// The first two are the correction d and the residual r.
  Size vectors = 2;
  Size scalars = 0;
};

template <class N>
struct Workspace {
  N* vectors = nullptr;
  /// The distance from one vector to the next.
  Size pitch = 0;
  Wide<N>* scalars = nullptr;
  Scaling<N> scaling{};
  /// Whether there is a preconditioner that is not a scaling, and so takes a pass of its own.
  bool preconditioned = false;
  /// Whether that one is not linear.
  bool varies = false;

  ROWAN_HD Packed<N> operator[](Size k) const { return {vectors + k * pitch}; }

  /// Where the engine's `precondition` puts M x: vector `k`, or x itself if it has nothing to do.
  /// Then there need be no vector k.
  ROWAN_HD Packed<N> room_for(Packed<N> x, Size k) const { return preconditioned ? (*this)[k] : x; }
};

/// Runs `step.batch(k)` for each k below `count`, none of which needs another's result. An engine
/// that shares its rows with other processes overloads this, to add up all their sums at once.
template <class Engine, class Batched>
ROWAN_HD void sweep_batches(Engine& e, const Batched& step, Size count) {
  for (Size k = 0; k < count; ++k) e.sweep(step.batch(k));
}

/// The base of an Iteration whose iterations are all alike.
struct ShortRecurrence {
  ROWAN_HD static Size length() { return INT64_MAX; }
  static Size period() { return 1; }
};

}  // namespace rowan::detail
