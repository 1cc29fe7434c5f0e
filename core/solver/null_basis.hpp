// The basis of a null space, made ready on the host.
#pragma once

#include <complex>
#include <string>
#include <vector>

#include "rowan/wrappers.hpp"

namespace rowan::detail {

struct NullBasis {
  /// Orthonormal.
  std::vector<std::vector<std::complex<double>>> vectors;
  /// As many rows, on which no vector of the space is zero throughout.
  std::vector<Size> anchors;
};

/// Throws DimensionError for vectors of another length, and ArgumentError for ones that are
/// dependent, not finite, or complex in a `real` system. The errors name `path`.
NullBasis null_basis(const Vectors& basis, Size rows, bool real, const std::string& path);

}  // namespace rowan::detail
