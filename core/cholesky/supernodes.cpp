#include "core/cholesky/supernodes.hpp"

#include <algorithm>
#include <cstddef>
#include <tuple>
#include <utility>

#include "core/cholesky/cholesky_tuning.hpp"

namespace rowan::detail::cholesky {
namespace {

/// Connected parts of the tree, each named by its last column, its top.
class Groups {
 public:
  explicit Groups(const Tree& tree)
      : tree_(tree),
        joined_(tree.counts.size()),
        widths_(tree.counts.size(), 1),
        entries_(tree.counts.begin(), tree.counts.end()),
        tops_(tree.counts.size()) {
    join_without_zeros();
    find_tops();
    join_with_zeros();
    find_tops();
  }

  std::int32_t columns() const { return static_cast<std::int32_t>(tops_.size()); }
  std::int32_t top(std::int32_t column) const { return tops_[column]; }
  std::int32_t width(std::int32_t top) const { return widths_[top]; }
  std::int32_t below(std::int32_t top) const { return tree_.counts[top] - 1; }
  std::int32_t parent(std::int32_t top) const {
    return tree_.parents[top] < 0 ? -1 : tops_[tree_.parents[top]];
  }

 private:
  void join(std::int32_t child, std::int32_t parent) {
    joined_[child] = true;
    widths_[parent] += widths_[child];
    entries_[parent] += entries_[child];
  }

  void find_tops() {
    for (std::int32_t j = columns() - 1; j >= 0; --j) tops_[j] = joined_[j] ? parent(j) : j;
  }

  void join_without_zeros() {
    for (std::int32_t j = 0; j < columns(); ++j) {
      const std::int32_t above = tree_.parents[j];
      if (above >= 0 && widths_[above] == 1 && below(j) == tree_.counts[above]) join(j, above);
    }
  }

  /// Parents choose from the bottom up, and first the children that bring the fewest zeros a
  /// column.
  void join_with_zeros() {
    std::vector<std::tuple<std::int32_t, std::int32_t, std::int32_t>> edges;
    for (std::int32_t j = 0; j < columns(); ++j) {
      if (!joined_[j] && parent(j) >= 0) edges.emplace_back(parent(j), -below(j), j);
    }
    std::sort(edges.begin(), edges.end());
    for (const auto& [above, key, child] : edges) {
      if (pays_to_join(child, above)) join(child, above);
    }
  }

  bool pays_to_join(std::int32_t child, std::int32_t parent) const {
    const double had = below(child), gets = width(parent) + below(parent);
    const double more_work = width(child) * (gets * gets - had * had) / 2;
    const double saved = tuning::scatter_cost * had * had / 2 + tuning::supernode_cost;
    const double columns = width(child) + width(parent);
    const double stored = columns * ((columns + 1) / 2 + below(parent));
    const double zeros = stored - entries_[child] - entries_[parent];
    return more_work <= saved && zeros <= tuning::share_of_zeros(columns) * stored;
  }

  const Tree& tree_;
  std::vector<bool> joined_;
  std::vector<std::int32_t> widths_;
  std::vector<double> entries_;
  std::vector<std::int32_t> tops_;
};

/// Appends supernodes in postorder, and puts one without columns above each full set of siblings.
class Builder {
 public:
  explicit Builder(Supernodes& result) : result_(result) {}

  /// `name` and `parent` are tops. Returns its number.
  std::int32_t add(std::int32_t name, std::int32_t parent, std::int32_t width, std::int32_t below) {
    std::size_t children = 0;
    while (children < orphans_.size() && orphans_.rbegin()[children].parent == name) ++children;
    const std::int32_t number = adopt(children, width, below);
    if (parent >= 0) orphans_.push_back({number, parent, 0});
    while (orphans_.size() >= tuning::most_siblings) {
      const Orphan last = orphans_.back(), first = orphans_.rbegin()[tuning::most_siblings - 1];
      if (first.parent != last.parent || first.tier != last.tier) break;
      const std::int32_t collector = adopt(tuning::most_siblings, 0, 0);
      orphans_.push_back({collector, last.parent, last.tier + 1});
    }
    return number;
  }

 private:
  /// A supernode whose parent is still to come, with `tier` layers of collectors in its place.
  struct Orphan {
    std::int32_t number;
    std::int32_t parent;
    int tier;
  };

  std::int32_t adopt(std::size_t children, std::int32_t width, std::int32_t below) {
    const std::int32_t number = result_.count();
    Supernode node{result_.entries, 0, columns_, width, below, -1, -1, -1};
    for (; children > 0; --children, orphans_.pop_back()) {
      Supernode& child = result_.nodes[orphans_.back().number];
      child.parent = number;
      child.sibling = std::exchange(node.child, orphans_.back().number);
    }
    result_.nodes.push_back(node);
    result_.entries += node.height() * width;
    columns_ += width;
    return number;
  }

  Supernodes& result_;
  std::vector<Orphan> orphans_;
  std::int32_t columns_ = 0;
};

/// Sorts a wide supernode's columns by their earliest neighbours. A descendant's rows then come in
/// few runs, and so in few tiles.
void sort_columns(const Graph& graph, const Tree& tree, Supernodes& supernodes) {
  const std::vector<std::int32_t> places = places_in(tree.vertices);
  std::vector<std::pair<std::int32_t, std::int32_t>> keys;
  for (const Supernode& node : supernodes.nodes) {
    if (node.width < tuning::least_sorted_width) continue;
    std::int32_t* const vertices = supernodes.vertices.data() + node.first;
    keys.clear();
    for (std::int32_t k = 0; k < node.width; ++k) {
      std::int32_t earliest = places[vertices[k]];
      for (const std::int32_t v : graph[vertices[k]]) earliest = (std::min)(earliest, places[v]);
      keys.emplace_back(earliest, places[vertices[k]]);
    }
    std::sort(keys.begin(), keys.end());
    for (std::int32_t k = 0; k < node.width; ++k) vertices[k] = tree.vertices[keys[k].second];
  }
}

}  // namespace

Supernodes group_columns(const Graph& graph, const Tree& tree) {
  const Groups groups(tree);
  Supernodes result;
  result.owners.resize(tree.vertices.size());
  result.vertices.resize(tree.vertices.size());
  Builder builder(result);
  std::vector<std::int32_t> numbers(tree.vertices.size()), filled(tree.vertices.size());
  for (std::int32_t j = 0; j < groups.columns(); ++j) {
    if (groups.top(j) != j) continue;
    numbers[j] = builder.add(j, groups.parent(j), groups.width(j), groups.below(j));
  }
  for (std::int32_t j = 0; j < groups.columns(); ++j) {
    const std::int32_t owner = numbers[groups.top(j)];
    const std::int32_t column = result.nodes[owner].first + filled[groups.top(j)]++;
    result.owners[column] = owner;
    result.vertices[column] = tree.vertices[j];
  }
  sort_columns(graph, tree, result);
  return result;
}

void find_rows(const Graph& graph, Supernodes& supernodes) {
  const std::vector<std::int32_t> places = places_in(supernodes.vertices);
  std::vector<std::int32_t> seen_by(places.size(), -1), in_front(places.size());
  std::vector<Supernode>& nodes = supernodes.nodes;
  std::vector<std::int32_t>& rows = supernodes.rows;
  for (std::int32_t s = 0; s < supernodes.count(); ++s) {
    Supernode& node = nodes[s];
    node.rows = std::ssize(rows);
    const std::int32_t end = node.first + node.width;
    const auto add = [&](std::int32_t row) {
      if (row >= end && std::exchange(seen_by[row], s) != s) rows.push_back(row);
    };
    const auto for_each_childs_row = [&](const auto& body) {
      for (std::int32_t c = node.child; c >= 0; c = nodes[c].sibling) {
        for (Size k = nodes[c].rows; k < nodes[c].rows + nodes[c].below; ++k) body(k);
      }
    };
    for_each_childs_row([&](Size k) { add(rows[k]); });
    for (std::int32_t j = node.first; j < end; ++j) {
      for (const std::int32_t neighbour : graph[supernodes.vertices[j]]) add(places[neighbour]);
    }
    std::sort(rows.begin() + node.rows, rows.end());
    node.below = static_cast<std::int32_t>(std::ssize(rows) - node.rows);

    for (std::int32_t k = 0; k < node.width; ++k) in_front[node.first + k] = k;
    for (std::int32_t k = 0; k < node.below; ++k) in_front[rows[node.rows + k]] = node.width + k;
    supernodes.in_parent.resize(rows.size());
    for_each_childs_row([&](Size k) { supernodes.in_parent[k] = in_front[rows[k]]; });
  }
}

std::vector<std::int32_t> depths_of(const Supernodes& supernodes) {
  std::vector<std::int32_t> depths(supernodes.nodes.size());
  for (std::int32_t s = supernodes.count() - 1; s >= 0; --s) {
    const std::int32_t parent = supernodes.nodes[s].parent;
    if (parent >= 0) depths[s] = depths[parent] + 1;
  }
  return depths;
}

}  // namespace rowan::detail::cholesky
