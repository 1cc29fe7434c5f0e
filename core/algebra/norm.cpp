#include "core/algebra/rearrange.hpp"
#include "core/base/instantiate.hpp"
#include "core/kernels/algebra.hpp"
#include "rowan/algebra.hpp"

namespace rowan {
namespace detail {
namespace {

double largest(const Array<const double>& values) {
  return reduce(values.executor(), values.size(), 1, algebra::FindLargest{{}, values.data()}).value;
}

template <class I>
Array<double> row_sums(const Array<const I>& offsets, const Array<const double>& terms) {
  const Executor& exec = terms.executor();
  const auto blocks = Array<double>::uninitialized(exec, terms.size() / algebra::block_length);
  map(exec, blocks.size(), 1, algebra::SumBlocks{terms.data(), blocks.data()});
  const auto sums = Array<double>::uninitialized(exec, offsets.size() - 1);
  map(exec, sums.size(), 1,
      algebra::SumRows<I>{offsets.data(), terms.data(), blocks.data(), sums.data()});
  return sums;
}

template <class I>
double norm_of_moduli(const SparsePattern<I>& a, const Array<const double>& moduli, Norm kind) {
  if (kind == Norm::max) return largest(moduli);
  if (kind == Norm::infinity) return largest(row_sums(a.row_offsets, moduli));
  if (kind != Norm::one) {
    throw ArgumentError(message("norm: there is no Norm number ", static_cast<int>(kind)));
  }
  // Through the transpose, so that each column is summed in a fixed order.
  const Rearranged<I> columns = transposed("norm", a);
  return largest(row_sums(columns.pattern.row_offsets, gather(moduli, columns.source)));
}

}  // namespace
}  // namespace detail

template <class V, class I>
detail::IfValue<V, Real<V>> norm(const Csr<V, I>& a, Norm kind) {
  const Executor& exec = a.executor();
  const Array<const V> values = a.values();
  if (kind == Norm::frobenius) {
    return norm(Dense<const V>::wrap(exec, values.size(), 1, {values.data(), values.size()}));
  }
  const auto moduli = Array<double>::uninitialized(exec, values.size());
  detail::map(
      exec, values.size(), 1,
      detail::algebra::Moduli<detail::Plain<V>>{detail::plain(values.data()), moduli.data()});
  return static_cast<Real<V>>(
      detail::norm_of_moduli(detail::SparsePattern<I>::of(a), moduli, kind));
}

#define ROWAN_INSTANTIATE(V, I) template Real<V> norm<V, I>(const Csr<V, I>&, Norm);
ROWAN_FOR_EACH_VALUE_AND_INDEX(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan
