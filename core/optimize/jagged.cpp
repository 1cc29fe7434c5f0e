#include "core/kernels/jagged.hpp"

#include <algorithm>
#include <utility>

#include "core/base/executor.hpp"
#include "core/base/primitives.hpp"
#include "core/optimize/parts.hpp"

namespace rowan::detail::layout {
namespace {

/// Enough slices to know a share within a few per cent.
constexpr Size sampled_slices = 512;

Size slices_of(const Pattern& a) { return (a.rows + jagged::height - 1) / jagged::height; }

/// The longest row that a lane takes. A slice lasts as long as its longest row does.
Size longest_row(const Source& source) {
  const RowLengths& lengths = source.lengths;
  const bool even = lengths.longest <= 4 * (source.a.nonzeros / source.a.rows);
  return even || lengths.medium_entries > lengths.short_entries / 2 ? medium_row : short_row;
}

Size entries_in_slices(const Source& source) {
  const bool with_medium = longest_row(source) == medium_row;
  return source.lengths.short_entries + (with_medium ? source.lengths.medium_entries : 0);
}

int longest_run(const Source& source) {
  const jagged::BrokenRuns broken =
      reduce(source.exec, source.a.rows, 1, jagged::FindRuns{{}, source.a, longest_row(source)});
  if (broken.second == 0) return 3;
  return broken.first == 0 ? 2 : 1;
}

template <class V>
class Slices final : public KernelLayout<V> {
 public:
  explicit Slices(const Source& source)
      : source_(source),
        marks_(Array<Mark>::uninitialized(source.exec, slices_of(source.a) * jagged::height)),
        run_offsets_(Array<Index>::uninitialized(source.exec, slices_of(source.a) + 1)),
        word_offsets_(Array<Index>::uninitialized(source.exec, slices_of(source.a) + 1)),
        words_(Array<Index>::uninitialized(source.exec, 0)),
        values_(source.exec) {
    const Executor& exec = source.exec;
    const Pattern& a = source.a;
    const Size slices = slices_of(a);
    const jagged::Rule rule{longest_row(source), longest_run(source)};
    const auto tables = Array<Index>::uninitialized(exec, slices * jagged::max_pages);
    map(exec, marks_.size(), 1, jagged::MarkRuns{a, rule, marks_.data()});
    map(exec, slices, 1,
        jagged::Measure{a, rule, run_offsets_.data(), word_offsets_.data(), tables.data()});
    runs_ = counts_to_offsets(run_offsets_);
    words_ = Array<Index>::uninitialized(exec, counts_to_offsets(word_offsets_) + jagged::slack);
    structure_ = {a.rows,       rule.run, marks_.data(), run_offsets_.data(), word_offsets_.data(),
                  words_.data()};
    map(exec, slices, jagged::max_pages, jagged::WritePages{{tables.data()}, structure_});
    map(exec, a.rows, 1, jagged::WriteIndices{a, structure_});
  }

  const Array<Mark>& marks() const { return marks_; }

  void load(const Pattern& a, const V* values) override {
    values_.resize(runs_ * structure_.run + jagged::slack, fits_float(source_, values));
    values_.visit([&]<class S>(S* stored) {
      map(source_.exec, a.rows, 1, jagged::Fill<S, V>{a.row_offsets, values, structure_, stored});
    });
  }

  Size dot_parts() const override { return source_.parts; }

  void queue(const Operands<V>& operands) const override {
    values_.visit([&]<class S>(S* stored) {
      launch(source_.exec, jagged::Spmv<S, V>{structure_, stored, source_.parts, operands});
    });
  }

  void diagonal(const Dense<V>& d) const override {
    values_.visit([&]<class S>(S* stored) {
      map(source_.exec, d.rows(), 1, jagged::Diagonal<S, V>{structure_, stored, output(d)});
    });
  }

  Size bytes() const override {
    return values_.bytes() + bytes_of(words_) + bytes_of(marks_) + bytes_of(run_offsets_) +
           bytes_of(word_offsets_);
  }

  std::string description() const override {
    const Size bits = (32 * (words_.size() - jagged::slack) + runs_ / 2) / runs_;
    return message("slices with ", bits, " index bits for each ",
                   structure_.run == 1 ? "entry" : message("run of ", structure_.run),
                   values_.remark());
  }

 private:
  Source source_;
  Array<Mark> marks_;
  Array<Index> run_offsets_;
  Array<Index> word_offsets_;
  Array<Index> words_;
  StoredValues<V> values_;
  Size runs_ = 0;
  jagged::Structure structure_{};
};

}  // namespace

Locality locality_of(const Source& source) {
  const Size entries = entries_in_slices(source);
  // A long row goes through much of x on its own.
  if (4 * entries < 3 * source.a.nonzeros) return Locality::scattered;
  const Size slices = slices_of(source.a);
  const Size count = (std::min)(slices, sampled_slices);
  const jagged::Survey survey = reduce(
      source.exec, count, 1, jagged::Sample{{}, source.a, longest_row(source), slices, count});
  if (4 * survey.local_entries < 3 * survey.entries) return Locality::scattered;
  return survey.slots > 2 * survey.entries ? Locality::ragged : Locality::even;
}

bool has_size_for_slices(const Source& source) {
  const Pattern& a = source.a;
  const Preferences& preferences = source.preferences;
  const Size length = a.nonzeros / a.rows;
  return a.nonzeros >= preferences.min_slice_nonzeros && length >= preferences.min_slice_length &&
         a.rows / (length + 1) >= preferences.min_slice_rows;
}

template <class V>
Part<V> plan_slices(const Source& source) {
  const Size entries_apart = source.a.nonzeros - entries_in_slices(source);
  auto slices = std::make_unique<Slices<V>>(source);
  std::optional<RowsApart> rest;
  if (entries_apart > 0) rest = RowsApart{slices->marks(), entries_apart};
  return {std::move(slices), rest};
}

template Part<float> plan_slices(const Source&);
template Part<double> plan_slices(const Source&);

}  // namespace rowan::detail::layout
