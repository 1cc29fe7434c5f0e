#include "core/factorization/fill.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <limits>
#include <memory>
#include <new>
#include <queue>
#include <utility>
#include <vector>

#include "core/algebra/rearrange.hpp"
#include "core/algebra/unite.hpp"
#include "core/base/host_memory.hpp"
#include "core/base/instantiate.hpp"
#include "core/base/primitives.hpp"
#include "core/kernels/incomplete.hpp"
#include "core/kernels/spgemm.hpp"

namespace rowan::detail::incomplete {
namespace {

/// A set of columns that gives up its lowest first. Neighbours share a word, and so a place in the
/// heap.
class ColumnQueue {
 public:
  explicit ColumnQueue(Size columns) : words_(static_cast<std::size_t>(columns / 64 + 1)) {}

  bool empty() const { return used_.empty(); }

  void push(Index col) {
    std::uint64_t& word = words_[col / 64];
    if (word == 0) used_.push(col / 64);
    word |= std::uint64_t{1} << (col % 64);
  }

  Index pop() {
    std::uint64_t& word = words_[used_.top()];
    const Index col = used_.top() * 64 + std::countr_zero(word);
    word &= word - 1;
    if (word == 0) used_.pop();
    return col;
  }

 private:
  std::vector<std::uint64_t> words_;
  std::priority_queue<Index, std::vector<Index>, std::greater<>> used_;
};

/// A square pattern on the host.
struct HostRows {
  std::vector<Index> offsets{0};
  std::vector<Index> cols{};

  static HostRows of(const Positions& a) {
    return {a.row_offsets.to_vector(), a.col_indices.to_vector()};
  }

  Index rows() const { return static_cast<Index>(offsets.size() - 1); }

  void end_row(const Room& room, const char* option) {
    room.check(std::ssize(cols), option);
    offsets.push_back(static_cast<Index>(cols.size()));
  }

  Positions on(const Executor& exec) const {
    return {{rows(), rows()},
            Array<Index>::from_host(exec, offsets),
            Array<Index>::from_host(exec, cols)};
  }
};

[[noreturn]] void refuse_fill(const Room& room, const char* option) {
  throw AllocationError(message(room.path, ": the factors do not fit in the host's memory; lower ",
                                option, ", or choose another ordering with Reordered"));
}

/// An entry made from two of levels p and q has the level p + q + 1, and A's have 0.
HostRows levels_on_host(const HostRows& a, Index most, const Room& room) {
  constexpr Index absent = std::numeric_limits<Index>::max();
  const Index n = a.rows();
  HostRows f;
  std::vector<Index> levels;
  std::vector<Size> upper_start(static_cast<std::size_t>(n));
  std::vector<Index> level_in_row(static_cast<std::size_t>(n), absent);
  ColumnQueue queue(n);
  for (Index row = 0; row < n; ++row) {
    for (Index entry = a.offsets[row]; entry < a.offsets[row + 1]; ++entry) {
      queue.push(a.cols[entry]);
      level_in_row[a.cols[entry]] = 0;
    }
    upper_start[row] = std::ssize(f.cols);
    while (!queue.empty()) {
      const Index col = queue.pop();
      const Index level = std::exchange(level_in_row[col], absent);
      f.cols.push_back(col);
      levels.push_back(level);
      if (col <= row) upper_start[row] = std::ssize(f.cols);
      if (col >= row || level == most) continue;
      for (Size entry = upper_start[col]; entry < f.offsets[col + 1]; ++entry) {
        if (levels[entry] >= most - level) continue;
        Index& known = level_in_row[f.cols[entry]];
        if (known == absent) queue.push(f.cols[entry]);
        known = (std::min)(known, level + levels[entry] + 1);
      }
    }
    f.end_row(room, "level");
  }
  return f;
}

/// ILUT (Y. Saad, Numer. Linear Algebra Appl. 1, 1994), with two changes. An entry of L is judged
/// before its division by the pivot, so the scale of other rows does not matter. And the entries
/// that a row leaves unused go to all later rows, in proportion to their lengths in A.
template <class N>
class ThresholdElimination {
 public:
  ThresholdElimination(const HostRows& a, const N* values, const Ilut& options, const Room& room)
      : dense_(a.offsets.size()), touched_(a.offsets.size()), queue_(a.rows()) {
    const auto nonzeros = static_cast<double>(a.cols.size());
    const auto expected = static_cast<std::size_t>((std::min)(
        (std::min)(options.fill, Ilut{}.fill) * nonzeros, static_cast<double>(room.most_entries)));
    pattern.cols.reserve(expected);
    factors.reserve(expected);
    for (Index row = 0; row < a.rows(); ++row) {
      const Index begin = a.offsets[row];
      const Index end = a.offsets[row + 1];
      Squares squares;
      queue_.push(row);
      for (Index entry = begin; entry < end; ++entry) {
        squares = squares + Squares::of(values[entry]);
        dense_[a.cols[entry]] = values[entry];
        queue_.push(a.cols[entry]);
      }
      const int exponent = squares.exponent();
      eliminate(row, std::ldexp(options.drop_tolerance * squares.root(exponent), exponent), room);

      const double unused = options.fill * nonzeros - static_cast<double>(factors.size());
      const double share = unused * (end - begin) / (nonzeros - begin);
      keep_largest(static_cast<Size>(std::clamp<double>(share, 1, a.rows())));
      for (const Candidate& entry : row_) {
        if (entry.col == row) pivots_.push_back(std::ssize(factors));
        pattern.cols.push_back(entry.col);
        factors.push_back(entry.value);
      }
      pattern.end_row(room, "fill");
    }
  }

