// Left-looking, with supernodes that update a panel of columns at a time (Demmel, Eisenstat,
// Gilbert, Li and Liu, 1999). The panel is dense, with a row for each slot.
#include "core/lu/elimination.hpp"

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <utility>

#include "core/base/executor.hpp"
#include "core/base/instantiate.hpp"
#include "core/base/message.hpp"
#include "core/cholesky/tree.hpp"
#include "core/kernels/gemm.hpp"
#include "core/kernels/lu.hpp"
#include "core/lu/budget.hpp"
#include "core/lu/structure.hpp"
#include "core/matrix/csr.hpp"
#include "rowan/error.hpp"

namespace rowan::detail::lu {
namespace {

/// A's pattern by columns, with both in the plan's order.
struct Columns {
  Columns(HostPattern pattern, const Plan& plan)
      : offsets(plan.cols.size() + 2), rows(pattern.col_indices.size()), sources(rows.size()) {
    const std::vector<Index> step_of = cholesky::places_in(plan.cols);
    for (const Index col : pattern.col_indices) ++offsets[step_of[col] + 2];
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    for (Index k = 0; k < pattern.rows(); ++k) {
      const Index row = plan.rows[k];
      for (Index e = pattern.row_offsets[row]; e < pattern.row_offsets[row + 1]; ++e) {
        const Index place = offsets[step_of[pattern.col_indices[e]] + 1]++;
        rows[place] = k;
        sources[place] = e;
      }
    }
  }

  std::vector<Index> offsets, rows;
  /// Where A stores each entry.
  std::vector<Index> sources;
};

/// The row that each column would like as its pivot.
struct Wishes {
  explicit Wishes(Index n) : row_of(static_cast<std::size_t>(n)) {
    std::iota(row_of.begin(), row_of.end(), 0);
    col_of = row_of;
  }

  /// The column that wanted `row` gets the one that `col` leaves.
  void grant(Index col, Index row) {
    const Index other = col_of[row], left = row_of[col];
    row_of[other] = left;
    col_of[left] = other;
    row_of[col] = row;
  }

  std::vector<Index> row_of, col_of;
};

/// Solves with rows and columns `from` to `to` of a unit lower triangle.
template <class N>
void solve_triangle(const N* l, Size stride, Index from, Index to, N* u) {
  for (Index k = from; k + 1 < to; ++k) {
    const N factor = u[k];
    const N* const column = l + k * stride;
    for (Index i = k + 1; i < to; ++i) u[i] -= column[i] * factor;
  }
}

/// target[slots[i]] −= (l u)[i], for `Width` columns of l.
template <int Width, class N>
void subtract_columns(const N* l, Size stride, const N* u, const Index* slots, Index count,
                      N* target) {
  const N u0 = u[0], u1 = u[Width > 1 ? 1 : 0], u2 = u[Width / 2], u3 = u[Width - 1];
  for (Index i = 0; i < count; ++i) {
    N sum = l[i] * u0;
    if constexpr (Width > 1) sum += l[i + stride] * u1;
    if constexpr (Width > 2) sum += l[i + 2 * stride] * u2 + l[i + 3 * stride] * u3;
    target[slots[i]] -= sum;
  }
}

template <class V>
class Elimination {
 public:
  using N = Plain<V>;

  Elimination(const Executor& exec, HostPattern pattern, const Plan& plan, double threshold,
              const std::string& path)
      : exec_(exec),
        host_(host_for(exec)),
        plan_(plan),
        threshold_(static_cast<Real<N>>(threshold)),
        path_(path),
        columns_(pattern, plan),
        wishes_(pattern.rows()),
        structure_(host_, pattern.rows(), std::ssize(pattern.col_indices)),
        lower_(host_, std::ssize(pattern.col_indices)),
        upper_(host_, std::ssize(pattern.col_indices)),
        segments_(std::size_t{supernode_width} * panel_width) {}

