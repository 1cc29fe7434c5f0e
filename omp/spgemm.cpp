// Gustavson's row-by-row product. A thread has a bitmap for a row's columns and a dense array for
// its sums. Both have a fixed largest size, and a wider row is worked on a window at a time.
#include "core/kernels/spgemm.hpp"

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <memory>
#include <numeric>
#include <optional>

#include "core/kernels/family_table.hpp"
#include "omp/context.hpp"
#include "omp/spgemm_columns.hpp"
#include "omp/spgemm_nodes.hpp"
#include "omp/spgemm_rows.hpp"
#include "omp/spgemm_tuning.hpp"

namespace rowan::detail {
namespace omp {
namespace {

using csr::Pattern;
using spgemm::row_length;

/// Hands out runs of rows to workers, each of which has memory of its own. Rows differ too much in
/// their cost for fixed shares, and a row's result does not depend on who computes it.
class Workers {
 public:
  Workers(const Context& context, Size rows, Size work)
      : context_(context),
        rows_(rows),
        count_(work < tuning::min_parallel_entries ? 1 : (std::min<Size>)(context.threads(), rows)),
        run_(std::clamp<Size>(rows / (count_ * tuning::spgemm::runs_per_worker), 1,
                              tuning::spgemm::longest_run)) {}

  Size count() const { return count_; }

  /// Calls `start(worker)` on each worker that gets any rows, and what that returns on each of its
  /// runs, as `(begin, end)`.
  template <class Start>
  void share(const Start& start) const {
    std::atomic<Size> next = 0;
    context_.for_each_task(count_, tuning::min_parallel_entries, [&](Size worker) {
      Size begin = next.fetch_add(run_, std::memory_order_relaxed);
      if (begin >= rows_) return;
      auto body = start(worker);
      for (; begin < rows_; begin = next.fetch_add(run_, std::memory_order_relaxed)) {
        body(begin, (std::min)(begin + run_, rows_));
      }
    });
  }

 private:
  const Context& context_;
  Size rows_;
  Size count_;
  Size run_;
};

/// Enough room for `count` elements that neighbouring workers share no pair of cache lines.
template <class T>
Size padded(Size count) {
  return count + static_cast<Size>(128 / sizeof(T));
}

template <class T>
std::shared_ptr<T> allocate_array(Context& context, Size count) {
  return std::static_pointer_cast<T>(context.allocate(static_cast<std::size_t>(count) * sizeof(T)));
}

/// The rows of B as words of a bitmap, after Deveci, Trott and Rajamanickam (2018). Neighbouring
/// columns then enter a row's set in one step.
template <class I>
struct PackedRows {
  std::shared_ptr<I> offsets;
  std::shared_ptr<I> words;
  std::shared_ptr<Word> masks;
};

/// Null unless packing pays.
template <class I>
std::shared_ptr<PackedRows<I>> pack_rows(Context& context, const Pattern<I>& a,
                                         const Pattern<I>& b) {
  if (words_for(b.cols) > tuning::spgemm::bitmap_words ||
      a.nonzeros / b.rows < tuning::spgemm::min_packed_uses ||
      b.nonzeros / b.rows < tuning::spgemm::min_packed_length) {
    return nullptr;
  }
  const Workers workers(context, b.rows, b.nonzeros);
  const auto for_each_row = [&](const auto& body) {
    workers.share([&](Size /*worker*/) {
      return [&](Size begin, Size end) {
        for (Size row = begin; row < end; ++row) {
          body(row, b.col_indices + b.row_offsets[row], b.col_indices + b.row_offsets[row + 1]);
        }
      };
    });
  };

  auto packed = std::make_shared<PackedRows<I>>();
  packed->offsets = allocate_array<I>(context, b.rows + 1);
  I* const offsets = packed->offsets.get();
  offsets[0] = 0;
  for_each_row([&](Size row, const I* col, const I* end) {
    I count = col != end ? 1 : 0;
    for (; end - col > 1; ++col) count += (col[0] ^ col[1]) >= word_bits ? 1 : 0;
    offsets[row + 1] = count;
  });
  std::partial_sum(offsets, offsets + b.rows + 1, offsets);
  if (offsets[b.rows] > b.nonzeros / 2) return nullptr;

  packed->words = allocate_array<I>(context, offsets[b.rows]);
  packed->masks = allocate_array<Word>(context, offsets[b.rows]);
  I* const words = packed->words.get();
  Word* const masks = packed->masks.get();
  for_each_row([&](Size row, const I* col, const I* end) {
    Size at = Size{offsets[row]} - 1;
    Word mask = 0;
    for (I word = -1; col != end; ++col) {
      const bool is_new = *col >> word_shift != word;
      word = *col >> word_shift;
      at += is_new ? 1 : 0;
      mask = (is_new ? 0 : mask) | bit_of(*col);
      words[at] = word;
      masks[at] = mask;
    }
  });
  return packed;
}

/// A worker's memory for the columns of a row.
template <class I>
struct Collector {
  ColumnSet set;
  std::optional<StampedColumns<I>> stamped;
};

template <class I>
class Symbolic {
 public:
  Symbolic(const Pattern<I>& a, const Pattern<I>& b, const void* packed)
      : a_(a),
        b_(b),
        packed_(static_cast<const PackedRows<I>*>(packed)),
        words_((std::min)(words_for(b.cols), tuning::spgemm::bitmap_words)) {}

