#include "rowan/extension.hpp"

#include "core/base/executor.hpp"
#include "core/base/instantiate.hpp"
#include "core/kernels/csr.hpp"
#include "rowan/error.hpp"

namespace rowan::detail {
namespace {

template <class V, class I>
using PrivateSpmv = csr::Spmv<Plain<V>, Plain<V>, I>;

/// Translates the private kernel, which may change, into the published one, which may not.
template <class V, class I>
void call_replacement(Context& context, const void* arguments, const void* closure) {
  const auto& k = *static_cast<const PrivateSpmv<V, I>*>(arguments);
  const auto& body =
      *static_cast<const std::function<void(const kernel::CsrSpmv<V, I>&)>*>(closure);
  body({.rows = k.a.rows,
        .cols = k.a.cols,
        .nonzeros = k.a.nonzeros,
        .row_offsets = k.a.row_offsets,
        .col_indices = k.a.col_indices,
        .values = reinterpret_cast<const V*>(k.values),
        .vectors = k.vectors,
        .alpha = from_plain<V>(k.alpha),
        .x = reinterpret_cast<const V*>(k.x.data),
        .x_stride = k.x.stride,
        .beta = from_plain<V>(k.beta),
        .y = reinterpret_cast<V*>(k.y.data),
        .y_stride = k.y.stride,
        .stream = context.stream()});
}

}  // namespace

template <class V, class I>
Executor replace_kernel(const Executor& exec,
                        std::function<void(const kernel::CsrSpmv<V, I>&)> body) {
  if (!body) throw ArgumentError("with_kernel: the function is empty");
  auto state = std::make_shared<ExecutorState>(*Access::impl(exec));
  state->closures.push_back(std::make_shared<const decltype(body)>(std::move(body)));
  state->kernels.replace<PrivateSpmv<V, I>>(
      {&call_replacement<V, I>, state->closures.back().get()});
  return Access::make<Executor>(std::move(state));
}

#define ROWAN_INSTANTIATE(V, I)                           \
  template Executor replace_kernel<V, I>(const Executor&, \
                                         std::function<void(const kernel::CsrSpmv<V, I>&)>);
ROWAN_FOR_EACH_VALUE_AND_INDEX(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan::detail
