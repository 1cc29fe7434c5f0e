// A left-looking supernodal factorization, and its substitutions, tile by tile. A tile has one
// writer and a fixed order of sums, so the threads' number and timing leave no trace.
#include "core/kernels/cholesky.hpp"

#include <algorithm>
#include <cstddef>

#include "omp/blas.hpp"
#include "omp/cholesky_dense.hpp"
#include "omp/cholesky_jobs.hpp"
#include "omp/sweep.hpp"

namespace rowan::detail {
namespace omp {
namespace supernodal {
namespace {

using cholesky::first_from;
using cholesky::Layout;
using cholesky::Structure;

/// Some places in a front.
struct Span {
  Size begin;
  Size count;

  /// The piece with this number, when `length` places are cut into tiles.
  Span(const Layout& layout, Size number, Size length)
      : begin(number * layout.host.edge),
        count(std::clamp<Size>(length - begin, 0, layout.host.edge)) {}

  Size last() const { return begin + count - 1; }
};

/// Where the numbers from `low` to `high` stand, within a range of sorted ones.
cholesky::Range between(const std::int32_t* sorted, cholesky::Range range, Size low, Size high) {
  if (range.begin == range.end || sorted[range.end - 1] < low || sorted[range.begin] > high) {
    return {};
  }
  if (sorted[range.begin] < low) {
    range.begin += first_from(sorted + range.begin, range.end - range.begin, low);
  }
  if (sorted[range.end - 1] > high) {
    range.end = range.begin + first_from(sorted + range.begin, range.end - range.begin, high + 1);
  }
  return range;
}

/// The places of sorted rows of L in a front that has them all within `rows`, counted from there.
void find_places(const Structure& l, const cholesky::Supernode& node, Span rows,
                 const std::int32_t* wanted, Size count, std::int32_t* places) {
  const auto first = static_cast<std::int32_t>(rows.begin);
  Size i = 0;
  for (; i < count && wanted[i] < node.first + node.width; ++i) {
    places[i] = wanted[i] - node.first - first;
  }
  const std::int32_t* const below = l.rows + node.rows;
  const auto end = static_cast<std::int32_t>(rows.begin + rows.count) - node.width;
  for (std::int32_t at = (std::max)(first - node.width, 0); i < count; ++i, ++at) {
    if (below[at] != wanted[i]) at += first_from(below + at, end - at, wanted[i]);
    places[i] = node.width + at - first;
  }
}

bool keeps_from_blas(const Layout& layout) {
  return layout.entries < tuning::least_entries_for_blas || !blas_suits_tasks();
}

template <class N>
class Factorizer final : public Visitor {
 public:
  explicit Factorizer(const cholesky::Factorize<N>& k)
      : layout_(*k.layout), values_(k.values), dense_{keeps_from_blas(layout_)} {}

  void visit(const Visit& tile) const override {
    const cholesky::Supernode& node = layout_.structure.supernodes[tile.supernode];
    const Span rows(layout_, tile.row, node.height()), cols(layout_, tile.col, node.width);
    const Columns<N> panel{values_ + node.panel, node.height()};
    const Columns<N> own = panel.from(rows.begin, cols.begin);
    collect(tile, rows, cols, own);

    const Size edge = layout_.host.edge;
    const auto left = [&](Span span, Size col) {
      return panel.from(span.begin, col * edge).read();
    };
    for (Size col = 0; col < tile.col; ++col) {
      tile.await(tile.row, col);
      tile.await(tile.col, col);
      if (tile.row == tile.col) {
        dense_.lower_product(rows.count, cols.count, edge, left(rows, col), own);
      } else {
        dense_.product(rows.count, cols.count, edge, left(rows, col), left(cols, col), own);
      }
    }
    if (tile.row == tile.col) return dense_.factorize(rows.count, cols.count, own);
    tile.await(tile.col, tile.col);
    dense_.divide(rows.count, cols.count, left(cols, tile.col), own);
  }

 private:
  /// Subtracts the descendants' products from a tile.
  void collect(const Visit& tile, Span rows, Span cols, Columns<N> own) const {
    const Structure& l = layout_.structure;
    const cholesky::Supernode& node = l.supernodes[tile.supernode];
    const Size top = l.row_at(node, rows.begin), bottom = l.row_at(node, rows.last());
    const Size first = node.first + cols.begin;
    const bool is_diagonal = tile.row == tile.col;
    std::int32_t places[cholesky::HostSchedule::largest_edge];
    const Size* const offsets = layout_.host.source_offsets + tile.supernode;
    for (Size k = offsets[0]; k < offsets[1]; ++k) {
      const cholesky::Source& source = layout_.host.sources[k];
      const cholesky::Supernode& from = l.supernodes[source.supernode];
      const std::int32_t* const below = l.rows + from.rows;
      const cholesky::Range across = between(below, source.rows, first, first + cols.count - 1);
      if (across.begin == across.end) continue;
      const cholesky::Range down = between(below, {across.begin, from.below}, top, bottom);
      const Size m = down.end - down.begin, n = across.end - across.begin;
      if (m == 0) continue;

      find_places(l, node, rows, below + down.begin, m, places);
      const std::int32_t* const columns = below + across.begin;
      const bool is_whole =
          places[m - 1] - places[0] == m - 1 && columns[n - 1] - columns[0] == n - 1;
      const Columns<N> sums = is_whole ? own.from(places[0], columns[0] - first)
                                       : Columns<N>{static_cast<N*>(tile.buffer), m};
      const Columns<const N> factor{values_ + from.panel + from.width, from.height()};
      if (is_diagonal) {
        dense_.lower_product(m, n, from.width, factor.from(down.begin, 0), sums, is_whole);
      } else {
        dense_.product(m, n, from.width, factor.from(down.begin, 0), factor.from(across.begin, 0),
                       sums, is_whole);
      }
      for (Size j = 0; j < n && !is_whole; ++j) {
        N* const target = own[columns[j] - first];
        const N* const sum = sums[j];
        for (Size i = is_diagonal ? j : 0; i < m; ++i) target[places[i]] += sum[i];
      }
    }
  }