  /// Calls `body(collector, row, repeats)` for each row. `repeats` says that the worker has just
  /// done the row before, which has the same pattern.
  template <class Body>
  void for_each_row(Context& context, const Body& body) const {
    const Workers workers(context, a_.rows, a_.nonzeros + b_.nonzeros);
    const Size stride = padded<Word>(ColumnSet::memory_for(words_));
    const auto memory = allocate_array<Word>(context, workers.count() * stride);
    const bool stamps = packed_ == nullptr && b_.cols <= tuning::spgemm::most_stamps &&
                        b_.cols * tuning::spgemm::min_stamped_uses <= b_.rows;
    const Size stamp_stride = stamps ? padded<I>(StampedColumns<I>::memory_for(b_.cols)) : 0;
    const auto stamp_memory = allocate_array<I>(context, workers.count() * stamp_stride);
    workers.share([&](Size worker) {
      Collector<I> own{ColumnSet(memory.get() + worker * stride, words_), {}};
      if (stamps) own.stamped.emplace(stamp_memory.get() + worker * stamp_stride, b_.cols);
      return [&, own](Size begin, Size end) mutable {
        for (Size row = begin; row < end; ++row) body(own, row, row > begin && repeats(a_, row));
      };
    });
  }

  Size count(Collector<I>& own, Size row) const {
    if (row_length(a_, row) == 1) return row_length(b_, a_.col_indices[a_.row_offsets[row]]);
    if (own.stamped) return own.stamped->collect(a_, b_, row);
    Size count = 0;
    collect(own.set, row, [&](Size /*first*/) { count += own.set.take_count(); });
    return count;
  }

  void write(Collector<I>& own, Size row, I* out) const {
    if (!own.stamped) {
      return collect(own.set, row, [&](Size first) { out = own.set.take_sorted(first, out); });
    }
    const Size count = own.stamped->collect(a_, b_, row);
    if (count <= StampedColumns<I>::most_ranked) return own.stamped->write_ranked(count, out);
    for (const I* col = own.stamped->found(); col != own.stamped->found() + count; ++col) {
      own.set.add(*col >> word_shift, bit_of(*col));
    }
    own.set.take_sorted(0, out);
  }

 private:
  /// Puts each window of a row's columns in the set, and calls `take(first column)` to empty it.
  template <class Take>
  void collect(ColumnSet& set, Size row, const Take& take) const {
    if (words_ == words_for(b_.cols)) {
      add_row(set, row);
      return take(0);
    }
    for (Size first = 0, next = 0; first < b_.cols; first = next) {
      next = for_each_in_window(a_, b_, row, first, words_ * word_bits, [&](Size, Size right) {
        const Size position = b_.col_indices[right] - first;
        set.add(position >> word_shift, bit_of(position));
      });
      take(first);
    }
  }

  void add_row(ColumnSet& shared_set, Size row) const {
    ColumnSet set = shared_set;  // in registers
    const I* const end = a_.col_indices + a_.row_offsets[row + 1];
    const I* via = a_.col_indices + a_.row_offsets[row];
    if (packed_ != nullptr) {
      const I* const offsets = packed_->offsets.get();
      const I* const words = packed_->words.get();
      const Word* const masks = packed_->masks.get();
      for (; via != end; ++via) {
        for (Size k = offsets[*via], last = offsets[*via + 1]; k < last; ++k) {
          set.add(words[k], masks[k]);
        }
      }
    } else {
      const I* const cols = b_.col_indices;
      for (; via != end; ++via) {
        for (Size k = b_.row_offsets[*via], last = b_.row_offsets[*via + 1]; k < last; ++k) {
          set.add(cols[k] >> word_shift, bit_of(cols[k]));
        }
      }
    }
    shared_set = set;
  }

  Pattern<I> a_;
  Pattern<I> b_;
  const PackedRows<I>* packed_;
  Size words_;
};

}  // namespace

template <class I>
void run(Context& context, const spgemm::Count<I>& k) {
  *k.plan = pack_rows(context, k.a, k.b);
  const Symbolic<I> symbolic(k.a, k.b, k.plan->get());
  symbolic.for_each_row(context, [&](Collector<I>& own, Size row, bool repeats) {
    k.counts[row] = repeats ? k.counts[row - 1] : static_cast<I>(symbolic.count(own, row));
  });
}

template <class I>
void run(Context& context, const spgemm::Columns<I>& k) {
  const Symbolic<I> symbolic(k.a, k.b, k.plan->get());
  symbolic.for_each_row(context, [&](Collector<I>& own, Size row, bool repeats) {
    I* const out = k.col_indices + k.row_offsets[row];
    if (repeats) {
      std::copy(k.col_indices + k.row_offsets[row - 1], out, out);
    } else {
      symbolic.write(own, row, out);
    }
  });
  k.plan->reset();
}

template <class N, class I>
void run(Context& context, const spgemm::Values<N, I>& k) {
  const Workers workers(context, k.a.rows, k.a.nonzeros + k.c.nonzeros);
  const Size width = (std::min)(most_together * k.c.cols,
                                static_cast<Size>(tuning::spgemm::sum_bytes / sizeof(N)));
  // A list gains only where the rows' lengths vary, as they do in a B with more rows than columns.
  const bool lists =
      k.b.cols < k.b.rows && k.b.nonzeros <= tuning::spgemm::longest_listed * k.b.rows;
  const Size stride = padded<N>(width);
  const Context::Scratch scratch(context,
                                 static_cast<std::size_t>(workers.count() * stride) * sizeof(N));
  workers.share([&](Size worker) {
    return [&, sums = scratch.as<N>() + worker * stride](Size begin, Size end) {
      for (Size row = begin; row < end;) {
        const Size done = multiply_rows_together(k, row, end, sums, width, has_avx2(context));
        if (done == 0) multiply_row(k, row, sums, width, lists);
        row += (std::max<Size>)(done, 1);
      }
    };
  });
}

}  // namespace omp

template struct FamilyTable<omp::Context, SpgemmKernels>;

}  // namespace rowan::detail
