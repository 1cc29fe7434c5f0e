#include "core/cholesky/tree.hpp"

#include <cstddef>
#include <numeric>

namespace rowan::detail::cholesky {
namespace {

using Columns = std::vector<std::int32_t>;

/// Sets of columns, each named by the last of them.
class Forest {
 public:
  explicit Forest(std::size_t columns) : above_(columns) {
    std::iota(above_.begin(), above_.end(), 0);
  }

  std::int32_t root(std::int32_t j) {
    while (above_[j] != j) j = above_[j] = above_[above_[j]];
    return j;
  }

  void hang(std::int32_t root, std::int32_t parent) { above_[root] = parent; }

 private:
  Columns above_;
};

/// J. W. H. Liu, ACM TOMS 12, 1986: a column adopts the trees that its earlier neighbours are in.
Columns find_parents(const Graph& graph, const Columns& vertices) {
  const Columns places = places_in(vertices);
  Columns parents(vertices.size(), -1);
  Forest forest(vertices.size());
  for (std::int32_t j = 0; j < graph.vertices(); ++j) {
    for (const std::int32_t neighbour : graph[vertices[j]]) {
      if (places[neighbour] > j) continue;
      const std::int32_t root = forest.root(places[neighbour]);
      if (root == j) continue;
      parents[root] = j;
      forest.hang(root, j);
    }
  }
  return parents;
}

/// Each column's number in the postorder that keeps siblings in their order.
Columns number_in_postorder(const Columns& parents) {
  const auto n = static_cast<std::int32_t>(parents.size());
  Columns sizes(parents.size(), 1);
  for (std::int32_t j = 0; j < n; ++j) {
    if (parents[j] >= 0) sizes[parents[j]] += sizes[j];
  }
  // Each subtree takes the end of the numbers that its parent has left.
  Columns numbers(parents.size()), ends(parents.size());
  std::int32_t end_of_roots = n;
  for (std::int32_t j = n - 1; j >= 0; --j) {
    std::int32_t& end = parents[j] >= 0 ? ends[parents[j]] : end_of_roots;
    numbers[j] = ends[j] = end - 1;
    end -= sizes[j];
  }
  return numbers;
}

/// After J. R. Gilbert, E. G. Ng and B. W. Peyton, SIMAX 15, 1994. Row i of L covers the paths from
/// its entries in A up to column i. Weights of 1 at those entries, and of -1 where two successive
/// paths meet and above i, sum to 1 over the subtree of each column in the row, and else to 0.
Columns count_entries(const Graph& graph, const Tree& tree) {
  const Columns places = places_in(tree.vertices);
  Columns counts(places.size()), latest(places.size(), -1);
  Forest finished(places.size());
  for (std::int32_t j = 0; j < graph.vertices(); ++j) {
    const auto visit = [&](std::int32_t row) {
      ++counts[j];
      if (latest[row] >= 0) --counts[finished.root(latest[row])];
      latest[row] = j;
    };
    visit(j);
    for (const std::int32_t neighbour : graph[tree.vertices[j]]) {
      if (places[neighbour] > j) visit(places[neighbour]);
    }
    if (const std::int32_t parent = tree.parents[j]; parent >= 0) {
      counts[parent] += counts[j] - 1;
      finished.hang(j, parent);
    }
  }
  return counts;
}

}  // namespace

std::vector<std::int32_t> places_in(std::span<const std::int32_t> permutation) {
  Columns places(permutation.size());
  std::int32_t place = 0;
  for (const std::int32_t number : permutation) places[number] = place++;
  return places;
}

Tree tree_of(const Graph& graph, const std::vector<std::int32_t>& order) {
  const Columns parents = find_parents(graph, order);
  const Columns numbers = number_in_postorder(parents);
  Tree tree{Columns(parents.size()), Columns(parents.size()), {}};
  for (std::size_t j = 0; j < parents.size(); ++j) {
    tree.vertices[numbers[j]] = order[j];
    tree.parents[numbers[j]] = parents[j] >= 0 ? numbers[parents[j]] : -1;
  }
  tree.counts = count_entries(graph, tree);
  return tree;
}

Cost Tree::cost() const {
  Cost cost;
  for (const double count : counts) {
    cost.entries += count;
    cost.multiplications += count * (count - 1) / 2;
  }
  return cost;
}

Cost cost_of(const Graph& graph, const std::vector<std::int32_t>& order) {
  return tree_of(graph, order).cost();
}

}  // namespace rowan::detail::cholesky
