#include "benchmark/diffusion.hpp"

#include <array>
#include <cstdint>

#include "benchmark/generators.hpp"
#include "benchmark/parallel.hpp"
#include "rowan/problems.hpp"

namespace rowan::bench {
namespace {

/// Finite volumes: a face has the harmonic mean of `coefficient(cell, axis)` on its two sides.
template <class Coefficient>
Csr<double> diffusion(Size points, const Coefficient& coefficient) {
  Csr<double> a = poisson3d<double>(reference_executor(), points);
  const std::int32_t *offsets = a.row_offsets().data(), *cols = a.col_indices().data();
  double* values = a.mutable_values().data();
  const std::array<Size, 3> strides{1, points, points * points};
  for_pieces(a.rows(), 1 << 14, [&](Size first, Size last) {
    for (Size row = first; row < last; ++row) {
      const auto entry = [&](Size col) -> double& {
        Size k = offsets[row];
        while (cols[k] != col) ++k;
        return values[k];
      };
      double sum = 0;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const double own = coefficient(row, axis);
        for (const Size step : {-1, 1}) {
          const Size place = row / strides[axis] % points + step, col = row + step * strides[axis];
          const bool is_inside = place >= 0 && place < points;
          const double face = is_inside ? 2 / (1 / own + 1 / coefficient(col, axis)) : own;
          if (is_inside) entry(col) = -face;
          sum += face;
        }
      }
      entry(row) = sum;
    }
  });
  return a;
}

}  // namespace

Csr<double> anisotropic_diffusion(Size points) {
  return diffusion(points, [](Size /*cell*/, std::size_t axis) { return axis == 2 ? 1e-3 : 1; });
}

Csr<double> jumping_diffusion(Size points) {
  return diffusion(points, [points](Size cell, std::size_t /*axis*/) {
    Size box = 0;
    for (int axis = 0; axis < 3; ++axis, cell /= points) box = 8 * box + cell % points * 8 / points;
    const double share = uniform(static_cast<std::uint64_t>(box));
    return share < 1.0 / 3 ? 1 : share < 2.0 / 3 ? 1e2 : 1e4;
  });
}

}  // namespace rowan::bench