  HostRows pattern;
  std::vector<N> factors;

 private:
  struct Candidate {
    N value;
    /// What L U − A would have in its place if it were dropped. The pivot's is infinite.
    double size;
    Index col;
  };

  /// Moves the row from `dense_` to `row_`, without what is below `least`.
  void eliminate(Index row, double least, const Room& room) {
    row_.clear();
    while (!queue_.empty()) {
      const Index col = queue_.pop();
      N value = std::exchange(dense_[col], N{});
      double size = magnitude(value);
      if (col == row) {
        if (!substitution::has_inverse(value)) refuse_row(room.path, row, is_zero(value));
        size = std::numeric_limits<double>::infinity();
      } else if (size < least) {
        continue;
      } else {
        if (col < row) value = value / factors[pivots_[col]];
        if (!is_finite(value) || !is_finite(size)) refuse_row(room.path, row, false);
        if (col < row) subtract(col, value);
      }
      row_.push_back({value, size, col});
    }
  }

  /// The first loop has no branch, since no processor could predict which columns are new. A zero
  /// may pass for new twice, which the queue ignores.
  void subtract(Index pivot_row, N factor) {
    const Index* const cols = pattern.cols.data();
    const N* const values = factors.data();
    N* const dense = dense_.data();
    Index* const touched = touched_.data();
    Size count = 0;
    for (Size entry = pivots_[pivot_row] + 1, end = pattern.offsets[pivot_row + 1]; entry < end;
         ++entry) {
      const Index col = cols[entry];
      const N before = dense[col];
      dense[col] = before - factor * values[entry];
      touched[count] = col;
      count += std::abs(real_part(before)) > 0 ? 0 : 1;
    }
    for (Size k = 0; k < count; ++k) queue_.push(touched[k]);
  }

  /// Of equal entries, the lower columns stay.
  void keep_largest(Size count) {
    if (std::ssize(row_) <= count) return;
    sizes_.resize(row_.size());
    std::transform(row_.begin(), row_.end(), sizes_.begin(),
                   [](const Candidate& entry) { return entry.size; });
    const auto last = sizes_.begin() + (count - 1);
    std::nth_element(sizes_.begin(), last, sizes_.end(), std::greater<>());
    const double least = *last;
    auto ties = std::count(sizes_.begin(), last + 1, least);
    std::size_t kept = 0;
    for (const Candidate& entry : row_) {
      const bool stays = entry.size == least ? ties-- > 0 : entry.size > least;
      row_[kept] = entry;
      kept += stays ? 1 : 0;
    }
    row_.resize(kept);
  }

