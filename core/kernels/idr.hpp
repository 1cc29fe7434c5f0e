// IDR(s) with biorthogonal vectors (van Gijzen and Sonneveld, 2011), preconditioned from the right:
// the steps and the iteration. A round has s iterations that each replace one pair g = A u, and
// make r orthogonal to one more shadow vector; and a last one that enters the next, smaller space.
//
// One pass takes all of a new g's inner products, and the scalars work out what Gram-Schmidt would
// have found (Collignon and van Gijzen, 2011). The shadow vectors are not stored: their entries are
// hashes of the row, and each cycle has others.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "core/kernels/bicgstab.hpp"
#include "core/kernels/recurrence_tuning.hpp"

namespace rowan::detail {

struct IdrKernels;

namespace idr {

/// The shadow vectors that one hash, and so one pass, serves.
inline constexpr int batch_size = 4;

/// One column's small arrays, where P is the shadow vectors. W is a wide type.
template <class W>
struct Projections {
  W* data;
  Size s;

  ROWAN_HD static Size length(Size s) { return s * (s + 2); }

  /// Pᴴ r.
  ROWAN_HD W* of_r() const { return data; }
  /// The multiples of the last round's g that make r orthogonal to P.
  ROWAN_HD W* weights() const { return data + s; }
  /// From row k on, Pᴴ g of pair k. Above, where that is 0: the multiples of the earlier pairs
  /// whose subtraction made it so.
  ROWAN_HD W* of_g(Size k) const { return data + (2 + k) * s; }

  /// Substitutes forward with the pairs from `first` to before `last`. Those rows of x become the
  /// pairs' multiples, and the later rows what is left.
  ROWAN_HD void eliminate(W* x, Size first, Size last) const {
    for (Size k = first; k < last; ++k) {
      const W multiple = x[k] = x[k] / of_g(k)[k];
      for (Size i = k + 1; i < s; ++i) x[i] -= multiple * of_g(k)[i];
    }
  }
};

template <class N>
struct Pair {
  N g{}, u{};
};

/// A weighted sum of the pairs from `first` to before `last`. A half that is not wanted stays 0.
template <class N>
struct Terms {
  const Wide<N>* weights;
  Size first, last;
  bool wants_g = true, wants_u = true;
};

/// The s pairs, and every column's projections.
template <class N>
struct Space {
  N* data;
  Size pitch;
  Wide<N>* scalars;
  Size s;

  ROWAN_HD Packed<N> g(Size k) const { return {data + 2 * k * pitch}; }
  ROWAN_HD Packed<N> u(Size k) const { return {data + (2 * k + 1) * pitch}; }
  ROWAN_HD Projections<Wide<N>> projections(Size col) const {
    return {scalars + col * Projections<Wide<N>>::length(s), s};
  }
  /// The pairs that the last round has left.
  ROWAN_HD Size inherited(const Monitor& state) const {
    return state.iterations - state.cycle_start < s ? 0 : s;
  }

  ROWAN_HD Pair<N> sum_of(const Terms<N>& terms, At at) const {
    Pair<N> sum;
    for (Size k = terms.first; k < terms.last; ++k) {
      if (terms.wants_g) sum.g += cast<N>(terms.weights[k]) * g(k)[at];
      if (terms.wants_u) sum.u += cast<N>(terms.weights[k]) * u(k)[at];
    }
    return sum;
  }
};

/// Takes the inner products of x with the batch of shadow vectors from `first` on. x is pair k's g,
/// or r if k is −1. After the last batch come alpha, and the weights for pair k + 1.
template <class N>
struct Project : Step<IdrKernels, N, Several<Wide<N>, batch_size>> {
  using Sums = Several<Wide<N>, batch_size>;
  Space<N> space;
  Packed<N> x;
  Size k;
  Size first;
  Size first_row;

  ROWAN_HD Sums operator()(At at, const Monitor& s) const {
    const std::uint64_t bits =
        krylov::Fingerprint<N>::mix(static_cast<double>(s.cycle_start * space.s + first),
                                    static_cast<std::uint64_t>(first_row + at.row));
    const auto entry = cast<Wide<N>>(x[at]);
    Sums terms;
    for (int i = 0; i < batch_size; ++i) {
      // Each word leads with 16 bits of its own.
      const auto word =
          static_cast<std::int32_t>(static_cast<std::uint32_t>(bits << (16 * i) >> 32));
      terms.sums[i] = (word * 0x1p-31) * entry;
    }
    return terms;
  }
  ROWAN_HD void finish(KrylovState<N>& s, Size col, const Sums& total) const {
    const auto scalars = space.projections(col);
    Wide<N>* const found = k < 0 ? scalars.of_r() : scalars.of_g(k);
    for (int i = 0; i < batch_size; ++i) {
      if (first + i < space.s) found[first + i] = total.sums[i];
    }
    if (first + batch_size < space.s) return;
    if (s.first_of_cycle()) s.omega = cast<Wide<N>>(1.0);
    if (k >= 0) {
      scalars.eliminate(found, 0, k);
      if (!bicgstab::divides(s, found[k])) return;
      scalars.eliminate(scalars.of_r(), k, k + 1);
      s.alpha = scalars.of_r()[k];
    }
    for (Size i = k + 1; i < space.s; ++i) scalars.weights()[i] = scalars.of_r()[i];
    scalars.eliminate(scalars.weights(), k + 1, space.inherited(s));
  }
};

enum class Part { first_half, second_half, whole };

/// v = r − the weighted g, and pair k's u = omega M v + the weighted u. A preconditioner with a
/// pass of its own comes between the two halves: one takes r to v, and the other M v to u.
template <class N>
struct Direction : Step<IdrKernels, N> {
  Space<N> space;
  Packed<N> from, to;
  Scaling<N> m;
  Size k;
  Part part;

