#include "core/lu/plan.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <numeric>
#include <utility>

#include "core/cholesky/tree.hpp"
#include "core/lu/lu_tuning.hpp"
#include "core/reorder/libraries.hpp"
#include "rowan/error.hpp"

namespace rowan::detail::lu {
namespace {

/// For each column, the numbers k for which `row(k)` has it.
template <class Row>
Graph by_columns(Index n, const Row& row) {
  Graph lists{std::vector<Index>(static_cast<std::size_t>(n) + 2), {}};
  std::vector<Index>& starts = lists.offsets;
  for (Index k = 0; k < n; ++k) {
    for (const Index col : row(k)) ++starts[col + 2];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  lists.neighbours.resize(static_cast<std::size_t>(starts.back()));
  for (Index k = 0; k < n; ++k) {
    for (const Index col : row(k)) lists.neighbours[starts[col + 1]++] = k;
  }
  starts.pop_back();
  return lists;
}

/// The graph of AᵀA. A row joins all its columns to each other, so long ones are left out.
Graph graph_of_columns(HostPattern a) {
  const Index n = a.rows();
  const double longest = dense_row_factor * std::sqrt(static_cast<double>(n));
  const Graph rows_of = by_columns(n, [&](Index row) {
    return static_cast<double>(a[row].size()) > longest ? std::span<const Index>() : a[row];
  });
  Graph graph;
  std::vector<Index> seen_by(static_cast<std::size_t>(n), none);
  for (Index col = 0; col < n; ++col) {
    seen_by[col] = col;
    for (const Index row : rows_of[col]) {
      for (const Index other : a[row]) {
        if (std::exchange(seen_by[other], col) != col) graph.neighbours.push_back(other);
      }
    }
    if (graph.neighbours.size() > INT32_MAX) {
      throw AllocationError("ordering: the graph of the columns has more than 2^31 edges");
    }
    std::sort(graph.neighbours.begin() + graph.offsets.back(), graph.neighbours.end());
    graph.offsets.push_back(static_cast<Index>(graph.neighbours.size()));
  }
  return graph;
}

/// Adds the columns of a tree to a plan, with `name_of(vertex)` for each.
template <class Name>
void append_tree(const cholesky::Tree& tree, const Name& name_of, Plan& plan) {
  for (const Index vertex : tree.vertices) plan.cols.push_back(name_of(vertex));
  for (const double count : tree.counts) {
    plan.most.entries += 2 * count - 1;
    plan.most.multiplications += (count - 1) * (count - 1);
  }
}

/// Whether so many entries off the diagonal are nearly all of the graph's.
bool fills_graph(std::size_t entries, const Graph& graph) {
  return static_cast<double>(entries) >=
         nearly_symmetric * static_cast<double>(graph.neighbours.size());
}

}  // namespace

Planner::Planner(HostPattern pattern, std::span<const double> magnitudes, int max_exponent,
                 Ordering ordering, const std::string& path)
    : pattern_(pattern),
      magnitudes_(magnitudes),
      max_exponent_(max_exponent),
      may_dissect_(ordering == Ordering::automatic && order_by_amd(Graph{}).has_value()),
      ordering_(may_dissect_ ? Ordering::amd : ordering),
      path_(path),
      matching_(heaviest_matching(pattern.row_offsets, pattern.col_indices, magnitudes, path)) {
  find_singletons();
  std::vector<Index> place(matching_.rows.size());
  for (const Index col : singletons_) place[col] = none;
  for (Index col = 0; col < pattern.rows(); ++col) {
    if (place[col] == none) continue;
    place[col] = static_cast<Index>(core_.size());
    core_.push_back(col);
  }
  core_cols_.reserve(pattern.col_indices.size());
  for (const Index diagonal : core_) {
    for (const Index col : partner(diagonal)) {
      if (place[col] != none) core_cols_.push_back(place[col]);
    }
    core_offsets_.push_back(static_cast<Index>(core_cols_.size()));
  }
}

void Planner::find_singletons() {
  const Index n = pattern_.rows();
  const Graph rows_of = by_columns(n, [&](Index col) { return partner(col); });
  // The entries that each row and column has left. The last one is the matched one.
  std::vector<Index> in_row(matching_.rows.size()), in_col(in_row.size());
  const auto take = [&](Index k) {
    in_row[k] = in_col[k] = 0;
    singletons_.push_back(k);
  };
  for (Index k = 0; k < n; ++k) {
    in_row[k] = static_cast<Index>(partner(k).size());
    in_col[k] = static_cast<Index>(rows_of[k].size());
    if (in_row[k] == 1 || in_col[k] == 1) take(k);
  }
  for (std::size_t next = 0; next < singletons_.size();) {
    const Index k = singletons_[next++];
    for (const Index col : partner(k)) {
      if (--in_col[col] == 1) take(col);
    }
    for (const Index row : rows_of[k]) {
      if (--in_row[row] == 1) take(row);
    }
  }
}

Plan Planner::for_diagonal() const {
  Plan heaviest = on_heaviest_diagonal(ordering_);
  if (suits_own_diagonal()) {
    Plan own = on_own_diagonal(ordering_);
    if (own.most.multiplications < heaviest.most.multiplications) {
      return improved(std::move(own), &Planner::on_own_diagonal);
    }
  }
  return improved(std::move(heaviest), &Planner::on_heaviest_diagonal);
}

Plan Planner::for_any_pivots() const {
  return improved(on_any_pivots(ordering_), &Planner::on_any_pivots);
}

Plan Planner::improved(Plan plan, Way way) const {
  const double size = static_cast<double>(pattern_.col_indices.size()) +
                      entries_per_vertex * static_cast<double>(pattern_.rows());
  if (!may_dissect_ || plan.most.multiplications < dissection_price * size) return plan;
  Plan dissected = (this->*way)(Ordering::nested_dissection);
  if (dissected.most.multiplications < plan.most.multiplications) return dissected;
  return plan;
}

Plan Planner::on_heaviest_diagonal(Ordering ordering) const {
  const Graph graph = graph_of(core_offsets_, core_cols_);
  Plan plan = in_order_of(graph, ordering);
  plan.name += " on the heaviest diagonal";
  if (fills_graph(core_cols_.size() - core_.size(), graph)) plan.least_entries = plan.most.entries;
  if (!scale_by(matching_.row_exponents, matching_.col_exponents, plan)) scale_by_sums(plan);
  return plan;
}

Plan Planner::on_any_pivots(Ordering ordering) const {
  Plan plan = in_order_of(graph_of_columns({core_offsets_, core_cols_}), ordering);
  plan.name += " of the columns";
  scale_by_sums(plan);
  return plan;
}

Plan Planner::in_order_of(const Graph& core, Ordering ordering) const {
  const Order order = order_of(core, ordering, path_);
  Plan plan;
  plan.name = order.name;
  plan.singletons = static_cast<Index>(singletons_.size());
  plan.cols = singletons_;
  plan.most.entries = static_cast<double>(pattern_.col_indices.size() - core_cols_.size());
  // A postorder has the same fill, and puts the columns of a supernode side by side.
  append_tree(cholesky::tree_of(core, order.vertices), [&](Index k) { return core_[k]; }, plan);
  for (const Index col : plan.cols) plan.rows.push_back(matching_.rows[col]);
  return plan;
}

int Planner::mean_exponent(Index k) const {
  return std::midpoint(matching_.row_exponents[k], matching_.col_exponents[k]);
}

/// The matching has moved rows, and the magnitudes are as good as symmetric.
bool Planner::suits_own_diagonal() const {
  if (std::ranges::is_sorted(matching_.rows)) return false;
  for (Index row = 0; row < pattern_.rows(); ++row) {
    for (Index e = pattern_.row_offsets[row]; e < pattern_.row_offsets[row + 1]; ++e) {
      const int exponent = mean_exponent(row) + mean_exponent(pattern_.col_indices[e]);
      // The matching's scales leave 2, and each mean is rounded.
      if (std::ldexp(magnitudes_[e], exponent) > 4) return false;
    }
  }
  return true;
}

/// Moving the rows of a saddle point's constraints spoils its symmetry. Here they stay, and a small
/// diagonal entry waits until the row that it is matched with has filled it.
Plan Planner::on_own_diagonal(Ordering ordering) const {
  const Graph graph = graph_of(pattern_.row_offsets, pattern_.col_indices);
  Order order = order_of(graph, ordering, path_);
  const std::vector<Index> places = cholesky::places_in(order.vertices);
  std::vector<int> exponents(places.size());
  std::vector<Size> turns(places.size());
  std::size_t off_diagonal = pattern_.col_indices.size();
  for (Index k = 0; k < pattern_.rows(); ++k) {
    exponents[k] = mean_exponent(k);
    turns[k] = 2 * Size{places[k]};
    double diagonal = 0;
    if (const auto found = std::ranges::find(pattern_[k], k); found != pattern_[k].end()) {
      diagonal = magnitudes_[&*found - pattern_.col_indices.data()];
      --off_diagonal;
    }
    if (std::ldexp(diagonal, 2 * exponents[k]) < small_diagonal) {
      turns[k] = (std::max)(turns[k], 2 * Size{places[matching_.rows[k]]} + 1);
    }
  }
  std::ranges::sort(order.vertices, {}, [&](Index k) { return turns[k]; });
  Plan plan;
  plan.name = order.name + " on its own diagonal";
  append_tree(cholesky::tree_of(graph, order.vertices), std::identity(), plan);
  plan.rows = plan.cols;
  if (fills_graph(off_diagonal, graph)) plan.least_entries = plan.most.entries;
  if (!scale_by(exponents, exponents, plan)) scale_by_sums(plan);
  return plan;
}

double Planner::power_of_two(int exponent) const {
  return std::ldexp(1.0, std::clamp(exponent, -max_exponent_, max_exponent_));
}

bool Planner::scale_by(std::span<const int> row_exponents, std::span<const int> col_exponents,
                       Plan& plan) const {
  if (pattern_.rows() == 0) return true;
  // Along a chain of entries the scales can drift apart until they push x out of range.
  const auto [least, most] = std::ranges::minmax(col_exponents);
  if (most - least > max_exponent_ / 2) return false;
  const int shift = (least + most) / 2;
  for (const int e : row_exponents) plan.row_scales.push_back(power_of_two(e + shift));
  for (const int e : col_exponents) plan.col_scales.push_back(power_of_two(e - shift));
  return true;
}

void Planner::scale_by_sums(Plan& plan) const {
  // By its sum a long row comes out small, and so is seldom a pivot, which would fill the rest.
  // The scales of the columns would change no pivot.
  plan.col_scales.assign(plan.cols.size(), 1);
  for (Index row = 0; row < pattern_.rows(); ++row) {
    const auto in_row = magnitudes_.subspan(pattern_.row_offsets[row], pattern_[row].size());
    const double sum = std::accumulate(in_row.begin(), in_row.end(), 0.0);
    plan.row_scales.push_back(power_of_two(-std::ilogb(sum)));
  }
}

}  // namespace rowan::detail::lu
