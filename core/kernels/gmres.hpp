// Restarted GMRES (Saad and Schultz, 1986), preconditioned from the right: the steps and the
// iteration.
//
// The basis is read twice an iteration, as in classical Gram-Schmidt: once for the inner products,
// and once to subtract. But the first pass also measures how far the last basis vector is from
// orthogonal to the others, and the weights make up for that. They are then those of modified
// Gram-Schmidt, with which GMRES is backward stable (Swirydowicz, Langou, Ananthan, Yang and
// Thomas, "Low synchronization Gram-Schmidt and generalized minimal residual algorithms", 2021).
// No pass normalises a vector: its entries are kept near 1, and the small problem has its norm.
#pragma once

#include <cfloat>
#include <cmath>
#include <cstddef>
#include <type_traits>

#include "core/kernels/hessenberg.hpp"
#include "core/kernels/krylov.hpp"

namespace rowan::detail {

struct GmresKernels;

namespace gmres {

/// The basis vectors that one pass takes. More would spill their sums out of registers.
inline constexpr int batch_size = 8;

/// Stands for the value type N where the basis is kept in single precision. A type parameter named
/// T may be either.
template <class N>
struct Narrow;

template <class T>
struct Precisions {
  using Number = T;
  using Stored = T;
};
template <class N>
struct Precisions<Narrow<N>> {
  using Number = N;
  using Stored = std::conditional_t<is_complex<N>, Complex<float>, float>;
};

template <class T>
using NumberOf = typename Precisions<T>::Number;
template <class T>
using StoredOf = typename Precisions<T>::Stored;
template <class T>
inline constexpr bool is_narrow = !std::is_same_v<T, NumberOf<T>>;

/// Every column's small problem.
template <class N>
struct Problems {
  Wide<N>* scalars;
  Size restart;

  ROWAN_HD Hessenberg<Wide<N>> operator[](Size col) const {
    return {scalars + col * Hessenberg<Wide<N>>::length(restart), restart};
  }
};

/// The Krylov basis, each vector contiguous.
template <class T>
struct Basis {
  StoredOf<T>* data;
  Size pitch;
  Problems<NumberOf<T>> problems;

  ROWAN_HD Packed<StoredOf<T>> operator[](Size k) const { return {data + k * pitch}; }
};

/// The basis that starts at the workspace's vector `first`.
template <class N>
ROWAN_HD Basis<N> basis_in(const Workspace<N>& w, Size first, Size restart) {
  return {w[first].data, w.pitch, {w.scalars, restart}};
}

/// The largest real or imaginary part, as a Sum.
struct Largest {
  double value = 0;

  template <class N>
  ROWAN_HD static Largest of(N a) {
    return Largest{std::fabs(real_part(a))} + Largest{std::fabs(imag_part(a))};
  }
  friend ROWAN_HD Largest operator+(Largest a, Largest b) {
    return {a.value > b.value ? a.value : b.value};
  }
};

/// z = m u.
template <class N>
struct Scale : Step<GmresKernels, N> {
  Packed<N> u, z;
  Scaling<N> m;

  ROWAN_HD void operator()(At at, const Monitor& /*s*/) const { z[at] = m[at] * u[at]; }
};

/// A batch's inner products with the new vector w, and then with vector j.
template <class N>
using BatchSums = Both<Several<Wide<N>, 2 * batch_size>, Largest>;

/// Takes those for the batch from vector `first` on. The state's beta gets the size of w's entries.
template <class T>
struct Project : Step<GmresKernels, NumberOf<T>, BatchSums<NumberOf<T>>> {
  using N = NumberOf<T>;
  Basis<T> basis;
  Size j;
  Packed<N> w;
  Size first;

  ROWAN_HD Project batch(Size k) const { return {{}, basis, j, w, k * batch_size}; }

  /// A short batch repeats vector j, so that the loops over a batch have no branch.
  ROWAN_HD Packed<StoredOf<T>> vector(int k) const { return basis[first + k < j ? first + k : j]; }

