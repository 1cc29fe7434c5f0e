#include "core/reorder/transform.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <utility>

#include "core/base/message.hpp"
#include "core/reorder/matching.hpp"
#include "core/reorder/ordering.hpp"
#include "rowan/error.hpp"

namespace rowan::detail {
namespace {

Size bandwidth_under(const Graph& graph, const std::vector<std::int32_t>& order) {
  std::vector<Size> place(order.size());
  for (std::size_t k = 0; k < order.size(); ++k) place[order[k]] = static_cast<Size>(k);
  Size widest = 0;
  for (std::int32_t v = 0; v < graph.vertices(); ++v) {
    for (const std::int32_t w : graph[v]) widest = (std::max)(widest, place[v] - place[w]);
  }
  return widest;
}

/// Moves each exponent half way to where its line's largest entry is 1, and returns the largest
/// distance. An empty line stays.
double move_half_way(std::vector<double>& exponents, const std::vector<double>& largest) {
  double farthest = 0;
  for (std::size_t i = 0; i < exponents.size(); ++i) {
    if (std::isinf(largest[i])) continue;
    exponents[i] -= largest[i] / 2;
    farthest = std::fmax(farthest, std::abs(largest[i]));
  }
  return farthest;
}

}  // namespace

Transform transform_for(const Reordered& options, const Magnitudes& a, const std::string& path) {
  const Graph graph = graph_of(a.row_offsets, a.col_indices);
  const Order order = order_of(graph, options.ordering, path);
  const Order natural = order_of(graph, Ordering::natural, path);
  return {.rows = order.vertices,
          .cols = order.vertices,
          .fact = message(order.name, " takes the bandwidth from ",
                          bandwidth_under(graph, natural.vertices), " to ",
                          bandwidth_under(graph, order.vertices))};
}

Transform transform_for(const Matched& /*options*/, const Magnitudes& a, const std::string& path) {
  Matching matching = heaviest_matching(a.row_offsets, a.col_indices, a.values, path);
  Size moved = 0;
  for (std::size_t k = 0; k < matching.rows.size(); ++k) {
    moved += std::cmp_equal(matching.rows[k], k) ? 0 : 1;
  }
  return {.rows = std::move(matching.rows),
          .row_exponents = std::move(matching.row_exponents),
          .col_exponents = std::move(matching.col_exponents),
          .fact = message(moved, " rows moved")};
}

// Ruiz's iteration (2001), on logarithms. Each pass halves the distance that is left.
Transform transform_for(const Equilibrated& /*options*/, const Magnitudes& a,
                        const std::string& path) {
  const std::size_t n = a.row_offsets.size() - 1;
  std::vector<double> logarithms(a.values.size());
  for (std::size_t i = 0; i < n; ++i) {
    for (std::int32_t k = a.row_offsets[i]; k < a.row_offsets[i + 1]; ++k) {
      if (!std::isfinite(a.values[k])) {
        throw NumericalError(
            message(path, ": row ", i, " (counted from 0) holds an infinity or a NaN"),
            static_cast<Size>(i));
      }
      logarithms[k] = a.values[k] == 0 ? -HUGE_VAL : std::log2(a.values[k]);
    }
  }
  std::vector<double> rows(n), cols(n);
  constexpr int most_passes = 20;
  for (int pass = 0; pass < most_passes; ++pass) {
    std::vector<double> in_row(n, -HUGE_VAL), in_col(n, -HUGE_VAL);
    for (std::size_t i = 0; i < n; ++i) {
      for (std::int32_t k = a.row_offsets[i]; k < a.row_offsets[i + 1]; ++k) {
        const std::int32_t j = a.col_indices[k];
        const double scaled = logarithms[k] + (rows[i] + cols[j]);
        in_row[i] = (std::max)(in_row[i], scaled);
        in_col[j] = (std::max)(in_col[j], scaled);
      }
    }
    if (std::fmax(move_half_way(rows, in_row), move_half_way(cols, in_col)) < 0.5) break;
  }
  Transform transform;
  int widest = 0;
  for (std::size_t i = 0; i < n; ++i) {
    // Rounding must not part the scales of a matrix that is Hermitian but for rounding.
    const bool alike = std::abs(rows[i] - cols[i]) < 1e-3;
    const auto row = static_cast<int>(std::round(rows[i]));
    const int col = alike ? row : static_cast<int>(std::round(cols[i]));
    transform.row_exponents.push_back(row);
    transform.col_exponents.push_back(col);
    widest = (std::max)({widest, std::abs(row), std::abs(col)});
  }
  transform.fact = message("scales from 2^-", widest, " to 2^", widest, " at most");
  return transform;
}

}  // namespace rowan::detail
