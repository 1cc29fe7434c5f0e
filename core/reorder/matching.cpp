// An assignment problem on the logarithms of the magnitudes, solved by shortest augmenting paths
// (Duff and Koster, 2001).
#include "core/reorder/matching.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstddef>
#include <functional>
#include <utility>

#include "core/base/message.hpp"
#include "rowan/error.hpp"

namespace rowan::detail {
namespace {

/// Costs are −log2 of the magnitudes in fixed point, so that ties stay ties and nothing drifts. A
/// cost fits 32 bits, and a path's length 64.
class Assignment {
 public:
  Assignment(std::span<const std::int32_t> offsets, std::span<const std::int32_t> cols,
             std::span<const double> magnitudes, const std::string& path)
      : offsets_(offsets),
        cols_(cols),
        path_(path),
        n_(static_cast<Index>(offsets.size() - 1)),
        costs_(cols.size()),
        row_duals_(offsets.size() - 1),
        col_duals_(row_duals_.size()),
        row_of_(row_duals_.size(), none),
        col_of_(row_duals_.size(), none) {
    take_logarithms(magnitudes);
  }

  Matching solve() && {
    if (!keep_diagonal()) {
      assign_cheaply();
      distances_.assign(row_of_.size(), unreached);
      parents_.resize(row_of_.size());
      for (Index row = 0; row < n_; ++row) {
        if (col_of_[row] == none) augment(row);
      }
    }
    return {std::move(row_of_), exponents(row_duals_), exponents(col_duals_)};
  }

 private:
  using Index = std::int32_t;
  using Length = std::int64_t;
  static constexpr Index none = -1;
  static constexpr int fraction_bits = 20;
  static constexpr std::int32_t absent = INT32_MAX;
  static constexpr Length unreached = INT64_MAX;

  static std::vector<int> exponents(const std::vector<Length>& duals) {
    std::vector<int> result(duals.size());
    std::transform(duals.begin(), duals.end(), result.begin(), [](Length dual) {
      const Length nearest = (dual + (1 << (fraction_bits - 1))) >> fraction_bits;
      return static_cast<int>(std::clamp<Length>(nearest, INT32_MIN / 2, INT32_MAX / 2));
    });
    return result;
  }

  void take_logarithms(std::span<const double> magnitudes) {
    // A stencil repeats its values.
    double last = 0;
    std::int32_t cost = absent;
    for (Index row = 0; row < n_; ++row) {
      for (Index k = offsets_[row]; k < offsets_[row + 1]; ++k) {
        if (magnitudes[k] != last) {
          last = magnitudes[k];
          if (!(last <= DBL_MAX)) {
            throw NumericalError(message(path_, ": the entry in row ", row, ", column ", cols_[k],
                                         " (counted from 0) is not finite; check the input"),
                                 row);
          }
          cost =
              last == 0
                  ? absent
                  : -static_cast<std::int32_t>(std::ceil(std::log2(last) * (1 << fraction_bits)));
        }
        costs_[k] = cost;
      }
    }
  }

  [[noreturn]] void refuse(Index row, const std::string& cause) const {
    throw NumericalError(message(path_, ": the matrix is structurally singular: ", cause,
                                 "; look for a missing equation or unknown, or use Lsmr"),
                         row);
  }

  /// An entry's cost less its column's dual. Less its row's too, it is never negative, and is 0
  /// for a matched entry.
  Length net_cost(Index k) const { return costs_[k] - col_duals_[cols_[k]]; }

  Length least_net_cost(Index row) const {
    Length least = unreached;
    for (Index k = offsets_[row]; k < offsets_[row + 1]; ++k) {
      if (costs_[k] != absent) least = (std::min)(least, net_cost(k));
    }
    return least;
  }

  bool is_tight(Index row, Index k) const {
    return costs_[k] != absent && net_cost(k) == row_duals_[row];
  }

  void match(Index row, Index col) {
    row_of_[col] = row;
    col_of_[row] = col;
  }

  Length diagonal_cost(Index row) const {
    const auto end = cols_.begin() + offsets_[row + 1];
    const auto found = std::find(cols_.begin() + offsets_[row], end, row);
    return found == end ? absent : costs_[found - cols_.begin()];
  }

  /// Proves the diagonal best if dividing by it leaves no entry above 1: on both sides, as for a
  /// definite matrix, or in the rows or the columns alone.
  bool keep_diagonal() {
    std::vector<Length> diagonal(row_of_.size());
    for (Index row = 0; row < n_; ++row) {
      diagonal[row] = diagonal_cost(row);
      if (diagonal[row] == absent) return false;
    }
    for (const int halves : {1, 0, 2}) {
      for (Index i = 0; i < n_; ++i) {
        col_duals_[i] = diagonal[i] * halves / 2;
        row_duals_[i] = diagonal[i] - col_duals_[i];
      }
      Index row = 0;
      while (row < n_ && least_net_cost(row) == row_duals_[row]) ++row;
      if (row < n_) continue;
      for (Index i = 0; i < n_; ++i) match(i, i);
      return true;
    }
    return false;
  }

