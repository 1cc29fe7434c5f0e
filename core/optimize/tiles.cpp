#include "core/kernels/tiles.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "core/base/executor.hpp"
#include "core/base/primitives.hpp"
#include "core/optimize/parts.hpp"

namespace rowan::detail::layout {
namespace {

/// A bucket of x this narrow fits the first-level cache.
constexpr int min_bucket_bits = 11;

/// The first row of each panel, and the number of rows.
std::vector<Index> cut_panels(const Source& source, const Mark* marks, Size entries) {
  const Size most_entries = entries / source.preferences.min_tile_panels + 1;
  std::vector<Index> first_rows{0};
  Size held = 0;
  for (Size row = 0; row < source.a.rows; ++row) {
    if (held >= most_entries || row - first_rows.back() == source.preferences.tile_rows) {
      first_rows.push_back(static_cast<Index>(row));
      held = 0;
    }
    if (marks[row] != apart) held += length_of_row(source.a, row);
  }
  first_rows.push_back(static_cast<Index>(source.a.rows));
  return first_rows;
}

Size buckets_of(const Pattern& a, int bits) { return ((a.cols - 1) >> bits) + 1; }

template <class V>
class Tiles final : public KernelLayout<V> {
 public:
  Tiles(const Source& source, const RowsApart& rest, std::vector<Index> first_rows, int bits)
      : source_(source),
        entries_(source.a.nonzeros - rest.entries),
        marks_(rest.entries > 0 ? rest.marks : Array<Mark>::uninitialized(source.exec, 0)),
        first_rows_(std::move(first_rows)),
        starts_(Array<Index>::uninitialized(
            source.exec, (std::ssize(first_rows_) - 1) * buckets_of(source.a, bits) + 1)),
        words_(Array<tiles::Word>::uninitialized(source.exec, entries_ + tiles::slack)),
        values_(source.exec),
        structure_{std::ssize(first_rows_) - 1,
                   first_rows_.data(),
                   bits,
                   buckets_of(source.a, bits),
                   starts_.data(),
                   words_.data(),
                   rest.entries > 0 ? marks_.data() : nullptr} {
    each_panel(tiles::Count{source.a, structure_, starts_.data()});
    std::fill_n(words_.data() + counts_to_offsets(starts_), tiles::slack, tiles::Word{0});
  }

  void load(const Pattern& a, const V* values) override {
    const Array<Index> cursors = starts_.clone();
    values_.resize(entries_, fits_float(source_, values));
    values_.visit([&]<class S>(S* stored) {
      each_panel(tiles::Fill<S, V>{a, values, structure_, cursors.data(), stored});
    });
  }

  Size dot_parts() const override { return structure_.panels; }

  void queue(const Operands<V>& operands) const override {
    values_.visit([&]<class S>(S* stored) {
      launch(source_.exec, tiles::Spmv<S, V>{structure_, stored, operands});
    });
  }

  void diagonal(const Dense<V>& d) const override {
    values_.visit([&]<class S>(S* stored) {
      each_panel(tiles::Diagonal<S, V>{structure_, stored, d.rows(), output(d)});
    });
  }

  Size bytes() const override {
    return values_.bytes() + bytes_of(words_) + bytes_of(starts_) + bytes_of(marks_);
  }

  std::string description() const override {
    return message("tiles in ", structure_.panels, " row panels", values_.remark());
  }

 private:
  template <class Body>
  void each_panel(const Body& body) const {
    launch(source_.exec, tiles::EachPanel<Body>{structure_.panels, body});
  }

  Source source_;
  Size entries_;
  Array<const Mark> marks_;
  std::vector<Index> first_rows_;
  Array<Index> starts_;
  Array<tiles::Word> words_;
  StoredValues<V> values_;
  tiles::Structure structure_;
};

}  // namespace

bool has_size_for_tiles(const Source& source) {
  return source.a.cols * source.value_bytes >= source.preferences.min_tiled_bytes;
}

template <class V>
Part<V> plan_tiles(const Source& source) {
  const Pattern& a = source.a;
  // A panel is one thread's work, so no row may be a large part of one.
  const Size limit =
      (std::max)(Size{medium_row}, a.nonzeros / source.preferences.min_tile_panels / 4);
  const RowsApart rest = rows_longer_than(source, limit);
  if (rest.entries > a.nonzeros / 2) return {};
  std::vector<Index> first_rows = cut_panels(source, rest.marks.data(), a.nonzeros - rest.entries);

  // The Csr's row offsets make room for the marks, the offsets of the rows apart, and the table of
  // buckets with its copy in `load`. All are counted in indices.
  const Size panels = std::ssize(first_rows) - 1;
  const Size rows_apart = rest.entries / limit;
  const Size pieces = rows_apart > 0 ? rows_apart * panels_for(source, 1, rest.entries) : 0;
  const Size room = a.rows * 3 / 4 - rows_apart - 2 * pieces - tiles::slack - 4;
  int bits = min_bucket_bits;
  while (bits <= tiles::tile_bits && 2 * panels * buckets_of(a, bits) > room) ++bits;
  if (bits > tiles::tile_bits) return {};
  Part<V> part{std::make_unique<Tiles<V>>(source, rest, std::move(first_rows), bits)};
  if (rest.entries > 0) part.rest = rest;
  return part;
}

template Part<float> plan_tiles(const Source&);
template Part<double> plan_tiles(const Source&);

}  // namespace rowan::detail::layout
