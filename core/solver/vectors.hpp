// What stands behind a Vectors.
#pragma once

#include <complex>
#include <vector>

#include "rowan/wrappers.hpp"

namespace rowan::detail {

struct VectorsData {
  Size rows = 0;
  Size cols = 0;
  /// Row by row.
  std::vector<std::complex<double>> values;
};

}  // namespace rowan::detail