  ROWAN_HD BatchSums<N> operator()(At at, const Monitor& /*s*/) const {
    const N fresh = w[at], last = cast<N>(basis[j][at]);
    BatchSums<N> terms{{}, Largest::of(fresh)};
    for (int k = 0; k < batch_size; ++k) {
      const N u = cast<N>(vector(k)[at]);
      terms.first.sums[k] = inner(u, fresh);
      terms.first.sums[batch_size + k] = inner(u, last);
    }
    return terms;
  }
  ROWAN_HD void finish(KrylovState<N>& s, Size col, const BatchSums<N>& total) const {
    const auto problem = basis.problems[col];
    for (int k = 0; k < batch_size; ++k) {
      if (first + k > j) continue;
      problem.dots()[first + k] = total.first.sums[k];
      problem.overlaps()[first + k] = total.first.sums[batch_size + k];
    }
    s.beta = cast<Wide<N>>(std::fmax(total.second.value, is_single<N> ? FLT_MIN : DBL_MIN));
  }
};

/// Turns the inner products into the weights to subtract, and into column j of the small problem.
/// Its rows are the basis vectors before j, and `finish` does vector j.
template <class N>
struct Weigh : Step<GmresKernels, N, Wide<N>> {
  using W = Wide<N>;
  Problems<N> problems;
  Size j;

  ROWAN_HD W operator()(At at, const Monitor& /*s*/) const {
    const auto problem = problems[at.col];
    const Size k = at.row;
    const double norm = real_part(problem.norms()[j]);
    const double ratio = real_part(problem.norms()[k]) / norm;
    const W dot = problem.dots()[k];
    W weight{}, overlap{};
    for (Size i = 0; i <= k; ++i) weight += problem.inverse(k, i) * problem.dots()[i];
    for (Size i = k; i < j; ++i) overlap -= inner(problem.overlaps()[i], problem.inverse(i, k));
    problem.weights()[k] = weight;
    problem.column(j)[k] = ratio * weight;
    return (problem.inverse(j, k) = overlap / (norm * norm)) * dot;
  }
  ROWAN_HD void finish(Monitor& s, Size col, W sum) const {
    const auto problem = problems[col];
    if (j == 0) problem.rhs()[0] = problem.norms()[0] = cast<W>(s.estimate);
    const double norm = real_part(problem.norms()[j]);
    const double diagonal = 1 / (norm * norm);
    problem.column(j)[j] = problem.weights()[j] = sum + diagonal * problem.dots()[j];
    problem.inverse(j, j) = cast<W>(diagonal);
  }
};

/// The weighted sum of the first `count` basis vectors, in one entry.
template <class T>
ROWAN_HD NumberOf<T> combination(const Basis<T>& basis, Size count, At at) {
  using N = NumberOf<T>;
  const Wide<N>* weights = basis.problems[at.col].weights();
  N sum{};
  for (Size k = 0; k < count; ++k) sum += cast<N>(weights[k]) * cast<N>(basis[k][at]);
  return sum;
}

/// Makes the next basis vector of w, which may be in its place, and extends the small problem. With
/// a scaling or a narrow basis, z = m times that vector.
template <class T>
struct Extend : Step<GmresKernels, NumberOf<T>, double> {
  using N = NumberOf<T>;
  Basis<T> basis;
  Size j;
  Packed<N> w, z;
  Scaling<N> m;

  ROWAN_HD double operator()(At at, const KrylovState<N>& s) const {
    return store(at, s, combination(basis, j + 1, at));
  }
  ROWAN_HD double store(At at, const KrylovState<N>& s, N projection) const {
    const N factor = m[at];
    const auto stored = cast<StoredOf<T>>(krylov::times(1 / real_part(s.beta), w[at] - projection));
    const N u = cast<N>(stored);
    if (is_narrow<T> || m) z[at] = factor * u;
    basis[j + 1][at] = stored;
    return real_part(inner(u, u));
  }
  ROWAN_HD void finish(KrylovState<N>& s, Size col, double sum) const {
    const auto problem = basis.problems[col];
    const double norm = std::sqrt(sum);
    const double below = real_part(s.beta) * (norm / real_part(problem.norms()[j]));
    problem.norms()[j + 1] = cast<Wide<N>>(norm);
    const double noise = 2 * epsilon<N> * (problem.rotate(j) + below);
    const double pivot = std::hypot(magnitude(problem.column(j)[j]), below);
    if (!is_finite(noise)) return s.pause(Status::not_finite);
    // A is singular on this space. The new column would add only a huge multiple of noise.
    if (pivot <= noise) return s.pause(Status::breakdown);
    // Below the rounding of a narrow basis, the small problem's residual is no longer the system's.
    const double least = is_narrow<T> ? FLT_EPSILON * real_part(problem.norms()[0]) : 0;
    s.advance(std::fmax(problem.eliminate(j, below, pivot), least));
    // That is reached, or nothing is left of w to make a basis vector of.
    if (s.iterating() && (s.estimate <= least || below <= noise)) s.pause(Status::max_iterations);
  }
};

/// Solves the small problem. It has no work on rows.
template <class N>
struct Solve : Step<GmresKernels, N, double> {
  Problems<N> problems;

