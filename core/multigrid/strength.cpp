#include "core/multigrid/strength.hpp"

#include "core/algebra/product.hpp"
#include "core/base/instantiate.hpp"
#include "core/base/primitives.hpp"
#include "core/multigrid/amg_tuning.hpp"

namespace rowan::detail::amg {
namespace {

template <class N>
class StrongLister {
 public:
  StrongLister(const Executor& exec, const Couplings<N>& m, double threshold)
      : strongest_(Array<double>::uninitialized(exec, m.a.rows)),
        step_{{}, m, strongest_.data(), threshold, false, {}, {}, {}, {}, {}} {
    map(exec, m.a.rows, 1, FindStrongest<N>{m, amg_tuning::least_share, strongest_.data()});
  }

  /// The pattern, with its columns still to be listed.
  Structure count(bool mutual) {
    const Executor& exec = strongest_.executor();
    const Size rows = strongest_.size();
    const auto offsets = Array<Int>::uninitialized(exec, rows + 1);
    step_.mutual = mutual;
    step_.counts = offsets.data();
    one_sided_ = reduce(exec, rows, 1, step_);
    return {{rows, rows}, offsets, Array<Int>::uninitialized(exec, counts_to_offsets(offsets))};
  }

  void list(const Structure& graph, float* weights, Int* source) const {
    ListStrong<N> step = step_;
    step.offsets = graph.row_offsets.data();
    step.cols = const_cast<Int*>(graph.col_indices.data());
    step.weights = weights;
    step.source = source;
    reduce(graph.executor(), graph.shape.rows, 1, step);
  }

  bool is_mutual() const { return one_sided_ == 0; }

 private:
  Array<double> strongest_;
  ListStrong<N> step_;
  Size one_sided_ = 0;
};

template <class N>
Ties ties_of(const Structure& all, const Couplings<N>& m, double threshold) {
  StrongLister<N> lister(all.executor(), m, threshold);
  const Structure strong = lister.count(false);
  Ties ties{all, strong, Array<float>::uninitialized(all.executor(), strong.nonzeros()), strong};
  lister.list(strong, ties.weights.data(), nullptr);
  if (!lister.is_mutual()) {
    ties.mutual = lister.count(true);
    lister.list(ties.mutual, nullptr, nullptr);
  }
  return ties;
}

Structure rows_of_nodes(const Executor& exec, Size nodes, Int block) {
  return {{nodes, nodes * block},
          sequence<Int>(exec, nodes + 1, 0, block),
          sequence<Int>(exec, nodes * block)};
}

}  // namespace

Structure nodes_of_rows(const Executor& exec, Size nodes, Int block) {
  const Size rows = nodes * block;
  const auto cols = Array<Int>::uninitialized(exec, rows);
  map_entries(exec, pattern_of(rows_of_nodes(exec, nodes, block)),
              structure::RowIndices<Int>{cols.data()});
  return {{rows, nodes}, sequence<Int>(exec, rows + 1), cols};
}

template <class V>
Ties scalar_ties(const Level<V>& level, double threshold) {
  return ties_of(Structure::of(level.a), level.couplings(), threshold);
}

template <class V>
Ties block_ties(const Level<V>& level, Int block, double threshold, const std::string& path) {
  const Executor& exec = level.a.executor();
  const Size nodes = level.a.rows() / block;
  Structure all = Structure::of(level.a);
  if (block > 1) {
    all = find_pattern(path, rows_of_nodes(exec, nodes, block), all, 0).c;
    all = find_pattern(path, all, nodes_of_rows(exec, nodes, block), sizeof(double)).c;
  }
  const Graph graph = pattern_of(all);
  const auto norms = Array<double>::uninitialized(exec, graph.nonzeros);
  const auto diagonal = Array<double>::uninitialized(exec, nodes);
  map_entries(exec, graph,
              BlockNorms<Plain<V>>{level.couplings(), block, graph.col_indices, norms.data()});
  map(exec, nodes, 1,
      csr::Diagonal<double, double, Int>{graph, norms.data(), {diagonal.data(), 1}});
  return ties_of<double>(all, {graph, norms.data(), diagonal.data()}, threshold);
}

template <class V>
Rearranged<Int> dependences(const Level<V>& level, double threshold) {
  StrongLister<Plain<V>> lister(level.a.executor(), level.couplings(), threshold);
  const Structure strong = lister.count(false);
  const auto source = Array<Int>::uninitialized(level.a.executor(), strong.nonzeros());
  lister.list(strong, nullptr, source.data());
  return {strong, source};
}

#define ROWAN_INSTANTIATE(V)                                                     \
  template Ties scalar_ties<V>(const Level<V>&, double);                         \
  template Ties block_ties<V>(const Level<V>&, Int, double, const std::string&); \
  template Rearranged<Int> dependences<V>(const Level<V>&, double);
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan::detail::amg
