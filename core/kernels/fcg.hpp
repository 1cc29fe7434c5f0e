// Flexible conjugate gradients (Notay, 2000), with one direction kept: CG whose new direction is
// made conjugate to the last one by measurement. Each step then lowers the error in A's norm,
// whatever the preconditioner returns.
#pragma once

#include <cstddef>

#include "core/kernels/cg.hpp"

namespace rowan::detail {

struct FcgKernels;

namespace fcg {

/// rho = (r, z), and beta = −(q, z) / (p, q), where the state's omega has (p, q). Unlike in CG,
/// rho may change its sign: alpha then does too.
template <class N>
struct Rho : Step<FcgKernels, N, Both<double, double>> {
  Packed<N> r, q, z;

  ROWAN_HD Both<double, double> operator()(At at, const Monitor& /*s*/) const {
    return {real_part(inner(r[at], z[at])), real_part(inner(q[at], z[at]))};
  }
  ROWAN_HD static void finish(KrylovState<N>& s, Size /*col*/, const Both<double, double>& sum) {
    if (!cg::keeps_sign(s, sum.first, sum.first)) return;
    s.beta = cast<Wide<N>>(s.first_of_cycle() ? 0.0 : -sum.second / real_part(s.omega));
    s.rho = cast<Wide<N>>(sum.first);
  }
};

template <class N>
struct Iteration : cg::Iteration<N> {
  // It moves one vector more than CG, for Rho. A scaling does not vary, so with one it is CG.
  template <class Engine>
  static void step(Engine& e, Size j) {
    const Workspace<N>& w = e.workspace();
    if (!w.preconditioned) return cg::Iteration<N>::step(e, j);
    const Packed<N> d = w[0], r = w[1], p = w[2], q = w[3], z = w[4];
    e.precondition(r, z, Rho<N>{{}, r, q, z});
    e.sweep(cg::Direction<N>{{}, d, p, z, {}});
    e.multiply(p, q, cg::Alpha<N>{{{}, p, q}});
    e.sweep(cg::Update<N>{{}, r, q, {}, false});
  }
};

template <class N>
using Kernels = List<Sweep<Rho<N>>>;

}  // namespace fcg

struct FcgKernels {
  static constexpr std::size_t id = 40;
  using Kernels = ForEachValue<fcg::Kernels>;
};

}  // namespace rowan::detail