  ROWAN_HD static bool active(const Monitor& s) { return !s.done(); }
  ROWAN_HD double operator()(At /*at*/, const Monitor& /*s*/) const { return 0; }
  ROWAN_HD void finish(Monitor& s, Size col, double /*sum*/) const {
    problems[col].back_substitute(s.iterations - s.cycle_start);
  }
};

/// u = m times the weighted sum of the basis vectors that this column has built.
template <class T>
struct Combine : Step<GmresKernels, NumberOf<T>> {
  Basis<T> basis;
  Packed<NumberOf<T>> u;
  Scaling<NumberOf<T>> m;

  ROWAN_HD static bool active(const Monitor& s) { return !s.done(); }
  ROWAN_HD void operator()(At at, const Monitor& s) const {
    u[at] = m[at] * combination(basis, s.iterations - s.cycle_start, at);
  }
};

/// Makes the next basis vector of the product w, by way of `extend`.
template <class Engine, class T>
ROWAN_HD void orthogonalise(Engine& e, const Extend<T>& extend) {
  sweep_batches(e, Project<T>{{}, extend.basis, extend.j, extend.w, 0}, extend.j / batch_size + 1);
  e.scalar_sweep(extend.j, Weigh<NumberOf<T>>{{}, extend.basis.problems, extend.j});
  e.sweep(extend);
}

/// Ends a cycle with d = the best combination of the vectors that A was applied to.
template <class Engine, class N>
ROWAN_HD void correct(Engine& e, const Basis<N>& directions) {
  e.scalar_sweep(0, Solve<N>{{}, directions.problems});
  e.sweep(Combine<N>{{}, directions, e.workspace()[0], {}});
}

/// Likewise where those were M times the basis. A preconditioner with a pass takes vector `spare`.
template <class Engine, class T>
ROWAN_HD void correct_through_m(Engine& e, const Basis<T>& basis, Size spare) {
  const Workspace<NumberOf<T>>& w = e.workspace();
  e.scalar_sweep(0, Solve<NumberOf<T>>{{}, basis.problems});
  e.sweep(Combine<T>{{}, basis, w.room_for(w[0], spare), w.scaling});
  e.precondition(w.room_for(w[0], spare), w[0]);
}

/// With a preconditioner that is not linear, M v is kept for every basis vector v, and the
/// correction is made of those (Saad's flexible GMRES, 1993).
struct Cycle {
  Size restart;
  /// Whether to do so for any preconditioner but a scaling.
  bool flexible = false;

  ROWAN_HD Size length() const { return restart; }
  Size period() const { return restart; }

  template <class N>
  ROWAN_HD bool keeps_directions(const Workspace<N>& w) const {
    return w.preconditioned && (flexible || w.varies);
  }
};

template <class N>
struct Iteration : Cycle {
  using Number = N;

  // The residual is the first basis vector.
  Needs needs(const Workspace<N>& w) const {
    const Size spares = keeps_directions(w) ? restart : w.preconditioned || w.scaling ? 1 : 0;
    return {spare() + spares, Hessenberg<Wide<N>>::length(restart)};
  }

  template <class Engine>
  ROWAN_HD void begin(Engine& e) const {
    const Workspace<N>& w = e.workspace();
    if (w.scaling) e.sweep(Scale<N>{{}, w[1], w[spare()], w.scaling});
  }

