#include "core/problems/grid.hpp"

#include <cmath>
#include <cstdlib>
#include <limits>
#include <utility>
#include <vector>

#include "core/base/instantiate.hpp"
#include "core/base/message.hpp"
#include "core/matrix/csr.hpp"
#include "rowan/error.hpp"

namespace rowan::detail {
namespace {

struct Entry {
  /// The column, counted from the first unknown of the row's own node.
  Size col;
  double value;
};

/// The rows of one node.
using NodeRows = std::vector<std::vector<Entry>>;

/// Along an axis a node is the first, an inner one or the last, and nodes that are alike along all
/// three have the same rows. So at most 27 nodes are worked out, and the rest is copying.
class RowTable {
 public:
  RowTable(const GridOperator& op, double largest_value)
      : extent_{op.points, op.points, op.dimensions == 3 ? op.points : 1},
        rows_(op.unknowns * extent_[0] * extent_[1] * extent_[2]) {
    for (const Run& z : runs(extent_[2])) {
      for (const Run& y : runs(extent_[1])) {
        for (const Run& x : runs(extent_[0])) {
          const GridVector node{x.first, y.first, z.first};
          NodeRows& rows = kinds_[kind(node)];
          rows = work_out(op, node, largest_value);
          for (const auto& row : rows) nonzeros_ += x.count * y.count * z.count * std::ssize(row);
        }
      }
    }
  }

  const GridVector& extent() const { return extent_; }
  Size rows() const { return rows_; }
  Size nonzeros() const { return nonzeros_; }
  const NodeRows& rows_of(const GridVector& node) const { return kinds_[kind(node)]; }

 private:
  /// Consecutive positions that are alike.
  struct Run {
    Size first;
    Size count;
  };

  static std::vector<Run> runs(Size extent) {
    std::vector<Run> result{{0, 1}};
    if (extent > 2) result.push_back({1, extent - 2});
    if (extent > 1) result.push_back({extent - 1, 1});
    return result;
  }

  std::size_t kind(const GridVector& node) const {
    std::size_t result = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      result *= 3;
      if (node[axis] > 0) result += node[axis] < extent_[axis] - 1 ? 1 : 2;
    }
    return result;
  }

  /// The steps to the nodes that `node` is coupled to, in the order of their numbers.
  std::vector<GridVector> steps(const GridVector& node, Neighbours neighbours) const {
    std::vector<GridVector> result;
    for (Size k = 0; k < 27; ++k) {
      const GridVector step{k % 3 - 1, k / 3 % 3 - 1, k / 9 - 1};
      bool inside = true;
      Size length = 0;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const Size target = node[axis] + step[axis];
        inside = inside && target >= 0 && target < extent_[axis];
        length += std::abs(step[axis]);
      }
      if (inside && (length <= 1 || neighbours == Neighbours::all)) result.push_back(step);
    }
    return result;
  }

  NodeRows work_out(const GridOperator& op, const GridVector& node, double largest_value) const {
    NodeRows rows;
    for (int i = 0; i < op.unknowns; ++i) {
      auto& row = rows.emplace_back();
      for (const GridVector& step : steps(node, op.neighbours)) {
        const Size distance = step[0] + extent_[0] * (step[1] + extent_[1] * step[2]);
        for (int j = 0; j < op.unknowns; ++j) {
          const double value = op.entry(node, step, i, j);
          if (!(std::abs(value) <= largest_value)) {
            throw OverflowError(message(op.name, ": an entry is too large for the value type"));
          }
          row.push_back({op.unknowns * distance + j, value});
        }
      }
    }
    return rows;
  }

  GridVector extent_;
  Size rows_;
  Size nonzeros_ = 0;
  std::array<NodeRows, 27> kinds_;
};

template <class V, class I>
void write_rows(const RowTable& table, I* offsets, I* cols, V* values) {
  Size row = 0;
  Size next = 0;
  offsets[0] = 0;
  for (Size z = 0; z < table.extent()[2]; ++z) {
    for (Size y = 0; y < table.extent()[1]; ++y) {
      for (Size x = 0; x < table.extent()[0]; ++x) {
        const Size first = row;
        for (const auto& entries : table.rows_of({x, y, z})) {
          for (const Entry& entry : entries) {
            cols[next] = static_cast<I>(first + entry.col);
            values[next++] = static_cast<Real<V>>(entry.value);
          }
          offsets[++row] = static_cast<I>(next);
        }
      }
    }
  }
}

}  // namespace

void check_points(std::string_view operation, int dimensions, Size points, Size fewest) {
  if (points < fewest) {
    throw ArgumentError(message(operation, ": the points along an edge must be ", fewest,
                                " or more, not ", points));
  }
  // Leaves room in a Size for 1,024 entries at each node.
  constexpr double most_nodes = 0x1p52;
  if (std::pow(static_cast<double>(points), dimensions) > most_nodes) {
    throw OverflowError(message(operation, ": a grid with ", points,
                                " points along an edge is too large to index"));
  }
}

template <class V, class I>
Csr<V, I> assemble(const Executor& exec, const GridOperator& op) {
  const RowTable table(op, std::numeric_limits<Real<V>>::max());
  check_sparse_sizes<I>(op.name, table.rows(), table.rows(), table.nonzeros());
  const Executor host = host_for(exec);
  auto values = Array<V>::uninitialized(host, table.nonzeros());
  auto cols = Array<I>::uninitialized(host, table.nonzeros());
  auto offsets = Array<I>::uninitialized(host, table.rows() + 1);
  write_rows(table, offsets.data(), cols.data(), values.data());
  return make_csr<V, I>(exec, table.rows(), table.rows(), std::move(offsets), std::move(cols),
                        std::move(values));
}

#define ROWAN_INSTANTIATE(V, I) template Csr<V, I> assemble(const Executor&, const GridOperator&);
ROWAN_FOR_EACH_VALUE_AND_INDEX(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan::detail
