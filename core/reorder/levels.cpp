#include "core/reorder/levels.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <utility>

namespace rowan::detail {
namespace {

using Vertex = std::int32_t;

/// Searches among the vertices that have not been taken.
class Search {
 public:
  explicit Search(const Graph& graph)
      : graph_(graph), level_(static_cast<std::size_t>(graph.vertices()), unseen) {}

  bool is_taken(Vertex v) const { return level_[v] == taken; }
  void take(Vertex v) { level_[v] = taken; }

  /// The last search's vertices, level by level.
  const std::vector<Vertex>& found() const { return found_; }
  Vertex level(Vertex v) const { return level_[v]; }
  Vertex depth() const { return level_[found_.back()]; }

  /// Searches the component of `start` from a vertex at one of its far ends.
  void from_far_end(Vertex start) {
    from(start);
    // Nearly always the second or third search is as deep as any.
    constexpr int most_searches = 5;
    for (int k = 0; k < most_searches; ++k) {
      const Vertex before = depth();
      Vertex root = found_.back();
      for (auto v = found_.rbegin(); v != found_.rend() && level_[*v] == before; ++v) {
        if (degree(*v) <= degree(root)) root = *v;
      }
      from(root);
      if (depth() <= before) break;
    }
  }

 private:
  static constexpr Vertex unseen = -1, taken = -2;

  std::size_t degree(Vertex v) const { return graph_[v].size(); }

  void from(Vertex root) {
    for (const Vertex v : found_) {
      if (!is_taken(v)) level_[v] = unseen;
    }
    found_.assign(1, root);
    level_[root] = 0;
    for (std::size_t next = 0; next < found_.size(); ++next) {
      const Vertex v = found_[next];
      const auto first = static_cast<std::ptrdiff_t>(found_.size());
      for (const Vertex w : graph_[v]) {
        if (level_[w] != unseen) continue;
        level_[w] = level_[v] + 1;
        found_.push_back(w);
      }
      std::sort(found_.begin() + first, found_.end(), [&](Vertex a, Vertex b) {
        return std::pair(degree(a), a) < std::pair(degree(b), b);
      });
    }
  }

  const Graph& graph_;
  std::vector<Vertex> level_;
  std::vector<Vertex> found_;
};

/// The level with the fewest vertices for the size of the smaller side.
Vertex best_cut(const Search& search) {
  std::vector<double> sizes(static_cast<std::size_t>(search.depth()) + 1);
  for (const Vertex v : search.found()) ++sizes[search.level(v)];
  Vertex best = 1;
  double best_ratio = HUGE_VAL, before = sizes[0];
  for (Vertex level = 1; level < search.depth(); before += sizes[level++]) {
    const double after = static_cast<double>(search.found().size()) - before - sizes[level];
    const double ratio = sizes[level] / (before * after);
    if (ratio < best_ratio) {
      best = level;
      best_ratio = ratio;
    }
  }
  return best;
}

}  // namespace

std::vector<Vertex> reverse_cuthill_mckee(const Graph& graph) {
  Search search(graph);
  std::vector<Vertex> order;
  for (Vertex start = 0; start < graph.vertices(); ++start) {
    if (search.is_taken(start)) continue;
    search.from_far_end(start);
    for (const Vertex v : search.found()) search.take(v);
    order.insert(order.end(), search.found().rbegin(), search.found().rend());
  }
  return order;
}

std::vector<Vertex> dissect_by_levels(const Graph& graph) {
  constexpr std::size_t leaf_size = 8;
  Search search(graph);
  std::vector<Vertex> reversed;
  const auto put_last = [&](Vertex v) {
    search.take(v);
    reversed.push_back(v);
  };
  // A hub would put nearly everything in one level.
  const double hub = 10 * std::sqrt(static_cast<double>(graph.vertices()));
  for (Vertex v = 0; v < graph.vertices(); ++v) {
    if (static_cast<double>(graph[v].size()) > hub) put_last(v);
  }
  // Where a graph has no good separators, each cut takes off a few vertices for the price of a
  // whole search. What is left after so many becomes a leaf, in the order of reverse Cuthill-McKee.
  const int most_cuts = 2 * static_cast<int>(std::bit_width(graph.offsets.size()));
  std::vector<int> cuts(static_cast<std::size_t>(graph.vertices()));
  for (Vertex start = 0; start < graph.vertices(); ++start) {
    while (!search.is_taken(start)) {
      search.from_far_end(start);
      const bool is_leaf =
          search.found().size() <= leaf_size || search.depth() < 2 || cuts[start] == most_cuts;
      const Vertex cut = is_leaf ? 0 : best_cut(search);
      const auto beyond = [&](Vertex w) { return search.level(w) == cut + 1; };
      for (const Vertex v : search.found()) {
        ++cuts[v];
        if (is_leaf ||
            (search.level(v) == cut && std::any_of(graph[v].begin(), graph[v].end(), beyond))) {
          put_last(v);
        }
      }
    }
  }
  return {reversed.rbegin(), reversed.rend()};
}

}  // namespace rowan::detail