  std::optional<HostFactors<V>> run(const N* values, const GoesOn& goes_on) {
    const auto n = static_cast<Index>(plan_.cols.size());
    double checked = 0;
    for (Index first = 0; first < n; first += (std::min)(panel_width, n - first)) {
      const int width = (std::min)(panel_width, n - first);
      load(values, first, width);
      for (Index node = structure_.next_node(); node != none; node = structure_.next_node()) {
        update({node, 0, structure_.nodes()[node].width}, ~Mask{0});
      }
      factor_panel(first, width);
      const Cost cost{static_cast<double>(structure_.entries()), structure_.multiplications()};
      if (first + width < n && !goes_on(cost)) return std::nullopt;
      if (first + width == n || cost.entries > checked * (1 + fill_check_step)) {
        check_fill(exec_, sizeof(V), cost.entries, path_);
        checked = cost.entries;
      }
    }
    return by_rows(n);
  }

 private:
  N* column(int col) { return panel_.data() + col * stride_; }

  /// Asks only once it matters, since the answer loads the library.
  bool has_blas() {
    if (!has_blas_) {
      const char* name = nullptr;
      if (exec_.is_host()) launch(exec_, blas::Library{&name});
      has_blas_ = name != nullptr;
    }
    return *has_blas_;
  }

  /// The panel is zero wherever it holds nothing.
  void make_room() {
    if (structure_.slots() <= stride_) return;
    // An odd number of cache lines, so that the columns do not compete for cache sets.
    const Size wanted = (std::min)(2 * Size{structure_.slots()} + 128, std::ssize(plan_.cols));
    const Size stride = (wanted + 7) / 16 * 16 + 8;
    std::vector<N> wider(static_cast<std::size_t>(stride * panel_width));
    for (int c = 0; c < panel_width; ++c) std::copy_n(column(c), stride_, &wider[c * stride]);
    panel_ = std::move(wider);
    stride_ = stride;
  }

  void load(const N* values, Index first, int width) {
    structure_.start_panel(first);
    for (int c = 0; c < width; ++c) {
      const auto col_scale = static_cast<Real<N>>(plan_.col_scales[plan_.cols[first + c]]);
      for (Index e = columns_.offsets[first + c]; e < columns_.offsets[first + c + 1]; ++e) {
        const Index row = columns_.rows[e], slot = structure_.enter(row, c);
        if (slot >= stride_) make_room();
        const auto row_scale = static_cast<Real<N>>(plan_.row_scales[plan_.rows[row]]);
        column(c)[slot] = col_scale * (row_scale * values[columns_.sources[e]]);
      }
    }
  }

  /// Moves the piece's rows from the panel to U, and subtracts their product with L from the rest.
  void update(const Piece& piece, Mask cols) {
    if (piece.from == piece.to) return;
    const Reach& reach = structure_.spread(piece, cols);
    if (reach.count == 0) return;
    make_room();
    const N* const l = node_values_[piece.node];
    const Size height = structure_.nodes()[piece.node].height;
    const Index depth = piece.to - reach.least_start, below = height - piece.to;
    if ((std::min)(depth, reach.count) >= min_product_edge &&
        height * depth * reach.count >= min_product_terms && has_blas()) {
      return update_by_products(l, height, piece.to, reach);
    }
    const Index* const slots = reach.slots.data();
    N* const u = segments_.data();
    for (int c = 0; c < reach.count; ++c) {
      N* const target = column(reach.cols[c]);
      Index k = reach.starts[c];
      take_segment(target, slots, k, piece.to, u);
      solve_triangle(l, height, k, piece.to, u);
      keep_segment(u + k, piece.to - k);
      const auto subtract = [&](auto width) {
        for (; k + width <= piece.to; k += width) {
          subtract_columns<width>(l + k * height + piece.to, height, u + k, slots + piece.to, below,
                                  target);
        }
      };
      subtract(std::integral_constant<int, 4>{});
      subtract(std::integral_constant<int, 2>{});
      subtract(std::integral_constant<int, 1>{});
    }
  }