  ROWAN_HD Terms<N> terms(const Monitor& s, Size col) const {
    return {space.projections(col).weights(), k, space.inherited(s), part != Part::second_half,
            part != Part::first_half};
  }
  ROWAN_HD void operator()(At at, const KrylovState<N>& s) const {
    store(at, s, space.sum_of(terms(s, at.col), at));
  }
  ROWAN_HD void store(At at, const KrylovState<N>& s, Pair<N> sum) const {
    const N factor = m[at], rest = from[at] - sum.g;
    to[at] = part == Part::first_half ? rest : sum.u + cast<N>(s.omega) * (factor * rest);
  }
};

/// alpha = omega = (t, r) / (t, t), or longer.
template <class N>
struct Omega : DotAndSquares<IdrKernels, N> {
  ROWAN_HD static void finish(KrylovState<N>& s, Size /*col*/, const DotSums<N>& sum) {
    const double norm = sum.second.root(), size = magnitude(sum.first);
    if (!bicgstab::divides(s, norm)) return;
    const Wide<N> phase = size == 0 ? cast<Wide<N>>(1.0) : conjugate(sum.first) / size;
    const double along = std::fmax(size / norm, recurrence_tuning::least_cosine * s.estimate);
    s.alpha = s.omega = (along / norm) * phase;
  }
};

/// Subtracts the first `earlier` pairs from g and u; then d += alpha u and r −= alpha g. With a
/// scaling it leaves z = m r. u may be r.
template <class N>
struct Update : Step<IdrKernels, N, double> {
  Space<N> space;
  Packed<N> d, r, g, u;
  Size earlier;
  Packed<N> z;
  Scaling<N> m;

  ROWAN_HD Terms<N> terms(const Monitor& /*s*/, Size col) const {
    return {space.projections(col).of_g(earlier), 0, earlier};
  }
  ROWAN_HD double operator()(At at, const KrylovState<N>& s) const {
    return store(at, s, space.sum_of(terms(s, at.col), at));
  }
  ROWAN_HD double store(At at, const KrylovState<N>& s, Pair<N> sum) const {
    const N factor = m[at], alpha = cast<N>(s.alpha), correction = d[at];
    const N new_g = g[at] - sum.g, new_u = u[at] - sum.u, residual = r[at] - alpha * new_g;
    if (earlier > 0) {
      g[at] = new_g;
      u[at] = new_u;
    }
    d[at] = correction + alpha * new_u;
    r[at] = residual;
    if (m) z[at] = factor * residual;
    return real_part(inner(residual, residual));
  }
  ROWAN_HD static void finish(Monitor& s, Size /*col*/, double sum) { s.advance(std::sqrt(sum)); }
};

template <class N>
struct Iteration : ShortRecurrence {
  using Number = N;

  Size s;
  /// Among the rows of all ranks, which must not share the shadow vectors' entries.
  Size first_row;

  Needs needs(const Workspace<N>& w) const {
    return {2 * s + (w.preconditioned || w.scaling ? 4 : 3), Projections<Wide<N>>::length(s)};
  }
  Size period() const { return s + 1; }

  template <class Engine>
  static void begin(Engine& /*e*/) {}

  // Besides the product, iteration k of a round reads each pair once, in Direction or in Update,
  // and moves 11 more vectors; the last one moves 6. That is 16 on average for s = 4, and 17.4 with
  // Jacobi. Another preconditioner makes it 18 besides its own.
  template <class Engine>
  void step(Engine& e, Size j) const {
    const Workspace<N>& w = e.workspace();
    const Space<N> space{w[3].data, w.pitch, w.scalars, s};
    const Packed<N> d = w[0], r = w[1], v = w[2];
    const Packed<N> z = w.scaling ? w[2 * s + 3] : w.room_for(r, 2 * s + 3);
    const Size k = j % period();
    const auto project = [&](Packed<N> x, Size pair) {
      for (Size i = 0; i < s; i += batch_size)
        e.sweep(Project<N>{{}, space, x, pair, i, first_row});
    };

    if (k == s) {
      e.precondition(r, z);
      e.multiply(z, v, Omega<N>{{{}, r, v}});
      return e.sweep(Update<N>{{}, space, d, r, v, z, 0, {}, {}});
    }
    if (k == 0) project(r, -1);
    if (w.preconditioned) {
      e.sweep(Direction<N>{{}, space, r, v, {}, k, Part::first_half});
      e.precondition(v, z);
      e.sweep(Direction<N>{{}, space, z, space.u(k), {}, k, Part::second_half});
    } else {
      e.sweep(Direction<N>{{}, space, r, space.u(k), w.scaling, k, Part::whole});
    }
    e.multiply(space.u(k), space.g(k));
    project(space.g(k), k);
    const Scaling<N> for_omega = k == s - 1 ? w.scaling : Scaling<N>{};
    e.sweep(Update<N>{{}, space, d, r, space.g(k), space.u(k), k, z, for_omega});
  }

  template <class Engine>
  static void end(Engine& /*e*/) {}
};

template <class N>
using Kernels = List<Sweep<Project<N>>, Sweep<Direction<N>>, Sweep<Omega<N>>,
                     Sweep<Gather<Omega<N>>>, Sweep<Update<N>>>;

}  // namespace idr

struct IdrKernels {
  static constexpr std::size_t id = 44;
  using Kernels = ForEachValue<idr::Kernels>;
};

}  // namespace rowan::detail