  const Layout& layout_;
  N* values_;
  DenseSteps<N> dense_;
};

/// Going forward, each front has a vector of its own, whose lower part its parent takes over.
template <class N>
class Substituter final : public Visitor {
 public:
  /// `memory` has room for the fronts' rows and L's columns, for each right-hand side.
  Substituter(const cholesky::Solve<N>& k, Pass pass, N* memory)
      : k_(k),
        l_(k.layout->structure),
        pass_(pass),
        fronts_{memory, l_.front_rows},
        solution_{fronts_[k.cols], l_.columns},
        dense_{k.cols < tuning::least_columns_for_products || keeps_from_blas(*k.layout)} {}

  void visit(const Visit& tile) const override {
    const cholesky::Supernode& node = l_.supernodes[tile.supernode];
    const Columns<const N> panel{k_.values + node.panel, node.height()};
    if (pass_ == Pass::forward) {
      forward(tile, node, panel);
    } else {
      backward(tile, node, panel);
    }
  }

 private:
  void forward(const Visit& tile, const cholesky::Supernode& node, Columns<const N> panel) const {
    const Span rows(*k_.layout, tile.row, node.height()), own(*k_.layout, tile.row, node.width);
    const Columns<N> front = fronts_.from(node.front(), 0), y = front.from(rows.begin, 0);
    for (Size v = 0; v < k_.cols; ++v) {
      for (Size i = 0; i < rows.count; ++i) {
        y[v][i] = i < own.count ? *k_.sign * k_.b(l_.vertices[node.first + own.begin + i], v) : N{};
      }
    }
    for (std::int32_t c = node.child; c >= 0; c = l_.supernodes[c].sibling) {
      const cholesky::Supernode& child = l_.supernodes[c];
      const std::int32_t* const places = l_.in_parent + child.rows;
      const cholesky::Range range = between(places, {0, child.below}, rows.begin, rows.last());
      for (Size v = 0; v < k_.cols; ++v) {
        const N* const handed = fronts_[v] + child.front() + child.width;
        for (Size i = range.begin; i < range.end; ++i) front[v][places[i]] += handed[i];
      }
    }
    for (Size col = 0; col < tile.row; ++col) {
      const Span cols(*k_.layout, col, node.width);
      if (cols.count == 0) return;
      tile.await(col, 0);
      dense_.apply(rows.count, cols.count, panel.from(rows.begin, cols.begin), false, k_.cols,
                   front.from(cols.begin, 0).read(), y);
    }
    for (Size v = 0; v < k_.cols && own.count > 0; ++v) {
      solve_forward(rows.count, own.count, panel.from(own.begin, own.begin), y[v]);
    }
  }

  void backward(const Visit& tile, const cholesky::Supernode& node, Columns<const N> panel) const {
    const Size edge = k_.layout->host.edge;
    const Span own(*k_.layout, tile.col, node.width);
    const Columns<N> y = fronts_.from(node.front() + own.begin, 0);
    const auto gather = [&](Span rows, Size from, Columns<N> x) {
      for (Size v = 0; v < k_.cols; ++v) {
        for (Size i = from; i < rows.count; ++i) {
          x[v][i] = solution_[v][l_.row_at(node, rows.begin + i)];
        }
      }
    };
    const Columns<N> x{static_cast<N*>(tile.buffer), edge};
    for (Size row = (node.height() - 1) / edge; row > tile.col; --row) {
      const Span rows(*k_.layout, row, node.height());
      if (rows.begin < node.width) tile.await(row, row);
      gather(rows, 0, x);
      dense_.apply(rows.count, own.count, panel.from(rows.begin, own.begin), true, k_.cols,
                   x.read(), y);
    }
    const Span rows(*k_.layout, tile.col, node.height());
    gather(rows, own.count, y);
    const Size first = node.first + own.begin;
    for (Size v = 0; v < k_.cols; ++v) {
      solve_backward(rows.count, own.count, panel.from(own.begin, own.begin), y[v]);
      for (Size i = 0; i < own.count; ++i) {
        k_.x(l_.vertices[first + i], v) = solution_[v][first + i] = y[v][i];
      }
    }
  }

  const cholesky::Solve<N>& k_;
  const Structure& l_;
  Pass pass_;
  Columns<N> fronts_;
  Columns<N> solution_;
  DenseSteps<N> dense_;
};

}  // namespace
}  // namespace supernodal

template <class N>
void run(Context& context, const cholesky::Factorize<N>& k) {
  supernodal::run_pass(context, *k.layout, supernodal::Pass::factorize, sizeof(N),
                       supernodal::Factorizer<N>(k));
}

template <class N>
void run(Context& context, const cholesky::Solve<N>& k) {
  const cholesky::Structure& l = k.layout->structure;
  const Context::Scratch memory(
      context, static_cast<std::size_t>((l.front_rows + l.columns) * k.cols) * sizeof(N));
  for (const supernodal::Pass pass : {supernodal::Pass::forward, supernodal::Pass::backward}) {
    supernodal::run_pass(context, *k.layout, pass, sizeof(N),
                         supernodal::Substituter<N>(k, pass, memory.as<N>()));
  }
}

}  // namespace omp

template struct FamilyTable<omp::Context, CholeskyKernels>;

}  // namespace rowan::detail
