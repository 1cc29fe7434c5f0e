// Block operators.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/instantiate.hpp"
#include "core/compose/composite.hpp"
#include "rowan/compose.hpp"
#include "rowan/gemm.hpp"

namespace rowan {
namespace detail {
namespace {

/// A block in one direction of the grid.
struct Extent {
  /// The row or column of the grid.
  std::size_t line;
  Size size;
  Size offset = 0;
  /// Whether no earlier block lies in the same line.
  bool first = false;
};

/// Where each block lies.
struct Placement {
  std::vector<Extent> rows;
  std::vector<Extent> cols;
  Shape shape{};

  void add(std::size_t row, std::size_t col, Shape block) {
    rows.push_back({row, block.rows});
    cols.push_back({col, block.cols});
  }
};

/// Fills in the offsets, and gives the total size. `what` is "row" or "column".
Size line_up(std::string_view operation, std::string_view what, std::size_t lines,
             std::vector<Extent>& extents) {
  std::vector<Size> sizes(lines, -1);
  for (Extent& extent : extents) {
    Size& size = sizes[extent.line];
    extent.first = size < 0;
    if (!extent.first && size != extent.size) {
      throw DimensionError(message(operation, ": ", what, " ", extent.line,
                                   " of the grid (counted from 0) has blocks of ", size, " and of ",
                                   extent.size, " ", what, "s"));
    }
    size = extent.size;
  }
  std::vector<Size> offsets(lines + 1);
  for (std::size_t line = 0; line < lines; ++line) {
    if (sizes[line] < 0) {
      throw ArgumentError(message(operation, ": ", what, " ", line,
                                  " of the grid (counted from 0) has no block to give it a size; "
                                  "put a matrix with no entries there"));
    }
    if (sizes[line] > INT64_MAX - offsets[line]) {
      throw OverflowError(message(operation, ": the number of ", what, "s does not fit 64 bits"));
    }
    offsets[line + 1] = offsets[line] + sizes[line];
  }
  for (Extent& extent : extents) extent.offset = offsets[extent.line];
  return offsets.back();
}

template <class V>
class Blocks final : public Composite<V> {
 public:
  Blocks(const Placement& placement, std::vector<Part<V>> blocks)
      : Composite<V>(placement.shape, std::move(blocks)), placement_(placement) {}

 private:
  void combine(V alpha, const Dense<const V>& x, V beta, const Dense<V>& y) override {
    for (std::size_t k = 0; k < this->parts().size(); ++k) {
      const Extent& rows = placement_.rows[k];
      const Extent& cols = placement_.cols[k];
      this->apply_part(alpha, this->parts()[k].op, row_range(x, cols.offset, cols.size),
                       rows.first ? beta : V{1}, row_range(y, rows.offset, rows.size));
    }
  }

  /// It is known only if it runs along the own diagonal of each block that it crosses.
  bool combine_diagonals(const Dense<V>& d) override {
    fill<V>(V{}, d);
    for (std::size_t k = 0; k < this->parts().size(); ++k) {
      const Extent& rows = placement_.rows[k];
      const Extent& cols = placement_.cols[k];
      const Size begin = (std::max)(rows.offset, cols.offset);
      const Size end = (std::min)(rows.offset + rows.size, cols.offset + cols.size);
      if (begin >= end) continue;
      if (rows.offset != cols.offset ||
          !this->diagonal_of(this->parts()[k].op, row_range(d, begin, end - begin))) {
        return false;
      }
    }
    return true;
  }

  std::shared_ptr<Operator<V>> combine_adjoints(std::vector<Part<V>> adjoints) override {
    return std::make_shared<Blocks>(
        Placement{placement_.cols, placement_.rows, {this->cols(), this->rows()}},
        std::move(adjoints));
  }

  Placement placement_;
};

template <class V>
LinOp<V> make_blocks(std::string_view operation, std::size_t grid_rows, std::size_t grid_cols,
                     Placement placement, std::vector<Part<V>> blocks) {
  if (blocks.empty()) throw ArgumentError(message(operation, ": there is no block"));
  placement.shape = {line_up(operation, "row", grid_rows, placement.rows),
                     line_up(operation, "column", grid_cols, placement.cols)};
  for (const Part<V>& block : blocks) {
    check_same_memory(operation, blocks.front().op.executor(), block.op.executor());
  }
  return make_linop<V>(std::make_shared<Blocks<V>>(placement, std::move(blocks)));
}

}  // namespace
}  // namespace detail

template <class V>
LinOp<V> block_operator(const std::vector<std::vector<std::optional<LinOp<V>>>>& grid) {
  const std::size_t cols = grid.empty() ? 0 : grid.front().size();
  detail::Placement placement;
  std::vector<detail::Part<V>> parts;
  for (std::size_t row = 0; row < grid.size(); ++row) {
    if (grid[row].size() != cols) {
      throw ArgumentError(detail::message("block_operator: row 0 of the grid has ", cols,
                                          " blocks, but row ", row, " has ", grid[row].size()));
    }
    for (std::size_t col = 0; col < cols; ++col) {
      if (!grid[row][col]) continue;
      placement.add(row, col, detail::shape_of(*grid[row][col]));
      parts.push_back({V{1}, *grid[row][col]});
    }
  }
  return detail::make_blocks("block_operator", grid.size(), cols, std::move(placement),
                             std::move(parts));
}

template <class V>
LinOp<V> block_diagonal(const std::vector<LinOp<V>>& blocks) {
  detail::Placement placement;
  std::vector<detail::Part<V>> parts;
  for (const LinOp<V>& block : blocks) {
    placement.add(parts.size(), parts.size(), detail::shape_of(block));
    parts.push_back({V{1}, block});
  }
  return detail::make_blocks("block_diagonal", blocks.size(), blocks.size(), std::move(placement),
                             std::move(parts));
}

#define ROWAN_INSTANTIATE(V)                                                                     \
  template LinOp<V> block_operator<V>(const std::vector<std::vector<std::optional<LinOp<V>>>>&); \
  template LinOp<V> block_diagonal<V>(const std::vector<LinOp<V>>&);
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan
