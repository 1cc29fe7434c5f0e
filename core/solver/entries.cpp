#include "core/solver/entries.hpp"

#include <cstdint>
#include <type_traits>

#include "core/base/message.hpp"
#include "core/kernels/list.hpp"
#include "rowan/bsr.hpp"
#include "rowan/convert.hpp"
#include "rowan/coo.hpp"
#include "rowan/diagonal.hpp"
#include "rowan/ell.hpp"
#include "rowan/error.hpp"
#include "rowan/hybrid.hpp"
#include "rowan/identity.hpp"
#include "rowan/pattern.hpp"
#include "rowan/permutation.hpp"
#include "rowan/sell.hpp"

namespace rowan::detail {
namespace {

template <class V, class I>
using IndexedFormats = List<Csr<V, I>, Coo<V, I>, Ell<V, I>, Sell<V, I>, Hybrid<V, I>, Bsr<V, I>,
                            Pattern<I>, Permutation<I>>;

template <class V, class... Format>
bool convert_any(const LinOp<V>& a, std::optional<Csr<V>>& csr, List<Format...> /*formats*/) {
  const auto take = [&](const auto& matrix) {
    if (matrix) csr = convert<Csr<V>>(*matrix);
    return matrix.has_value();
  };
  return (take(a.template as<Format>()) || ...);
}

/// The formats that store an S under vectors of V.
template <class S, class V>
bool convert_stored(const LinOp<V>& a, std::optional<Csr<V>>& csr) {
  if constexpr (casts_to<V, S> && sizeof(Real<S>) <= sizeof(Real<V>)) {
    return convert_any(a, csr, List<Csr<S>, Ell<S>, Sell<S>>{});
  } else {
    return false;
  }
}

}  // namespace

template <class V>
std::optional<Csr<V>> find_entries(const LinOp<V>& a, const Executor& exec) {
  std::optional<Csr<V>> csr = a.template as<Csr<V>>();
  const bool found = csr || convert_any(a, csr, IndexedFormats<V, std::int32_t>{}) ||
                     convert_any(a, csr, IndexedFormats<V, std::int64_t>{}) ||
                     convert_any(a, csr, List<Diagonal<V>, Identity<V>>{}) ||
                     convert_stored<half>(a, csr) || convert_stored<bfloat16>(a, csr) ||
                     convert_stored<float>(a, csr) || convert_stored<double>(a, csr) ||
                     convert_stored<std::complex<float>>(a, csr);
  if (!found) return std::nullopt;
  return Access::impl(csr.value().executor()) == Access::impl(exec) ? csr : csr.value().on(exec);
}

template <class V>
Csr<V> entries_of(const System<V>& system, const std::string& path) {
  if (std::optional<Csr<V>> csr = find_entries(system.p, system.exec)) return *csr;
  throw UnsupportedError(message(path, ": it needs the entries of a matrix, which this operator ",
                                 "does not show; pass a matrix as P to setup(A, P)"));
}

#define ROWAN_INSTANTIATE(V)                                                        \
  template std::optional<Csr<V>> find_entries<V>(const LinOp<V>&, const Executor&); \
  template Csr<V> entries_of<V>(const System<V>&, const std::string&);
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan::detail
