// Poisson's equation and convection-diffusion, by finite differences.
#include <algorithm>
#include <cmath>

#include "core/base/instantiate.hpp"
#include "core/base/message.hpp"
#include "core/problems/grid.hpp"
#include "rowan/error.hpp"
#include "rowan/problems.hpp"

namespace rowan {
namespace {

using detail::GridVector;

detail::GridOperator upwind(std::string_view name, int dimensions, Size points,
                            const std::array<double, 3>& velocity) {
  detail::check_points(name, dimensions, points, 1);
  // The velocity times h: the weight of convection beside a diffusion of 1.
  std::array<double, 3> flow{};
  double diagonal = 2.0 * dimensions;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!std::isfinite(velocity[axis])) {
      throw ArgumentError(detail::message(name, ": the velocity is not finite"));
    }
    flow[axis] = velocity[axis] / static_cast<double>(points + 1);
    diagonal += std::abs(flow[axis]);
  }
  const auto entry = [flow, diagonal](const GridVector&, const GridVector& step, int, int) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      // Only the neighbour that the flow comes from has a share in the convection.
      if (step[axis] != 0) return -1 + std::min(static_cast<double>(step[axis]) * flow[axis], 0.0);
    }
    return diagonal;
  };
  return {name, dimensions, points, 1, detail::Neighbours::along_axes, entry};
}

}  // namespace

template <class V, class I>
detail::IfValue<V, Csr<V, I>> poisson2d(const Executor& exec, Size points) {
  return detail::assemble<V, I>(exec, upwind("poisson2d", 2, points, {}));
}

template <class V, class I>
detail::IfValue<V, Csr<V, I>> poisson3d(const Executor& exec, Size points) {
  return detail::assemble<V, I>(exec, upwind("poisson3d", 3, points, {}));
}

template <class V, class I>
detail::IfValue<V, Csr<V, I>> convection_diffusion2d(const Executor& exec, Size points,
                                                     const std::array<double, 2>& velocity) {
  return detail::assemble<V, I>(
      exec, upwind("convection_diffusion2d", 2, points, {velocity[0], velocity[1], 0}));
}

template <class V, class I>
detail::IfValue<V, Csr<V, I>> convection_diffusion3d(const Executor& exec, Size points,
                                                     const std::array<double, 3>& velocity) {
  return detail::assemble<V, I>(exec, upwind("convection_diffusion3d", 3, points, velocity));
}

#define ROWAN_INSTANTIATE(V, I)                                                  \
  template Csr<V, I> poisson2d<V, I>(const Executor&, Size);                     \
  template Csr<V, I> poisson3d<V, I>(const Executor&, Size);                     \
  template Csr<V, I> convection_diffusion2d<V, I>(const Executor&, Size,         \
                                                  const std::array<double, 2>&); \
  template Csr<V, I> convection_diffusion3d<V, I>(const Executor&, Size,         \
                                                  const std::array<double, 3>&);
ROWAN_FOR_EACH_VALUE_AND_INDEX(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan
