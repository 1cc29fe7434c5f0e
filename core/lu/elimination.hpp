// The LU factorization with pivoting, on the host.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/lu/plan.hpp"
#include "rowan/array.hpp"

namespace rowan::detail::lu {

/// P R A C Q = L U, for the plan's scales R and C and its order of columns Q.
template <class V>
struct HostFactors {
  /// The row of A that is the k-th pivot.
  std::vector<Index> rows;
  double multiplications;
  /// L without its unit diagonal, plus U, by sorted rows. The pattern depends on the pivots, and
  /// not on which values happen to be zero.
  Array<Index> row_offsets;
  Array<Index> col_indices;
  Array<V> values;
};

/// Is told now and then what the columns so far have cost. False gives up.
using GoesOn = std::function<bool(const Cost& cost)>;

/// The plan's row is a column's pivot if it is `threshold` times the largest candidate, and else
/// another large one is. Dense products go to the BLAS of `exec` if that is on the host. Throws as
/// `refuse_pivot` and `check_fill` do.
template <class V>
std::optional<HostFactors<V>> eliminate(const Executor& exec, HostPattern pattern, const V* values,
                                        const Plan& plan, double threshold, const GoesOn& goes_on,
                                        const std::string& path);

/// Throws NumericalError for a row of A whose pivot vanishes, or in which the factors overflow.
[[noreturn]] void refuse_pivot(const std::string& path, Size row, bool overflows);

}  // namespace rowan::detail::lu
