// What stands behind a Vectors.
#pragma once

#include <complex>
#include <vector>

#include "core/base/access.hpp"
#include "rowan/wrappers.hpp"

namespace rowan::detail {

struct VectorsData {
  Size rows = 0;
  Size cols = 0;
  /// Row by row.
  std::vector<std::complex<double>> values;
};

/// Null if there are no vectors.
inline const VectorsData* data_of(const Vectors& vectors) {
  const VectorsData* data = Access::impl(vectors).get();
  return data != nullptr && data->cols > 0 ? data : nullptr;
}

}  // namespace rowan::detail
