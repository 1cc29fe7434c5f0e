// The two ends of a product with a distributed matrix: what a rank sends, and what it receives.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/kernels/list.hpp"
#include "core/kernels/sweep.hpp"

namespace rowan::detail {

struct HaloKernels;

namespace halo {

/// Row i of the message is row `rows[i]` of x.
template <class N>
struct Pack {
  using Family = HaloKernels;
  const std::int32_t* rows;
  View<const N> x;
  Packed<N> message;

  ROWAN_HD void operator()(At at) const { message[at] = x(rows[at.row], at.col); }
};

/// Adds alpha times row i of `terms` to row `rows[i]` of y. No row is named twice.
template <class N>
struct AddRows {
  using Family = HaloKernels;
  const std::int32_t* rows;
  N alpha;
  Packed<const N> terms;
  View<N> y;

  ROWAN_HD void operator()(At at) const { y(rows[at.row], at.col) += alpha * terms[at]; }
};

template <class N>
using Kernels = List<Map<Pack<N>>, Map<AddRows<N>>>;

}  // namespace halo

struct HaloKernels {
  static constexpr std::size_t id = 73;
  using Kernels = ForEachValue<halo::Kernels>;
};

}  // namespace rowan::detail