  /// Scales the largest entry of each row to 1, then that of each column, and matches such entries.
  void assign_cheaply() {
    std::fill(col_duals_.begin(), col_duals_.end(), 0);
    for (Index row = 0; row < n_; ++row) {
      row_duals_[row] = least_net_cost(row);
      if (row_duals_[row] == unreached) {
        refuse(row, message("row ", row, " (counted from 0) has no nonzero entry"));
      }
    }
    std::fill(col_duals_.begin(), col_duals_.end(), unreached);
    for (Index row = 0; row < n_; ++row) {
      for (Index k = offsets_[row]; k < offsets_[row + 1]; ++k) {
        Length& dual = col_duals_[cols_[k]];
        if (costs_[k] != absent) dual = (std::min)(dual, costs_[k] - row_duals_[row]);
      }
    }
    for (Index i = 0; i < n_; ++i) {
      if (col_duals_[i] == unreached) {
        refuse(i, message("column ", i, " (counted from 0) has no nonzero entry"));
      }
      const Length cost = diagonal_cost(i);
      if (cost != absent && cost - col_duals_[i] == row_duals_[i]) match(i, i);
    }
    for (Index row = 0; row < n_; ++row) {
      for (Index k = offsets_[row]; k < offsets_[row + 1] && col_of_[row] == none; ++k) {
        if (row_of_[cols_[k]] == none && is_tight(row, k)) match(row, cols_[k]);
      }
    }
  }

  /// Offers each column of a row the path through it, unless a free column is as near already.
  void relax(Index row, Length distance) {
    const Length base = distance - row_duals_[row];
    for (Index k = offsets_[row]; k < offsets_[row + 1]; ++k) {
      if (costs_[k] == absent) continue;
      const Index col = cols_[k];
      const Length length = base + net_cost(k);
      if (length >= shortest_ || length >= distances_[col]) continue;
      if (distances_[col] == unreached) reached_.push_back(col);
      distances_[col] = length;
      parents_[col] = row;
      if (row_of_[col] == none) {
        shortest_ = length;
        end_ = col;
      } else if (length == distance) {
        ties_.push_back(col);
      } else {
        heap_.emplace_back(length, col);
        std::push_heap(heap_.begin(), heap_.end(), std::greater<>());
      }
    }
  }

  /// Dijkstra's search from a free row to the nearest free column. Ties go breadth first, past the
  /// heap, which keeps the search near its start on a mesh.
  void augment(Index start) {
    shortest_ = unreached;
    relax(start, 0);
    Length distance = 0;
    for (std::size_t next = 0; distance < shortest_;) {
      if (next < ties_.size()) {
        relax(row_of_[ties_[next++]], distance);
        continue;
      }
      if (heap_.empty()) break;
      std::pop_heap(heap_.begin(), heap_.end(), std::greater<>());
      distance = heap_.back().first;
      if (distances_[heap_.back().second] == distance) ties_.push_back(heap_.back().second);
      heap_.pop_back();
    }
    if (shortest_ == unreached) {
      refuse(start, message("row ", start, " (counted from 0) is one of ", reached_.size() + 1,
                            " rows with nonzero entries in only ", reached_.size(),
                            reached_.size() == 1 ? " column" : " columns"));
    }
    row_duals_[start] += shortest_;
    for (const Index col : reached_) {
      if (const Length gain = shortest_ - std::exchange(distances_[col], unreached); gain > 0) {
        col_duals_[col] -= gain;
        row_duals_[row_of_[col]] += gain;
      }
    }
    for (Index col = end_; col != none;) {
      row_of_[col] = parents_[col];
      std::swap(col, col_of_[row_of_[col]]);
    }
    reached_.clear();
    ties_.clear();
    heap_.clear();
  }

  std::span<const Index> offsets_, cols_;
  const std::string& path_;
  Index n_;
  std::vector<std::int32_t> costs_;
  std::vector<Length> row_duals_, col_duals_;
  std::vector<Index> row_of_, col_of_;

  // One search: for each column its distance and the row before it, and the nearest free one.
  std::vector<Length> distances_;
  std::vector<Index> parents_, reached_, ties_;
  std::vector<std::pair<Length, Index>> heap_;
  Length shortest_ = unreached;
  Index end_ = none;
};

}  // namespace

Matching heaviest_matching(std::span<const std::int32_t> row_offsets,
                           std::span<const std::int32_t> col_indices,
                           std::span<const double> magnitudes, const std::string& path) {
  return Assignment(row_offsets, col_indices, magnitudes, path).solve();
}

}  // namespace rowan::detail
