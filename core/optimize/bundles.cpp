#include "core/optimize/bundles.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>

#include "core/base/executor.hpp"
#include "core/base/primitives.hpp"
#include "core/kernels/bundles.hpp"

namespace rowan::detail::layout {
namespace {

/// Beyond this average, the ends of the rows are a small part of a Csr's time.
constexpr Size longest_bundled_rows = 40;

template <class V>
class Bundles final : public KernelLayout<V> {
 public:
  /// It sorts the rows, and leaves all that takes memory for each entry to `load`.
  explicit Bundles(const Source& source)
      : source_(source),
        bases_(Array<Index>::uninitialized(source.exec,
                                           (source.a.rows - 1) / bundles::window_rows + 1)),
        order_(Array<bundles::Place>::uninitialized(source.exec,
                                                    bases_.size() * bundles::window_rows)),
        starts_(Array<Index>::uninitialized(source.exec, bases_.size() * bundles::per_window + 1)),
        codes_(Array<std::uint8_t>::uninitialized(source.exec, 0)),
        values_(source.exec) {
    const Array<Index> reaches = Array<Index>::uninitialized(source.exec, bases_.size());
    each_window(bundles::Sort{source.a, structure(), reaches.data()});
    reach_ = *std::max_element(reaches.data(), reaches.data() + reaches.size());
    slots_ = counts_to_offsets(starts_) * bundles::height;
  }

  /// Whether the codes reach every column, and the layout is smaller than the Csr with any values.
  /// Far columns must lie in a few parts of x: only the Csr prefetches scattered ones.
  bool pays() const {
    if (std::endian::native != std::endian::little || reach_ >= Index{1} << 24) return false;
    if (code_bytes() > 2 && locality_of(source_) == Locality::scattered) return false;
    return pattern_bytes() + slots_ * source_.value_bytes <=
           source_.a.nonzeros * (source_.value_bytes + Size{sizeof(Index)});
  }

  void load(const Pattern& a, const V* values) override {
    if (codes_.size() == 0) {
      codes_ = Array<std::uint8_t>::uninitialized(source_.exec, bytes_of_codes());
      std::fill_n(codes_.data() + slots_ * code_bytes(), bundles::Codes::slack, std::uint8_t{0});
    }
    values_.resize(slots_, fits_float(source_, values));
    values_.visit([&]<class S>(S* stored) {
      each_window(bundles::Fill<S, V>{a, values, structure(), stored});
    });
  }

  Size dot_parts() const override { return source_.parts; }

  void queue(const Operands<V>& operands) const override {
    values_.visit([&]<class S>(S* stored) {
      launch(source_.exec, bundles::Spmv<S, V>{structure(), stored, source_.parts, operands});
    });
  }

  void diagonal(const Dense<V>& d) const override {
    values_.visit([&]<class S>(S* stored) {
      each_window(bundles::Diagonal<S, V>{structure(), stored, d.rows(), output(d)});
    });
  }

  Size bytes() const override { return values_.bytes() + pattern_bytes(); }

  std::string description() const override {
    return message("bundles of ", bundles::height, " sorted rows with ", 8 * code_bytes(),
                   "-bit indices", values_.remark());
  }

 private:
  bundles::Structure structure() const {
    return {source_.a.rows,
            bases_.data(),
            order_.data(),
            starts_.data(),
            {codes_.data(), code_bytes()}};
  }

  int code_bytes() const { return reach_ > UINT16_MAX ? 3 : 2; }
  Size bytes_of_codes() const { return slots_ * code_bytes() + bundles::Codes::slack; }

  Size pattern_bytes() const {
    return bytes_of_codes() + bytes_of(bases_) + bytes_of(order_) + bytes_of(starts_);
  }

  template <class Body>
  void each_window(const Body& body) const {
    launch(source_.exec, bundles::EachWindow<Body>{bases_.size(), source_.a.nonzeros, body});
  }

  Source source_;
  Array<Index> bases_;
  Array<bundles::Place> order_;
  Array<Index> starts_;
  Array<std::uint8_t> codes_;
  StoredValues<V> values_;
  Size slots_ = 0;
  /// The largest code.
  Index reach_ = 0;
};

}  // namespace

template <class V>
std::unique_ptr<Layout<V>> plan_bundles(const Source& source) {
  if (!Access::impl(source.exec)->kernels.has<BundleKernels>() ||
      source.a.nonzeros >= source.preferences.min_slice_nonzeros ||
      source.lengths.longest > medium_row ||
      source.a.nonzeros > longest_bundled_rows * source.a.rows) {
    return nullptr;
  }
  auto layout = std::make_unique<Bundles<V>>(source);
  return layout->pays() ? std::move(layout) : nullptr;
}

template std::unique_ptr<Layout<float>> plan_bundles(const Source&);
template std::unique_ptr<Layout<double>> plan_bundles(const Source&);

}  // namespace rowan::detail::layout
