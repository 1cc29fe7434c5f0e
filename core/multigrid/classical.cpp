// Classical coarsening: some nodes go on to the coarse level, and the others interpolate from them.
#include <utility>

#include "core/algebra/product.hpp"
#include "core/base/instantiate.hpp"
#include "core/base/primitives.hpp"
#include "core/kernels/interpolation.hpp"
#include "core/multigrid/interpolation.hpp"
#include "core/multigrid/strength.hpp"

namespace rowan::detail::amg {
namespace {

/// The arrays of a `Split`.
struct Splitting {
  Rearranged<Int> strong, direct;
  Array<Int> states;

  Split view() const {
    return {pattern_of(strong.pattern), strong.source.data(), pattern_of(direct.pattern),
            direct.source.data(), states.data()};
  }
};

Array<Int> choose_states(const Structure& strong, const std::string& path) {
  const Executor& exec = strong.executor();
  const Size nodes = strong.shape.rows;
  const Structure reverse = transposed(path, strong).pattern;
  const Graph graph = pattern_of(strong);
  const auto states = Array<Int>::uninitialized(exec, nodes);
  const auto between = Array<Int>::uninitialized(exec, nodes);
  map(exec, nodes, 1, CountDependants{reverse.row_offsets.data(), states.data()});
  do {
    map(exec, nodes, 1, ChooseCoarse{graph, pattern_of(reverse), states.data(), between.data()});
  } while (reduce(exec, nodes, 1, ChooseFine{{}, graph, between.data(), states.data()}) > 0);
  return states;
}

Splitting split(const Rearranged<Int>& strong, const std::string& path) {
  const Structure& graph = strong.pattern;
  const Executor& exec = graph.executor();
  const Size nodes = graph.shape.rows;
  const Array<Int> states = choose_states(graph, path);
  const auto numbers = Array<Int>::uninitialized(exec, nodes + 1);
  map(exec, nodes, 1, MarkCoarse{states.data(), numbers.data()});
  const Size count = counts_to_offsets(numbers);
  const auto marks = Array<Int>::uninitialized(exec, graph.nonzeros() + 1);
  map_entries(exec, pattern_of(graph),
              MarkDirect{graph.col_indices.data(), states.data(), marks.data()});
  Rearranged<Int> direct = chain(strong, select_marked(graph, marks));
  direct.pattern.shape.cols = count;
  direct.pattern.col_indices = gather<Int, Int>(numbers, direct.pattern.col_indices);
  return {strong, direct, states};
}

template <class V>
class FromSplitting final : public Interpolation<V> {
 public:
  FromSplitting(Structure pattern, Splitting splitting)
      : Interpolation<V>(std::move(pattern)), splitting_(std::move(splitting)) {}

  Array<V> values(const Level<V>& level) const override {
    using N = Plain<V>;
    const Structure& p = this->pattern();
    const Executor& exec = p.executor();
    const Size rows = p.shape.rows;
    const auto shares = Array<N>::uninitialized(exec, 2 * rows);
    const auto values = Array<V>::uninitialized(exec, p.nonzeros());
    const Couplings<N> m = level.couplings();
    N *const inverse = shares.data(), *const passed = inverse + rows;
    map(exec, rows, 1, FindShares<N>{splitting_.view(), m.values, inverse, passed});
    map(exec, rows, 1,
        Interpolate<N>{m, splitting_.view(), inverse, passed, pattern_of(p), plain(values.data())});
    return values;
  }

 private:
  Splitting splitting_;
};

}  // namespace

template <class V>
std::unique_ptr<Interpolation<V>> by_splitting(const Level<V>& level, const Plan& plan) {
  const Executor& exec = level.a.executor();
  const Splitting splitting = split(dependences(level, plan.options.threshold), plan.path);
  const Structure &strong = splitting.strong.pattern, &direct = splitting.direct.pattern;
  if (!is_cheap(strong, direct)) return nullptr;
  const FromSplitting<V> whole(find_pattern(plan.path, strong, direct, sizeof(V)).c, splitting);
  const Structure& p = whole.pattern();
  const auto marks = Array<Int>::uninitialized(exec, p.nonzeros() + 1);
  map(exec, p.shape.rows, 1,
      MarkLargest<Plain<V>>{pattern_of(p), plain(whole.values(level).data()),
                            amg_tuning::most_weights, marks.data()});
  return std::make_unique<FromSplitting<V>>(select_marked(p, marks).pattern, splitting);
}

#define ROWAN_INSTANTIATE(V) \
  template std::unique_ptr<Interpolation<V>> by_splitting<V>(const Level<V>&, const Plan&);
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan::detail::amg
