// The vector operations.
#pragma once

#include <cstddef>

#include "core/kernels/list.hpp"
#include "core/kernels/sums.hpp"
#include "core/kernels/sweep.hpp"

namespace rowan::detail {

struct DenseKernels;

namespace dense {

/// x = value.
template <class N>
struct Fill {
  using Family = DenseKernels;
  N value;
  View<N> x;

  ROWAN_HD void operator()(At at) const { x[at] = value; }
};

/// y = x, bit for bit.
template <class N>
struct Copy {
  using Family = DenseKernels;
  View<const N> x;
  View<N> y;

  ROWAN_HD void operator()(At at) const { y[at] = x[at]; }
};

/// y = alpha x + beta y. With beta = 0, y is not read.
template <class N>
struct Axpby {
  using Family = DenseKernels;
  N alpha;
  View<const N> x;
  N beta;
  View<N> y;

  ROWAN_HD void operator()(At at) const { blend(alpha, x[at], beta, y[at]); }
};

/// Each column's sum of conj(x) y.
template <class N>
struct Dot : Reduction<DenseKernels, Wide<N>> {
  View<const N> x;
  View<const N> y;

  ROWAN_HD Wide<N> operator()(At at, const Wide<N>& /*state*/) const { return inner(x[at], y[at]); }
};

/// Each column's sum of |x|².
template <class N>
struct Norm : Reduction<DenseKernels, Squares> {
  View<const N> x;

  ROWAN_HD Squares operator()(At at, const Squares& /*state*/) const { return Squares::of(x[at]); }
};

template <class N>
using Kernels = List<Map<Fill<N>>, Map<Copy<N>>, Map<Axpby<N>>, Sweep<Dot<N>>, Sweep<Norm<N>>>;

}  // namespace dense

struct DenseKernels {
  static constexpr std::size_t id = 0;
  using Kernels = ForEachValue<dense::Kernels>;
};

}  // namespace rowan::detail