  void update_by_products(const N* l, Size height, Index to, const Reach& reach) {
    constexpr Size stride = supernode_width;
    const Index* const slots = reach.slots.data();
    const Index from = reach.least_start;
    N* const u = segments_.data();
    const auto multiply = [&](Index row, Size rows, Index k, Index depth, double beta, N* product,
                              Size product_stride) {
      const blas::Factor<N> a{l + k * height + row, height, false, false};
      const blas::Factor<N> b{u + k, stride, false, false};
      launch(host_, blas::Gemm<N>{rows, reach.count, depth, cast<N>(-1.0), a, b, cast<N>(beta),
                                  product, product_stride, false});
    };
    for (int c = 0; c < reach.count; ++c) {
      take_segment(column(reach.cols[c]), slots, from, to, u + c * stride);
    }
    for (Index k = from; k < to; k += piece_width) {
      const Index end = (std::min)(to, k + piece_width);
      for (int c = 0; c < reach.count; ++c) {
        solve_triangle(l, height, (std::max)(k, reach.starts[c]), end, u + c * stride);
      }
      // As in a recursion by halves, most of the work falls to few, deep products.
      const Index blocks = (end - from) / piece_width, done = (blocks & -blocks) * piece_width;
      if (end < to) multiply(end, (std::min)(done, to - end), end - done, done, 1, u + end, stride);
    }
    for (int c = 0; c < reach.count; ++c) {
      keep_segment(u + c * stride + reach.starts[c], to - reach.starts[c]);
    }
    for (Index row = to; row < height; row += product_height) {
      const Size rows = (std::min<Size>)(product_height, height - row);
      if (std::ssize(product_) < rows * reach.count) product_.resize(rows * panel_width);
      multiply(row, rows, from, to - from, 0, product_.data(), rows);
      for (int c = 0; c < reach.count; ++c) {
        N* const target = column(reach.cols[c]);
        const N* const source = product_.data() + c * rows;
        for (Size i = 0; i < rows; ++i) target[slots[row + i]] += source[i];
      }
    }
  }

  static void take_segment(N* source, const Index* slots, Index from, Index to, N* u) {
    for (Index k = from; k < to; ++k) {
      u[k] = slots[k] == none ? N{} : std::exchange(source[slots[k]], N{});
    }
  }

  void keep_segment(const N* u, Index length) {
    N* const kept = upper_.take(length);
    for (Index k = 0; k < length; ++k) kept[k] = u[k];
  }

  void factor_panel(Index first, int width) {
    // The latest columns of L, which the panel's later ones have yet to see.
    Piece fresh{none, 0, 0};
    for (int c = 0; c < width; ++c) {
      const Mask later = ~Mask{1} << c;
      update(fresh, Mask{1} << c);
      const std::span<Index> slots = structure_.candidates(c);
      const Index pivot_row = choose_pivot(first + c, c, slots);
      if (!structure_.extends(c, std::ssize(slots))) {
        update(fresh, later);
        fresh.from = fresh.to;
        open(c, slots);
      }
      const Index place = store_column(c, pivot_row);
      const Index node = static_cast<Index>(node_values_.size()) - 1;
      fresh = {node, fresh.from == fresh.to ? place : fresh.from, place + 1};
      if (fresh.to - fresh.from == piece_width) {
        update(fresh, later);
        fresh.from = fresh.to;
      }
    }
  }

  Index choose_pivot(Index step, int col, std::span<const Index> slots) {
    const N* const values = column(col);
    Real<N> largest = 0, sum = 0;
    for (const Index slot : slots) {
      const Real<N> size = size_of(values[slot]);
      largest = (std::max)(largest, size);
      sum += size;
    }
    const auto is_usable = [](Real<N> size) { return is_finite(2 / size); };
    Index row = wishes_.row_of[step];
    if (!is_finite(sum) || !is_usable(largest))
      refuse_pivot(path_, plan_.rows[row], !is_finite(sum));
    if (structure_.is_candidate(row, col)) {
      const Real<N> size = size_of(values[structure_.slot_of(row)]);
      if ((size >= threshold_ * largest || step < plan_.singletons) && is_usable(size)) return row;
    }
    // The row that is due next is the likeliest to have this one's pattern, and so to add no fill.
    const Real<N> enough = (std::max)(threshold_, Real<N>{least_exchange}) * largest;
    Index soonest = INT32_MAX;
    for (const Index slot : slots) {
      if (const Real<N> size = size_of(values[slot]); size >= enough && is_usable(size)) {
        soonest = (std::min)(soonest, wishes_.col_of[structure_.row_in(slot)]);
      }
    }
    row = wishes_.row_of[soonest];
    wishes_.grant(step, row);
    return row;
  }

