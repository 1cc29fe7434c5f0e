#include "core/optimize/choose.hpp"

#include <utility>

#include "core/base/executor.hpp"
#include "core/optimize/bundles.hpp"
#include "core/optimize/parts.hpp"
#include "core/profile/profile.hpp"

namespace rowan::detail::layout {
namespace {

Preferences preferences_of(const Executor& exec) {
  Preferences preferences;
  if (Access::impl(exec)->kernels.has<OptimizeKernels>()) launch(exec, Ask{&preferences});
  return preferences;
}

}  // namespace

bool fits_float(const Source& source, const double* values) {
  const auto fit = [&](Size count) {
    return reduce(source.exec, count, 1, CountWideValues{{}, values}) == 0;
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
std::unique_ptr<Layout<V>> choose(const Executor& exec, const Pattern& a) {
  Size parts = 0;
  launch(exec, CountParts{a.rows, a.nonzeros, &parts});
  const Source source{
      exec, a, preferences_of(exec), reduce(exec, a.rows, 1, MeasureRows{{}, a}), sizeof(V), parts};

  Part<V> part = plan_bands<V>(source);
  const bool slices = has_size_for_slices(source);
  const bool tiles = has_size_for_tiles(source);
  if (part.layout == nullptr && (slices || tiles)) {
    const Locality locality = locality_of(source);
    if (locality == Locality::even && slices) part = plan_slices<V>(source);
    if (locality == Locality::scattered && tiles) part = plan_tiles<V>(source);
  }
  if (part.layout == nullptr) return plan_bundles<V>(source);
  if (!part.rest) return std::move(part.layout);
  return with_rows_apart<V>(source, std::move(part.layout), *part.rest);
}

template bool may_pay(const Csr<float, Index>&);
template bool may_pay(const Csr<double, Index>&);
template std::unique_ptr<Layout<float>> choose(const Executor&, const Pattern&);
template std::unique_ptr<Layout<double>> choose(const Executor&, const Pattern&);

}  // namespace rowan::detail::layout
