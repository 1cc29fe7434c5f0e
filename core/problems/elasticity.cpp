// Linear elasticity with trilinear hexahedra.
//
// With the shape functions a and b of two nodes, the entry between their displacements i and j is
//   λ ∫ ∂ᵢa ∂ⱼb + μ ∫ ∂ⱼa ∂ᵢb + μ δᵢⱼ ∫ ∇a · ∇b.
// On a box, each integral is a product of three integrals of hat functions along the axes. These
// are kept as integers, so that the matrix is symmetric to the last bit and its zeros are exact.
#include <cmath>

#include "core/base/instantiate.hpp"
#include "core/matrix/csr.hpp"
#include "core/problems/grid.hpp"
#include "rowan/error.hpp"
#include "rowan/problems.hpp"

namespace rowan {
namespace {

using detail::GridVector;

/// Six times the integral of a hat function times the one `step` further on, over one element of
/// length 1 that lies on the given `side` (−1 or 1) of the first. Either may be differentiated.
Size element_integral(Size side, Size step, bool derive_first, bool derive_second) {
  if (step == -side) return 0;
  const Size first_slope = -side;
  const Size second_slope = step == 0 ? -side : side;
  if (derive_first && derive_second) return 6 * first_slope * second_slope;
  if (derive_first) return 3 * first_slope;
  if (derive_second) return 3 * second_slope;
  return step == 0 ? 2 : 1;
}

/// 216 ∫ ∂ᵢa ∂ⱼb / h, for the shape functions a of `node` and b of `node + step`.
double gradient_integral(Size points, const GridVector& node, const GridVector& step, int i,
                         int j) {
  Size product = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const Size position = node[static_cast<std::size_t>(axis)];
    const auto integral = [&](Size side) {
      return element_integral(side, step[static_cast<std::size_t>(axis)], axis == i, axis == j);
    };
    // Along x, one more element joins the first node to the clamped face.
    const bool element_before = position > 0 || axis == 0;
    const bool element_after = position < points - 1;
    product *= (element_before ? integral(-1) : 0) + (element_after ? integral(1) : 0);
  }
  return static_cast<double>(product);
}

detail::GridOperator stiffness(Size points, const ElasticMaterial& material) {
  detail::check_points("elasticity3d", 3, points, 2);
  const double modulus = material.youngs_modulus;
  const double ratio = material.poisson_ratio;
  if (!std::isfinite(modulus) || modulus <= 0) {
    throw ArgumentError("elasticity3d: youngs_modulus must be finite and above 0");
  }
  if (!std::isfinite(ratio) || ratio <= -1 || ratio >= 0.5) {
    throw ArgumentError("elasticity3d: poisson_ratio must be above -1 and below 0.5");
  }
  // Lamé's parameters, times the h / 216 that the integrals lack.
  const double scaled = modulus / (216 * static_cast<double>(points));
  const double lambda = scaled * ratio / ((1 + ratio) * (1 - 2 * ratio));
  const double mu = scaled / (2 * (1 + ratio));
  const auto entry = [=](const GridVector& node, const GridVector& step, int i, int j) {
    const auto integral = [&](int k, int l) { return gradient_integral(points, node, step, k, l); };
    const double trace = i == j ? integral(0, 0) + integral(1, 1) + integral(2, 2) : 0;
    return lambda * integral(i, j) + mu * (integral(j, i) + trace);
  };
  return {"elasticity3d", 3, points, 3, detail::Neighbours::all, entry};
}

}  // namespace

template <class V, class I>
detail::IfValue<V, Csr<V, I>> elasticity3d(const Executor& exec, Size points,
                                           const ElasticMaterial& material) {
  return detail::assemble<V, I>(exec, stiffness(points, material));
}

template <class V>
Dense<V> elasticity3d_coordinates(const Executor& exec, Size points) {
  detail::check_points("elasticity3d_coordinates", 3, points, 2);
  const auto result = Dense<V>::uninitialized(detail::host_for(exec), points * points * points, 3);
  for (Size k = 0; k < result.rows(); ++k) {
    V* row = result.data() + k * result.stride();
    for (const Size steps : {k % points + 1, k / points % points, k / points / points}) {
      *row++ = static_cast<Real<V>>(static_cast<double>(steps) / static_cast<double>(points));
    }
  }
  return exec.is_host() ? result : result.to(exec);
}

#define ROWAN_INSTANTIATE(V, I) \
  template Csr<V, I> elasticity3d<V, I>(const Executor&, Size, const ElasticMaterial&);
ROWAN_FOR_EACH_VALUE_AND_INDEX(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

#define ROWAN_INSTANTIATE_COORDINATES(V) \
  template Dense<V> elasticity3d_coordinates(const Executor&, Size);
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE_COORDINATES)
#undef ROWAN_INSTANTIATE_COORDINATES

}  // namespace rowan
