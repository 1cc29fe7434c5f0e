#include "core/multigrid/transfer.hpp"

#include <utility>

#include "core/base/instantiate.hpp"
#include "core/kernels/multigrid.hpp"

namespace rowan::detail::amg {
namespace {

bool coarsens(const Structure& p) {
  return p.shape.cols > 0 && static_cast<double>(p.shape.cols) <=
                                 amg_tuning::most_rows_kept * static_cast<double>(p.shape.rows);
}

/// Nothing if the coarse matrix would be too large or, where it is `wary`, the product before it.
template <class V>
std::optional<Transfer<V>> plan_products(const Structure& a,
                                         std::unique_ptr<Interpolation<V>> interpolation, Int width,
                                         bool wary, const std::string& path) {
  const Structure& p = interpolation->pattern();
  if (wary && !is_cheap(a, p, width)) return std::nullopt;
  Rearranged<Int> r = transposed(path, p);
  Product<Int> ap = find_pattern(path, a, p, sizeof(V));
  Product<Int> rap = find_pattern(path, r.pattern, ap.c, sizeof(V));
  if (rap.c.nonzeros() > amg_tuning::most_growth * a.nonzeros()) return std::nullopt;
  return Transfer<V>{std::move(interpolation), std::move(r), std::move(ap), std::move(rap)};
}

}  // namespace

template <class V>
std::optional<Transfer<V>> Transfer<V>::find(const Level<V>& level, Modes<V>& modes,
                                             const Plan& plan) {
  for (Coarsening kind = plan.options.coarsening;; kind = Coarsening::aggregation) {
    const bool is_plain = kind == Coarsening::aggregation;
    Modes<V> next = modes;
    std::unique_ptr<Interpolation<V>> interpolation =
        kind == Coarsening::classical ? by_splitting(level, plan)
                                      : by_aggregation(level, next, !is_plain, plan);
    if (interpolation == nullptr) continue;
    if (!coarsens(interpolation->pattern())) return std::nullopt;
    std::optional<Transfer> found = plan_products(Structure::of(level.a), std::move(interpolation),
                                                  next.width, !is_plain, plan.path);
    if (!found && is_plain) return std::nullopt;
    if (!found) continue;
    found->fell_back = kind != plan.options.coarsening;
    modes = std::move(next);
    return found;
  }
}

template <class V>
Coarsened<V> Transfer<V>::coarsen(const Level<V>& level, const Coarsened<V>* earlier) const {
  const Executor& exec = level.a.executor();
  const Structure& p = interpolation->pattern();
  const Array<V> p_values = interpolation->values(level);
  const Array<V> r_values = gather<V, Int>(p_values, r.source, true);
  const auto values = Array<V>::uninitialized(exec, rap.c.nonzeros());
  {
    const auto ap_values = Array<V>::uninitialized(exec, ap.c.nonzeros());
    sum_products(ap, pattern_of(level.a), level.a.values().data(), pattern_of(p), p_values.data(),
                 ap_values.data());
    sum_products(rap, pattern_of(r.pattern), r_values.data(), pattern_of(ap.c), ap_values.data(),
                 values.data());
  }
  const auto sizes = Array<double>::uninitialized(exec, p.shape.cols);
  const Size lanes = exec.is_host() ? 1 : amg_tuning::device_row_lanes;
  const auto parts = lanes == 1 ? sizes : Array<double>::uninitialized(exec, sizes.size() * lanes);
  map(exec, sizes.size(), lanes,
      SizeDiagonal<Plain<V>>{pattern_of(r.pattern),
                             plain(r_values.data()),
                             level.sizes ? level.sizes->data() : nullptr,
                             plain(level.diagonal.data()),
                             lanes,
                             {parts.data()}});
  map(exec, sizes.size(), 1,
      MendDiagonal<Plain<V>>{pattern_of(r.pattern), plain(level.diagonal.data()), lanes,
                             parts.data(), pattern_of(rap.c), plain(values.data()), sizes.data()});
  if (earlier != nullptr) {
    return {with_values(earlier->p, p_values), with_values(earlier->r, r_values),
            with_values(earlier->a, values), sizes};
  }
  return {with_values(p, p_values), with_values(r.pattern, r_values), with_values(rap.c, values),
          sizes};
}

#define ROWAN_INSTANTIATE(V) template struct Transfer<V>;
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan::detail::amg
