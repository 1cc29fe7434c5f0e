#include "core/kernels/bands.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include "core/base/executor.hpp"
#include "core/optimize/parts.hpp"

namespace rowan::detail::layout {
namespace {

using bands::Diagonals;

/// A diagonal is stored if an eighth of the sampled rows have it. One that a third of all rows
/// have, as at the corners of 3 x 3 blocks, is then missed once in 20,000 matrices.
constexpr Size samples = 64;
constexpr int min_votes = 8;

/// The diagonals that many rows share; none if there are too many.
Diagonals common_diagonals(const Source& source) {
  const Size width = (std::min)(source.lengths.longest, Size{bands::max_diagonals});
  const auto sampled = Array<Index>::uninitialized(source.exec, samples * width);
  map(source.exec, samples, width, bands::Sample{source.a, width, {sampled.data()}});
  std::map<Index, int> votes;
  for (const Index offset : sampled.to_vector()) {
    if (offset != bands::Sample::none) ++votes[offset];
  }
  Diagonals diagonals{};
  for (const auto& [offset, count] : votes) {
    if (count < min_votes) continue;
    if (diagonals.count == bands::max_diagonals) return {};
    diagonals.offsets[diagonals.count++] = offset;
  }
  return diagonals;
}

/// The diagonals below the main one, if each has its mirror image; or else 0.
int mirrored_diagonals(const Pattern& a, const Diagonals& diagonals) {
  for (int k = 0; k < diagonals.count; ++k) {
    if (diagonals.offsets[k] != -diagonals.offsets[diagonals.count - 1 - k]) return 0;
  }
  return a.rows == a.cols ? diagonals.count / 2 : 0;
}

/// An odd multiple of 32 values, so that the diagonals do not all meet in the same cache sets.
Size stride_for(Size rows) { return ((rows + 31) / 32 | 1) * 32; }

template <class V>
class Bands final : public KernelLayout<V> {
 public:
  Bands(const Source& source, const Diagonals& diagonals, std::optional<RowsApart> rest)
      : source_(source), diagonals_(diagonals), rest_(std::move(rest)), values_(source.exec) {}

  void load(const Pattern& a, const V* values) override {
    int mirrored = mirrored_diagonals(a, diagonals_);
    const int lanes = diagonals_.count > 16 ? source_.preferences.row_lanes : 1;
    const bands::FindAsymmetry<V> asymmetry{{}, a, values, diagonals_, mirrored, lanes};
    if (mirrored > 0 && reduce(source_.exec, a.rows, lanes, asymmetry).found()) mirrored = 0;
    const Size stride = stride_for(a.rows);
    values_.resize((diagonals_.count - mirrored) * stride, fits_float(source_, values));
    mirrored_ = mirrored;
    values_.visit([&]<class S>(S* stored) {
      std::get<bands::Matrix<S>>(matrices_) = matrix(stored);
      map(source_.exec, a.rows, lanes,
          bands::Fill<S, V>{a, values, diagonals_, mirrored, lanes, stride, stored});
    });
  }

  Size dot_parts() const override { return source_.parts; }

  void queue(const Operands<V>& operands) const override {
    values_.visit([&]<class S>(S* /*stored*/) {
      launch(source_.exec,
             bands::Spmv<S, V>{&std::get<bands::Matrix<S>>(matrices_), source_.parts, operands});
    });
  }

  void diagonal(const Dense<V>& d) const override {
    const Index* const offsets = diagonals_.offsets;
    const Size k = std::find(offsets, offsets + diagonals_.count, 0) - offsets;
    values_.visit([&]<class S>(S* stored) {
      const S* main = k < diagonals_.count ? stored + start(static_cast<int>(k)) : nullptr;
      map(source_.exec, d.rows(), 1, bands::Diagonal<S, V>{main, output(d)});
    });
  }

  Size bytes() const override { return values_.bytes() + (rest_ ? rest_->marks.size() : 0); }

  std::string description() const override {
    return message(diagonals_.count, diagonals_.count == 1 ? " diagonal" : " diagonals",
                   " without indices", mirrored_ > 0 ? ", one triangle stored" : "",
                   values_.remark());
  }

 private:
  Size start(int k) const {
    const Size stride = stride_for(source_.a.rows);
    if (k >= mirrored_) return (k - mirrored_) * stride;
    return (diagonals_.count - 1 - k - mirrored_) * stride + diagonals_.offsets[k];
  }

  template <class S>
  bands::Matrix<S> matrix(const S* stored) const {
    const Mark* marks = rest_ ? rest_->marks.data() : nullptr;
    bands::Matrix<S> a{source_.a.rows, source_.a.cols, stored, marks, mirrored_, diagonals_, {}};
    for (int k = 0; k < diagonals_.count; ++k) a.starts[k] = start(k);
    return a;
  }

  Source source_;
  Diagonals diagonals_;
  std::optional<RowsApart> rest_;
  StoredValues<V> values_;
  int mirrored_ = 0;
  std::tuple<bands::Matrix<float>, bands::Matrix<double>> matrices_{};
};

}  // namespace

template <class V>
Part<V> plan_bands(const Source& source) {
  const Pattern& a = source.a;
  const Diagonals diagonals = common_diagonals(source);
  // Whatever the values turn out to be, the layout must be smaller than the Csr.
  const auto pays = [&](Size entries_apart) {
    const Size slots = diagonals.count * stride_for(a.rows);
    const Size entry_bytes = source.value_bytes + Size{sizeof(Index)};
    return slots * source.value_bytes + entries_apart * entry_bytes <=
           a.nonzeros * (entry_bytes - 1);
  };
  if (diagonals.count == 0 || !pays(0)) return {};
  if (a.rows / diagonals.count < source.preferences.min_band_rows) return {};

  const auto marks = Array<Mark>::uninitialized(source.exec, a.rows);
  const Size stray =
      reduce(source.exec, a.rows, 1, bands::MarkStrayRows{{}, a, diagonals, marks.data()});
  std::optional<RowsApart> rest;
  if (stray > 0) {
    if (a.nonzeros < source.preferences.min_split_nonzeros) return {};
    if (stray > a.nonzeros / 4 || !pays(stray)) return {};
    rest = RowsApart{marks, stray};
  }
  return {std::make_unique<Bands<V>>(source, diagonals, rest), rest};
}

template Part<float> plan_bands(const Source&);
template Part<double> plan_bands(const Source&);

}  // namespace rowan::detail::layout