  void open(int col, std::span<const Index> slots) {
    if (!node_values_.empty()) {
      lower_.keep(Size{structure_.nodes().back().height} * structure_.nodes().back().width);
    }
    structure_.open(col, slots);
    const Size height = std::ssize(slots);
    node_values_.push_back(lower_.reserve(height * (std::min<Size>)(height, supernode_width)));
  }

  /// Moves the pivot and the multipliers to the last supernode, and returns their column there.
  Index store_column(int col, Index pivot_row) {
    const Index swapped = structure_.add_column(pivot_row);
    const Supernode node = structure_.nodes().back();
    const Size height = node.height, place = node.width - 1;
    N* const l = node_values_.back();
    if (swapped != place) {
      for (Size k = 0; k < place; ++k) std::swap(l[k * height + place], l[k * height + swapped]);
    }
    N* const source = column(col);
    N* const target = l + place * height;
    const N pivot = target[place] = std::exchange(source[structure_.slot_of(pivot_row)], N{});
    for (Size k = place + 1; k < height; ++k) {
      target[k] = std::exchange(source[structure_.slot_of(node.rows[k])], N{}) / pivot;
    }
    return static_cast<Index>(place);
  }

  HostFactors<V> by_rows(Index n) {
    HostFactors<V> factors{std::move(wishes_.row_of), structure_.multiplications(),
                           Array<Index>::uninitialized(host_, Size{n} + 1),
                           Array<Index>::uninitialized(host_, structure_.entries()),
                           Array<V>::uninitialized(host_, structure_.entries())};
    for (Index& row : factors.rows) row = plan_.rows[row];
    structure_.finish(factors.row_offsets.data());
    std::vector<Index> next(factors.row_offsets.data(), factors.row_offsets.data() + n);
    Index* const cols = factors.col_indices.data();
    N* const values = plain(factors.values.data());
    auto lower = node_values_.begin();
    for (const Supernode node : structure_.nodes()) {
      const N* const l = *lower++;
      for (Index k = 0; k < node.height; ++k) {
        const Index length = (std::min)(k + 1, node.width), start = next[node.rows[k]];
        next[node.rows[k]] += length;
        for (Index c = 0; c < length; ++c) {
          cols[start + c] = node.first + c;
          values[start + c] = l[Size{c} * node.height + k];
        }
      }
    }
    auto chunk = upper_.chunks().begin();
    for (const N *u = nullptr, *end = nullptr; const Segment segment : structure_.segments()) {
      if (u == end) {
        u = chunk->begin;
        end = chunk++->end;
      }
      Index* const places = next.data() + segment.first_row;
      for (Index k = 0; k < segment.length; ++k) {
        const Index place = places[k]++;
        cols[place] = segment.col;
        values[place] = *u++;
      }
    }
    return factors;
  }

  Executor exec_;
  Executor host_;
  std::optional<bool> has_blas_;
  const Plan& plan_;
  Real<N> threshold_;
  const std::string& path_;
  Columns columns_;
  Wishes wishes_;
  Structure structure_;
  /// Each supernode by columns, with its pivots on the diagonal and nothing above them.
  Arena<N> lower_;
  std::vector<N*> node_values_;
  /// The segments of U, one after another.
  Arena<N> upper_;
  std::vector<N> panel_;
  Size stride_ = 0;
  std::vector<N> segments_, product_;
};

}  // namespace

void refuse_pivot(const std::string& path, Size row, bool overflows) {
  throw NumericalError(
      overflows
          ? message(path, ": the factors overflow in row ", row, " (counted from 0); scale ",
                    "the unknowns alike, or use double precision")
          : message(path, ": the matrix is singular in this precision: the pivot of row ", row,
                    " (counted from 0) vanishes; remove dependent equations, or use Lsmr"),
      row);
}

template <class V>
std::optional<HostFactors<V>> eliminate(const Executor& exec, HostPattern pattern, const V* values,
                                        const Plan& plan, double threshold, const GoesOn& goes_on,
                                        const std::string& path) {
  return Elimination<V>(exec, pattern, plan, threshold, path).run(plain(values), goes_on);
}

#define ROWAN_INSTANTIATE(V)                                                                  \
  template std::optional<HostFactors<V>> eliminate<V>(const Executor&, HostPattern, const V*, \
                                                      const Plan&, double, const GoesOn&,     \
                                                      const std::string&);
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan::detail::lu
