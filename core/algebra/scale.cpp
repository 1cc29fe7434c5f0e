#include <string_view>

#include "core/algebra/rearrange.hpp"
#include "core/base/instantiate.hpp"
#include "core/kernels/algebra.hpp"
#include "core/matrix/dense.hpp"
#include "rowan/algebra.hpp"

namespace rowan {
namespace detail {
namespace {

void check_factors(std::string_view operation, Shape a, Size length, Shape d) {
  if (d.rows != length || d.cols != 1) {
    throw DimensionError(
        message(operation, ": A is ", a, ", so d must be ", Shape{length, 1}, ", but it is ", d));
  }
}

/// Checks the operands, then calls `scale` with A's values.
template <class V, class I, class Scale>
void scale_by(std::string_view operation, const Dense<const V>& d, Size length, const Csr<V, I>& a,
              const Scale& scale) {
  check_factors(operation, shape_of(a), length, shape_of(d));
  const Array<V> values = a.mutable_values();
  const Borrowed factors(operation, a.executor(), "d", d.executor());
  check_disjoint(operation, "d and the values of A", footprint(d), footprint(values));
  scale(plain(values.data()));
}

}  // namespace
}  // namespace detail

template <class V, class I>
detail::IfValue<V, void> scale(detail::As<V> alpha, const Csr<V, I>& a) {
  scale<V>(alpha, detail::packed_dense(a.executor(), a.mutable_values().data(), a.nonzeros(), 1));
}

template <class V, class I>
void scale_rows(const Dense<const V>& d, const Csr<V, I>& a) {
  using N = detail::Plain<V>;
  detail::scale_by("scale_rows", d, a.rows(), a, [&](N* values) {
    detail::map_entries(a.executor(), detail::pattern_of(a),
                        detail::algebra::ScaleRows<N>{detail::input(d), values});
  });
}

template <class V, class I>
void scale_columns(const Dense<const V>& d, const Csr<V, I>& a) {
  using N = detail::Plain<V>;
  detail::scale_by("scale_columns", d, a.cols(), a, [&](N* values) {
    detail::map(
        a.executor(), a.nonzeros(), 1,
        detail::algebra::ScaleColumns<N, I>{detail::input(d), a.col_indices().data(), values});
  });
}

#define ROWAN_INSTANTIATE(V, I)                                            \
  template void scale<V, I>(detail::As<V>, const Csr<V, I>&);              \
  template void scale_rows<V, I>(const Dense<const V>&, const Csr<V, I>&); \
  template void scale_columns<V, I>(const Dense<const V>&, const Csr<V, I>&);
ROWAN_FOR_EACH_VALUE_AND_INDEX(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan
