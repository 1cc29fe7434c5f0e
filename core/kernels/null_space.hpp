// The kernels that remove a vector's part in a null space.
#pragma once

#include <cstddef>

#include "core/kernels/list.hpp"
#include "core/kernels/sums.hpp"
#include "core/kernels/sweep.hpp"

namespace rowan::detail {

struct NullSpaceKernels;

namespace null_space {

/// Each column's part along the unit vector q.
template <class N>
struct Measure : Reduction<NullSpaceKernels, Wide<N>> {
  const N* q;
  View<const N> x;

  ROWAN_HD Wide<N> operator()(At at, const Wide<N>& /*state*/) const {
    return inner(q[at.row], x[at]);
  }
};

/// y = x without that part. y may be x.
template <class N>
struct Remove {
  using Family = NullSpaceKernels;
  const N* q;
  const Wide<N>* parts;
  View<const N> x;
  View<N> y;

  ROWAN_HD void operator()(At at) const {
    y[at] = cast<N>(cast<Wide<N>>(x[at]) - parts[at.col] * cast<Wide<N>>(q[at.row]));
  }
};

/// The squares of a column, and of what the projection has left of it.
using Share = Both<Squares, Squares>;

template <class N>
struct Compare : Reduction<NullSpaceKernels, Share> {
  View<const N> whole, rest;

  ROWAN_HD Share operator()(At at, const Share& /*state*/) const {
    return {Squares::of(whole[at]), Squares::of(rest[at])};
  }
};

/// Clears the columns of which only rounding is left. That may lie in the null space altogether.
template <class N>
struct Flush {
  using Family = NullSpaceKernels;
  using State = Share;
  using Sum = void;
  View<N> rest;

  ROWAN_HD static bool active(const Share& share) {
    const int exponent = share.first.exponent();
    return share.second.root(exponent) < 4 * epsilon<N> * share.first.root(exponent);
  }
  ROWAN_HD void operator()(At at, const Share& /*share*/) const { rest[at] = N{}; }
};

template <class N>
using Kernels = List<Sweep<Measure<N>>, Map<Remove<N>>, Sweep<Compare<N>>, Sweep<Flush<N>>>;

}  // namespace null_space

struct NullSpaceKernels {
  static constexpr std::size_t id = 38;
  using Kernels = ForEachValue<null_space::Kernels>;
};

}  // namespace rowan::detail