  // Besides the product, iteration j reads its j + 1 basis vectors twice. Each batch reads 2 more,
  // but the last only 1; Extend reads and writes w, and Jacobi adds 2. That is 39 vectors on
  // average in a cycle of 30, where modified Gram-Schmidt in separate passes moves 84.
  template <class Engine>
  ROWAN_HD void step(Engine& e, Size j) const {
    const Workspace<N>& w = e.workspace();
    const Basis<N> basis = basis_in(w, 1, restart);
    const Packed<N> z =
        w.scaling ? w[spare()] : w.room_for(basis[j], spare() + (keeps_directions(w) ? j : 0));
    e.precondition(basis[j], z);
    e.multiply(z, basis[j + 1]);
    orthogonalise(e, Extend<N>{{}, basis, j, basis[j + 1], z, w.scaling});
  }

  template <class Engine>
  ROWAN_HD void end(Engine& e) const {
    const Workspace<N>& w = e.workspace();
    if (keeps_directions(w)) return correct(e, basis_in(w, spare(), restart));
    correct_through_m(e, basis_in(w, 1, restart), spare());
  }

 private:
  ROWAN_HD Size spare() const { return restart + 2; }
};

/// The first basis vector is r, rounded; and z = m times that.
template <class N>
struct Round : Step<GmresKernels, N> {
  Basis<Narrow<N>> basis;
  Packed<N> r, z;
  Scaling<N> m;

  ROWAN_HD void operator()(At at, const Monitor& /*s*/) const {
    const N factor = m[at];
    z[at] = factor * cast<N>(basis[0][at] = cast<StoredOf<Narrow<N>>>(r[at]));
  }
};

/// GMRES on a basis in single precision (Aliaga, Anzt, Grützmacher, Quintana-Ortí and Tomás, 2023).
/// Vector 1 takes the products, and vector 2 has the last basis vector in the type N.
template <class N>
struct NarrowIteration : Cycle {
  using Number = N;

  Needs needs(const Workspace<N>& w) const {
    const Size spares = keeps_directions(w) ? restart : w.preconditioned ? 1 : 0;
    return {spare() + spares, Hessenberg<Wide<N>>::length(restart)};
  }

  template <class Engine>
  void begin(Engine& e) const {
    const Workspace<N>& w = e.workspace();
    e.sweep(Round<N>{{}, basis(w), w[1], w[2], w.scaling});
  }

  // It moves 22 vectors of N on average in a cycle of 30, against 39.
  template <class Engine>
  void step(Engine& e, Size j) const {
    const Workspace<N>& w = e.workspace();
    const Packed<N> product = w[1], last = w[2];
    const Packed<N> z = w.room_for(last, spare() + (keeps_directions(w) ? j : 0));
    e.precondition(last, z);
    e.multiply(z, product);
    orthogonalise(e, Extend<Narrow<N>>{{}, basis(w), j, product, last, w.scaling});
  }

  template <class Engine>
  void end(Engine& e) const {
    const Workspace<N>& w = e.workspace();
    if (keeps_directions(w)) return correct(e, basis_in(w, spare(), restart));
    correct_through_m(e, basis(w), spare());
  }

 private:
  /// Two of the restart + 1 basis vectors fit in one of the workspace's.
  Size spare() const { return 3 + (restart + 2) / 2; }
  Basis<Narrow<N>> basis(const Workspace<N>& w) const {
    return {reinterpret_cast<StoredOf<Narrow<N>>*>(w[3].data), w.pitch, {w.scalars, restart}};
  }
};

template <class N>
using Kernels = List<Sweep<Scale<N>>, Sweep<Project<N>>, Sweep<Weigh<N>>, Sweep<Extend<N>>,
                     Sweep<Solve<N>>, Sweep<Combine<N>>>;

template <class N>
using NarrowKernels = List<Sweep<Round<N>>, Sweep<Project<Narrow<N>>>, Sweep<Extend<Narrow<N>>>,
                           Sweep<Combine<Narrow<N>>>>;

}  // namespace gmres

struct GmresKernels {
  static constexpr std::size_t id = 6;
  using Kernels = Join<ForEachValue<gmres::Kernels>, gmres::NarrowKernels<double>,
                       gmres::NarrowKernels<Complex<double>>>;
};

}  // namespace rowan::detail
