#include "core/optimize/choose.hpp"

#include <utility>

#include "core/base/executor.hpp"
#include "core/optimize/parts.hpp"
#include "core/profile/profile.hpp"

namespace rowan::detail::layout {
namespace {

Preferences preferences_of(const Executor& exec) {
  Preferences preferences;
  if (Access::impl(exec)->kernels.has<OptimizeKernels>()) launch(exec, Ask{&preferences});
  return preferences;
}

/// Whether most rows reach over more than a panel of x. If not, the cache holds their part.
bool has_far_rows(const Source& source) {
  const Size reach = source.preferences.panel_bytes / source.value_bytes;
  const Size entries = reduce(source.exec, source.a.rows, 1, CountFarEntries{{}, source.a, reach});
  return entries > source.a.nonzeros / 2;
}

/// Whether the rows are so long that all are best cut into panels of columns.
bool wants_only_panels(const Source& source) {
  const Pattern& a = source.a;
  return source.preferences.panels_alone && a.nonzeros >= source.preferences.min_split_nonzeros &&
         panels_for(source, a.rows, a.nonzeros) > 1 && has_far_rows(source);
}

}  // namespace

bool fits_float(const Source& source, const double* values) {
  const auto fit = [&](Size count) {
    return !reduce(source.exec, count, 1, FindWideValue{{}, values}).found();
  };
  // Most matrices fail within their first values.
  constexpr Size first = 1024;
  return (source.a.nonzeros <= first || fit(first)) && fit(source.a.nonzeros);
}

template <class V>
bool may_pay(const Csr<V, Index>& a) {
  const KernelTable& kernels = Access::impl(a.executor())->kernels;
  return a.nonzeros() > 0 && a.nonzeros() >= preferences_of(a.executor()).min_nonzeros &&
         !is_replaced(kernels.find<csr::Spmv<V, V, Index>>());
}

template <class V>
std::unique_ptr<Layout<V>> choose(const SparsePattern<Index>& pattern) {
  const Executor& exec = pattern.executor();
  const Pattern a{pattern.shape.rows, pattern.shape.cols, pattern.nonzeros(),
                  pattern.row_offsets.data(), pattern.col_indices.data()};
  Size parts = 0;
  launch(exec, CountParts{a.rows, a.nonzeros, &parts});
  const Source source{
      exec, a, preferences_of(exec), reduce(exec, a.rows, 1, MeasureRows{{}, a}), sizeof(V), parts};

  Part<V> part = plan_bands<V>(source);
  const bool slices = has_size_for_slices(source);
  const bool tiles = has_size_for_tiles(source);
  const bool panels = part.layout == nullptr && wants_only_panels(source);
  if (part.layout == nullptr && (slices || tiles || panels)) {
    const Locality locality = locality_of(source);
    if (locality == Locality::scattered && panels) {
      return with_rows_apart<V>(source, nullptr, rows_longer_than(source, -1));
    }
    if (locality == Locality::even && slices) part = plan_slices<V>(source);
    if (locality == Locality::scattered && tiles) part = plan_tiles<V>(source);
  }
  if (part.layout == nullptr || !part.rest) return std::move(part.layout);
  return with_rows_apart<V>(source, std::move(part.layout), *part.rest);
}

template bool may_pay(const Csr<float, Index>&);
template bool may_pay(const Csr<double, Index>&);
template std::unique_ptr<Layout<float>> choose(const SparsePattern<Index>&);
template std::unique_ptr<Layout<double>> choose(const SparsePattern<Index>&);

}  // namespace rowan::detail::layout
