// A reordering and scaling of a square matrix, found on the host.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "rowan/reorder.hpp"

namespace rowan::detail {

/// A matrix on the host.
struct Magnitudes {
  std::vector<std::int32_t> row_offsets, col_indices;
  /// Empty for a `Reordered`, which does not need them.
  std::vector<double> values;
};

/// Entry (k, l) of the result is entry (i, j) = (rows[k], cols[l]) of the original, times
/// 2^(row_exponents[i] + col_exponents[j]). An empty list changes nothing.
struct Transform {
  std::vector<std::int32_t> rows{}, cols{};
  std::vector<int> row_exponents{}, col_exponents{};
  /// For a description.
  std::string fact{};
};

Transform transform_for(const Reordered& options, const Magnitudes& a, const std::string& path);
Transform transform_for(const Matched& options, const Magnitudes& a, const std::string& path);
Transform transform_for(const Equilibrated& options, const Magnitudes& a, const std::string& path);

}  // namespace rowan::detail
