// Interpolation from aggregates, plain or smoothed.
#include <utility>

#include "core/algebra/product.hpp"
#include "core/base/instantiate.hpp"
#include "core/base/primitives.hpp"
#include "core/kernels/interpolation.hpp"
#include "core/multigrid/aggregates.hpp"
#include "core/multigrid/interpolation.hpp"

namespace rowan::detail::amg {
namespace {

/// The aggregate of each of the nodes' rows, as a list and as a pattern.
struct Membership {
  Array<Int> of_row;
  Structure pattern;
};

Membership membership(const Aggregates& aggregates, Int block) {
  const Executor& exec = aggregates.of_node.executor();
  const Size rows = aggregates.of_node.size() * block;
  const auto of_row = Array<Int>::uninitialized(exec, rows);
  const auto marks = Array<Int>::uninitialized(exec, rows + 1);
  map(exec, rows, 1, RowAggregates{aggregates.of_node.data(), block, of_row.data(), marks.data()});
  const Structure all{{rows, aggregates.count}, sequence<Int>(exec, rows + 1), of_row};
  return {of_row, select_marked(all, marks).pattern};
}

/// Each entry becomes a block of `block` rows and `width` columns.
Structure widened(Structure p, Int block, Int width, const std::string& path) {
  const Executor exec = p.executor();
  if (block > 1) {
    const Structure nodes = nodes_of_rows(exec, p.shape.rows, block);
    p = select_rows(path, p, nodes.col_indices, 0, p.shape.cols).pattern;
  }
  if (width == 1) return p;
  const Shape shape{p.shape.rows, p.shape.cols * width};
  check_sparse_sizes<Int>(path, shape.rows, shape.cols, p.nonzeros() * width);
  const auto offsets = Array<Int>::uninitialized(exec, shape.rows + 1);
  const auto cols = Array<Int>::uninitialized(exec, p.nonzeros() * width);
  map(exec, offsets.size(), 1, Widen{p.row_offsets.data(), width, offsets.data()});
  map(exec, p.nonzeros(), width, Widen{p.col_indices.data(), width, cols.data()});
  return {shape, offsets, cols};
}

template <class V>
class FromAggregates final : public Interpolation<V> {
 public:
  FromAggregates(Structure pattern, Array<Int> of_row, Modes<V> basis, bool smoothed)
      : Interpolation<V>(std::move(pattern)),
        of_row_(std::move(of_row)),
        basis_(std::move(basis)),
        smoothed_(smoothed) {}

  Array<V> values(const Level<V>& level) const override {
    const Structure& p = this->pattern();
    const auto values = Array<V>::uninitialized(p.executor(), p.nonzeros());
    const Int lanes = p.executor().is_host() ? 1 : basis_.width;
    map(p.executor(), p.shape.rows, lanes,
        SmoothAggregates<Plain<V>>{
            level.couplings(), of_row_.data(),
            basis_.vectors ? plain(basis_.vectors->data()) : nullptr, basis_.width, lanes,
            static_cast<Real<V>>(smoothed_ ? amg_tuning::damping / level.radius : 0), pattern_of(p),
            plain(values.data())});
    return values;
  }

 private:
  Array<Int> of_row_;
  /// Orthonormal within each aggregate.
  Modes<V> basis_;
  bool smoothed_;
};

}  // namespace

template <class V>
std::unique_ptr<Interpolation<V>> by_aggregation(const Level<V>& level, Modes<V>& modes,
                                                 bool smoothed, const Plan& plan) {
  const Executor& exec = level.a.executor();
  const std::string& path = plan.path;
  const Ties ties = modes.vectors ? block_ties(level, modes.block, plan.options.threshold, path)
                                  : scalar_ties(level, plan.options.threshold);
  const Aggregates aggregates = aggregate(ties);
  Membership members = membership(aggregates, 1);
  // Only for the constant can what is left out be made up for.
  const Structure& reach = modes.vectors ? ties.all : ties.strong;
  const Structure of_nodes =
      smoothed ? find_pattern(path, reach, members.pattern, sizeof(V)).c : members.pattern;
  Structure pattern = widened(of_nodes, modes.block, modes.width, path);

  Modes<V> basis = modes;
  if (modes.vectors) {
    const Int width = modes.width;
    if (modes.block > 1) members = membership(aggregates, modes.block);
    basis.vectors = modes.vectors->clone();
    modes = {width, width, Array<V>::uninitialized(exec, aggregates.count * width * width)};
    map(exec, aggregates.count, 1,
        Orthonormalise<Plain<V>>{pattern_of(transposed(path, members.pattern).pattern),
                                 width,
                                 {plain(basis.vectors->data()), width},
                                 {plain(modes.vectors->data()), width}});
  }
  return std::make_unique<FromAggregates<V>>(std::move(pattern), members.of_row, std::move(basis),
                                             smoothed);
}

#define ROWAN_INSTANTIATE(V)                                                                     \
  template std::unique_ptr<Interpolation<V>> by_aggregation<V>(const Level<V>&, Modes<V>&, bool, \
                                                               const Plan&);
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan::detail::amg