  /// The current row, and its columns. It is zero between rows.
  std::vector<N> dense_;
  std::vector<Index> touched_;
  ColumnQueue queue_;
  std::vector<Candidate> row_;
  std::vector<double> sizes_;
  std::vector<Size> pivots_;
};

}  // namespace

Room Room::on(const Executor& exec, std::size_t value_bytes, std::string path) {
  // The factors, their copy for the solves, and those of an update, with their indices.
  const auto entry_bytes = static_cast<Size>(3 * value_bytes + 4 * sizeof(Index));
  return {(std::min)(context_of(exec).capacity(), machine_memory()) / entry_bytes, std::move(path)};
}

void Room::check(Size entries, const char* option) const {
  constexpr Size most_indices = std::numeric_limits<Index>::max() - 1;
  if (entries <= (std::min)(most_entries, most_indices)) return;
  const bool fits_memory = entries <= most_entries;
  const std::string text = message(path, ": the factors need at least ", entries, " entries, but ",
                                   fits_memory ? "32-bit indices reach " : "the memory holds ",
                                   fits_memory ? most_indices : most_entries, "; lower ", option,
                                   ", or choose another ordering with Reordered");
  if (fits_memory) throw OverflowError(text);
  throw AllocationError(text);
}

Positions band_of(const Positions& a, Size first, Size last) {
  const auto marks = Array<Index>::uninitialized(a.executor(), a.nonzeros() + 1);
  map_entries(a.executor(), pattern_of(a),
              MarkBand{a.col_indices.data(), first, last, marks.data()});
  return select_marked(a, marks).pattern;
}

// The first level is the product of A's two sides. Its count also refuses a dense fill at once.
Positions fill_by_level(const Positions& a, Size level, const Room& room) {
  const Executor& exec = a.executor();
  const Size n = a.shape.rows;
  const Positions lower = band_of(a, -n, -1);
  const Positions upper = band_of(a, 1, n);
  if (lower.nonzeros() == 0 || upper.nonzeros() == 0) return a;
  std::shared_ptr<void> plan;
  const auto offsets = Array<Index>::uninitialized(exec, n + 1);
  launch(exec, spgemm::Count<Index>{pattern_of(lower), pattern_of(upper), offsets.data(), &plan});
  const Size entries = counts_to_offsets(offsets);
  room.check(entries, "level");
  if (entries == 0) return a;
  if (level > 1) {
    try {
      return levels_on_host(HostRows::of(a), static_cast<Index>((std::min)(level, n)), room)
          .on(exec);
    } catch (const std::bad_alloc&) {
      refuse_fill(room, "level");
    }
  }
  const auto cols = Array<Index>::uninitialized(exec, entries);
  launch(exec, spgemm::Columns<Index>{pattern_of(lower), pattern_of(upper), offsets.data(),
                                      cols.data(), &plan});
  return unite<Index>(room.path, a, {a.shape, offsets, cols}).pattern;
}

template <class V>
ThresholdFactors<V> fill_by_threshold(const Csr<V>& a, const Ilut& options, const Room& room) {
  try {
    const std::vector<V> values = a.values().to_vector();
    const ThresholdElimination<Plain<V>> done(HostRows::of(Positions::of(a)), plain(values.data()),
                                              options, room);
    return {done.pattern.on(a.executor()),
            Array<V>::from_host(a.executor(), {reinterpret_cast<const V*>(done.factors.data()),
                                               done.factors.size()})};
  } catch (const std::bad_alloc&) {
    refuse_fill(room, "fill");
  }
}

void refuse_row(const std::string& path, Size row, bool pivot_is_zero) {
  throw NumericalError(
      message(path, pivot_is_zero ? ": the pivot of row " : ": the factors overflow in row ", row,
              " (counted from 0)", pivot_is_zero ? " is zero" : "",
              "; wrap the method in Matched, or use Lu, which pivots"),
      row);
}

#define ROWAN_INSTANTIATE(V) \
  template ThresholdFactors<V> fill_by_threshold<V>(const Csr<V>&, const Ilut&, const Room&);
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan::detail::incomplete
