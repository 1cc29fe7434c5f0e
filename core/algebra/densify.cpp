// From a Csr to dense matrices and vectors, and back.
#include <algorithm>

#include "core/algebra/rearrange.hpp"
#include "core/base/instantiate.hpp"
#include "core/base/primitives.hpp"
#include "core/kernels/algebra.hpp"
#include "core/matrix/dense.hpp"
#include "rowan/algebra.hpp"

namespace rowan {

using detail::Plain;

template <class V, class I>
Dense<V> diagonal(const Csr<V, I>& a) {
  const auto d = Dense<V>::uninitialized(a.executor(), (std::min)(a.rows(), a.cols()), 1);
  detail::map(a.executor(), d.rows(), 1,
              detail::csr::Diagonal<Plain<V>, Plain<V>, I>{
                  detail::pattern_of(a), detail::plain(a.values().data()), detail::output(d)});
  return d;
}

template <class V, class I>
Dense<V> to_dense(const Csr<V, I>& a) {
  const Executor& exec = a.executor();
  detail::check_room("to_dense", exec, detail::shape_of(a),
                     detail::bytes_of<V>(a.rows()) * static_cast<double>(a.cols()));
  const auto x = Dense<V>::zeros(exec, a.rows(), a.cols());
  detail::map_entries(
      exec, detail::pattern_of(a),
      detail::algebra::ToDense<Plain<V>, I>{a.col_indices().data(),
                                            detail::plain(a.values().data()), detail::output(x)});
  return x;
}

template <class I, class V>
Csr<V, I> to_csr(const Dense<const V>& x) {
  const Executor& exec = x.executor();
  detail::check_sparse_sizes<I>("to_csr", x.rows(), x.cols(), 0);
  const detail::algebra::DenseRuns<Plain<V>> runs{detail::input(x), x.rows(), x.cols()};
  const Size count = detail::runs_of(x.rows() * x.cols());
  const auto starts = Array<Size>::uninitialized(exec, count + 1);
  detail::map(exec, count, 1, detail::algebra::CountNonzeros<Plain<V>>{runs, starts.data()});
  const Size nonzeros = detail::counts_to_offsets(starts);
  detail::check_sparse_sizes<I>("to_csr", x.rows(), x.cols(), nonzeros);
  detail::check_room("to_csr", exec, detail::shape_of(x),
                     detail::bytes_of<I>(x.rows() + nonzeros) + detail::bytes_of<V>(nonzeros));
  // No run holds the last offset, nor any of a matrix without columns.
  const auto offsets = detail::sequence<I>(exec, x.rows() + 1, nonzeros, 0);
  const auto cols = Array<I>::uninitialized(exec, nonzeros);
  const auto values = Array<V>::uninitialized(exec, nonzeros);
  detail::map(exec, count, 1,
              detail::algebra::FromDense<Plain<V>, I>{runs, starts.data(), offsets.data(),
                                                      cols.data(), detail::plain(values.data())});
  return detail::make_csr<V, I>(exec, x.rows(), x.cols(), offsets, cols, values);
}

#define ROWAN_INSTANTIATE(V, I)                       \
  template Dense<V> diagonal<V, I>(const Csr<V, I>&); \
  template Dense<V> to_dense<V, I>(const Csr<V, I>&); \
  template Csr<V, I> to_csr<I, V>(const Dense<const V>&);
ROWAN_FOR_EACH_VALUE_AND_INDEX(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan
