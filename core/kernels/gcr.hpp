// Restarted generalised conjugate residuals (Eisenstat, Elman and Schultz, 1983): each iteration
// adds the direction z = M r, and minimises the residual over all directions of the cycle.
//
// The textbook makes each A z orthogonal to the earlier ones, and takes z through the same sums.
// Flexible GMRES solves that same least-squares problem and leaves z alone, which spares a third of
// the traffic. So this is flexible GMRES, with the residual in place of the last basis vector.
#pragma once

#include <cstddef>

#include "core/kernels/gmres.hpp"

namespace rowan::detail {

struct GcrKernels;

namespace gcr {

/// t is the residual after j iterations over its norm, which the last rotation mixes from the t
/// before and basis vector j. z = m t, unless z is null.
template <class N>
struct Residual : Step<GcrKernels, N> {
  gmres::Basis<N> basis;
  Size j;
  Packed<N> t, z;
  Scaling<N> m;

  ROWAN_HD void operator()(At at, const Monitor& s) const {
    const auto problem = basis.problems[at.col];
    const N factor = m[at], newest = basis[j][at];
    N direction{};
    if (j == 0) {
      direction = times(1 / s.estimate, newest);
    } else {
      const Wide<N> weight = conjugate(problem.cosines()[j - 1]) / real_part(problem.norms()[j]);
      direction = cast<N>(weight) * newest - times(real_part(problem.sines()[j - 1]), t[at]);
    }
    t[at] = direction;
    if (z.data != nullptr) z[at] = factor * direction;
  }
};

template <class N>
struct Iteration : gmres::Cycle {
  using Number = N;

  Needs needs(const Workspace<N>& /*w*/) const {
    return {2 * restart + 2, Hessenberg<Wide<N>>::length(restart)};
  }

  template <class Engine>
  static void begin(Engine& /*e*/) {}

  // It moves 3 or 4 vectors more than GMRES, for Residual. t has d's place until the cycle ends.
  template <class Engine>
  void step(Engine& e, Size j) const {
    const Workspace<N>& w = e.workspace();
    const gmres::Basis<N> basis = gmres::basis_in(w, 1, restart);
    const Packed<N> t = w[0], z = directions(w)[j];
    e.sweep(Residual<N>{{}, basis, j, t, w.preconditioned ? Packed<N>{} : z, w.scaling});
    e.precondition(t, z);
    e.multiply(z, basis[j + 1]);
    gmres::orthogonalise(e, gmres::Extend<N>{{}, basis, j, basis[j + 1], {}, {}});
  }

  template <class Engine>
  void end(Engine& e) const {
    gmres::correct(e, directions(e.workspace()));
  }

 private:
  gmres::Basis<N> directions(const Workspace<N>& w) const {
    return gmres::basis_in(w, restart + 2, restart);
  }
};

template <class N>
using Kernels = List<Sweep<Residual<N>>>;

}  // namespace gcr

struct GcrKernels {
  static constexpr std::size_t id = 45;
  using Kernels = ForEachValue<gcr::Kernels>;
};

}  // namespace rowan::detail
