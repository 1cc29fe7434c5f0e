// What is decided before an LU factorization starts: the scales, and the orders of rows and
// columns.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/reorder/matching.hpp"
#include "core/reorder/ordering.hpp"

namespace rowan::detail::lu {

using Index = std::int32_t;
inline constexpr Index none = -1;

/// A square pattern on the host.
struct HostPattern {
  std::span<const Index> row_offsets;
  std::span<const Index> col_indices;

  Index rows() const { return static_cast<Index>(row_offsets.size() - 1); }
  std::span<const Index> operator[](Index row) const {
    return {col_indices.data() + row_offsets[row], col_indices.data() + row_offsets[row + 1]};
  }
};

/// The entries of L and U together, and the multiplications that they take.
struct Cost {
  double entries = 0;
  double multiplications = 0;
};

struct Plan {
  /// The k-th column, and the row that is its pivot if it is large enough.
  std::vector<Index> rows, cols;
  /// The first pivots are alone in their row or column, once those before them are gone. They
  /// change no other entry, so they stay whatever their size.
  Index singletons = 0;
  /// Powers of two, in the matrix's own numbering.
  std::vector<double> row_scales, col_scales;
  /// How the order was found, for a description.
  std::string name;
  /// An upper bound, if the pivots are those that the order was made for.
  Cost most;
  /// About the least that the factors will hold, or 0 if that cannot be told.
  double least_entries = 0;
};

/// Matches the rows once, and plans for them.
class Planner {
 public:
  /// No scale will be beyond 2^±`max_exponent`. Throws as `heaviest_matching` does. The arguments
  /// outlive it.
  Planner(HostPattern pattern, std::span<const double> magnitudes, int max_exponent,
          Ordering ordering, const std::string& path);

  /// For pivots on the heaviest diagonal or on A's own, whichever promises less work. The order is
  /// that of A + Aᵀ.
  Plan for_diagonal() const;

  /// For any pivots. The order is that of AᵀA, whose Cholesky factor holds L and U whichever rows
  /// they are (George and Ng, 1987).
  Plan for_any_pivots() const;

 private:
  void find_singletons();
  bool suits_own_diagonal() const;

  using Way = Plan (Planner::*)(Ordering) const;
  Plan on_heaviest_diagonal(Ordering ordering) const;
  Plan on_own_diagonal(Ordering ordering) const;
  Plan on_any_pivots(Ordering ordering) const;
  Plan in_order_of(const Graph& core, Ordering ordering) const;
  Plan improved(Plan plan, Way way) const;

  bool scale_by(std::span<const int> row_exponents, std::span<const int> col_exponents,
                Plan& plan) const;
  void scale_by_sums(Plan& plan) const;
  /// Half way between the matching's for a row and for the column of the same number.
  int mean_exponent(Index k) const;
  double power_of_two(int exponent) const;

  /// The row that is matched to a column.
  std::span<const Index> partner(Index col) const { return pattern_[matching_.rows[col]]; }

  HostPattern pattern_;
  std::span<const double> magnitudes_;
  int max_exponent_;
  /// Whether `ordering_` is a quick one that `improved` may replace.
  bool may_dissect_;
  Ordering ordering_;
  const std::string& path_;
  Matching matching_;
  /// The columns that cause no fill if they come first, in that order, and the others.
  std::vector<Index> singletons_, core_;
  /// The pattern that the others leave, with the matched entries on its diagonal.
  std::vector<Index> core_offsets_{0}, core_cols_;
};

}  // namespace rowan::detail::lu
