// The order of rows that makes the product of a matrix's diagonal largest, found on the host.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace rowan::detail {

struct Matching {
  /// The row that goes to the diagonal in each column.
  std::vector<std::int32_t> rows;
  /// With entry (i, j) of the original matrix times 2^(row_exponents[i] + col_exponents[j]), the
  /// matched entries lie within a factor of 2 of 1, and none is above 2.
  std::vector<int> row_exponents, col_exponents;
};

/// For a square pattern and the magnitudes of its entries, of which zeros count as absent. Throws
/// NumericalError, which names `path` and a row, for one that is not finite or if the matrix is
/// structurally singular.
Matching heaviest_matching(std::span<const std::int32_t> row_offsets,
                           std::span<const std::int32_t> col_indices,
                           std::span<const double> magnitudes, const std::string& path);

}  // namespace rowan::detail
