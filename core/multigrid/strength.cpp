#include "core/multigrid/strength.hpp"

#include "core/algebra/product.hpp"
#include "core/base/instantiate.hpp"
#include "core/base/primitives.hpp"
#include "core/multigrid/amg_tuning.hpp"

namespace rowan::detail::amg {
namespace {

/// The strong couplings, counted and still to be listed.
template <class N>
class StrongLister {
 public:
  StrongLister(const Executor& exec, const Couplings<N>& m, double threshold)
      : strongest_(Array<double>::uninitialized(exec, m.a.rows)),
        strength_{m, strongest_.data(), threshold},
        strong_offsets_(Array<Int>::uninitialized(exec, m.a.rows + 1)),
        mutual_offsets_(Array<Int>::uninitialized(exec, m.a.rows + 1)) {
    map(exec, m.a.rows, 1, FindStrongest<N>{m, amg_tuning::least_share, strongest_.data()});
    map(exec, m.a.rows, 1,
        CountStrong<N>{strength_, strong_offsets_.data(), mutual_offsets_.data()});
    strong_count_ = counts_to_offsets(strong_offsets_);
    mutual_count_ = counts_to_offsets(mutual_offsets_);
  }

  Ties ties(const Structure& all) const {
    const bool differ = mutual_count_ != strong_count_;
    const Array<Int> cols = indices(strong_count_), mutual = differ ? indices(mutual_count_) : cols;
    const auto weights = Array<float>::uninitialized(cols.executor(), strong_count_);
    list(cols.data(), differ ? mutual.data() : nullptr, weights.data(), nullptr);
    return {all, {all.shape, strong_offsets_, cols}, weights, {all.shape, mutual_offsets_, mutual}};
  }

  Rearranged<Int> entries() const {
    const Array<Int> cols = indices(strong_count_), source = indices(strong_count_);
    list(cols.data(), nullptr, nullptr, source.data());
    return {{{strongest_.size(), strongest_.size()}, strong_offsets_, cols}, source};
  }

 private:
  Array<Int> indices(Size count) const {
    return Array<Int>::uninitialized(strongest_.executor(), count);
  }

  void list(Int* cols, Int* mutual_cols, float* weights, Int* source) const {
    map(strongest_.executor(), strongest_.size(), 1,
        ListStrong<N>{strength_, strong_offsets_.data(), mutual_offsets_.data(), cols, mutual_cols,
                      weights, source});
  }

  Array<double> strongest_;
  Strength<N> strength_;
  Array<Int> strong_offsets_, mutual_offsets_;
  Size strong_count_ = 0, mutual_count_ = 0;
};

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
  return StrongLister(level.a.executor(), level.couplings(), threshold)
      .ties(Structure::of(level.a));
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
  return StrongLister<double>(exec, {graph, norms.data(), diagonal.data()}, threshold).ties(all);
}

template <class V>
Rearranged<Int> dependences(const Level<V>& level, double threshold) {
  return StrongLister(level.a.executor(), level.couplings(), threshold).entries();
}

#define ROWAN_INSTANTIATE(V)                                                     \
  template Ties scalar_ties<V>(const Level<V>&, double);                         \
  template Ties block_ties<V>(const Level<V>&, Int, double, const std::string&); \
  template Rearranged<Int> dependences<V>(const Level<V>&, double);
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan::detail::amg
