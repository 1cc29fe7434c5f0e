#include "rowan/ell.hpp"

#include <algorithm>

#include "core/base/instantiate.hpp"
#include "core/matrix/padded.hpp"

namespace rowan {
namespace detail {
namespace {

template <class S, class I>
const EllFormat<S, I>& arrays_of(const Ell<S, I>& a) {
  return format_of<EllFormat<S, I>>(a);
}

template <class I>
Slices<I> wrap_slice(const Executor& exec, Shape shape, Size width, Size stride,
                     Wrapped<const I> col_indices, Size values, const WrapOptions& options) {
  check_sparse_sizes<I>("Ell::wrap", shape.rows, shape.cols, values);
  if (width < 0) throw ArgumentError(message("Ell::wrap: the width ", width, " is negative"));
  if (stride < shape.rows) {
    throw ArgumentError(
        message("Ell::wrap: the stride ", stride, " is less than the ", shape.rows, " rows"));
  }
  const bool is_product =
      stride == 0 ? values == 0 : values % stride == 0 && values / stride == width;
  if (!is_product || col_indices.size != values) {
    throw DimensionError(message("Ell::wrap: the width and the stride need ", Shape{width, stride},
                                 " slots, but there are ", col_indices.size, " column indices and ",
                                 values, " values"));
  }
  // Without slots the stride is not bounded by them, and means nothing.
  const Size height = values > 0 ? stride : (std::max)(shape.rows, Size{1});
  Slices<I> slices{shape.rows,
                   shape.cols,
                   height,
                   sequence<I>(exec, 2, 0, values),
                   Array<const I>::wrap(exec, col_indices, options.owner),
                   empty_array<I>(exec)};
  adopt_slices("Ell::wrap", slices, options.check);
  return slices;
}

}  // namespace

template <class S, class I>
Ell<S, I> make_ell(const Csr<S, I>& a, Size width, Size nonzeros, const PaddingRequest& request) {
  const Slices<I> slices = lay_out_ell(a.executor(), pattern_of(a), width, request);
  return make_padded(EllFormat<S, I>{Padded<S, I>::filled(slices, a, nonzeros), width,
                                     a.rows() > 0 ? slices.height : 0});
}

}  // namespace detail

template <class S, class I>
Ell<S, I> Ell<S, I>::from_csr(const Csr<S, I>& a) {
  const Size width = detail::longest_row(a.executor(), detail::pattern_of(a)).length;
  return detail::make_ell(a, width, a.nonzeros(),
                          {"Ell::from_csr", sizeof(S), "use Hybrid, Sell or Csr"});
}

template <class S, class I>
Ell<S, I> Ell<S, I>::wrap_arrays(const Executor& exec, Size rows, Size cols, Size width,
                                 Size stride, detail::Wrapped<const I> col_indices,
                                 detail::WrappedValues<S> values, const WrapOptions& options) {
  const auto elements = Array<const S>::wrap(exec, values.elements, options.owner);
  const detail::Slices<I> slices =
      detail::wrap_slice(exec, {rows, cols}, width, stride, col_indices, elements.size(), options);
  return detail::make_padded(
      detail::EllFormat<S, I>{{slices, elements, values.writable}, width, stride});
}

template <class S, class I>
Csr<S, I> Ell<S, I>::to_csr() const {
  return detail::arrays_of(*this).to_csr();
}

template <class S, class I>
Size Ell<S, I>::nonzeros() const {
  return detail::arrays_of(*this).slices.nonzeros;
}

template <class S, class I>
Size Ell<S, I>::width() const {
  return detail::arrays_of(*this).width;
}

template <class S, class I>
Size Ell<S, I>::stride() const {
  return detail::arrays_of(*this).stride;
}

template <class S, class I>
Array<const I> Ell<S, I>::col_indices() const {
  return detail::arrays_of(*this).slices.col_indices;
}

template <class S, class I>
Array<const S> Ell<S, I>::values() const {
  return detail::arrays_of(*this).values;
}

template <class S, class I>
Array<S> Ell<S, I>::mutable_values() const {
  return detail::writable_values("Ell", values(), detail::arrays_of(*this).writable);
}

template <class S, class I>
Ell<S, I> Ell<S, I>::to(const Executor& exec) const {
  return detail::make_padded(
      detail::EllFormat<S, I>{detail::arrays_of(*this).to(exec), width(), stride()});
}

template <class S, class I>
Ell<S, I> Ell<S, I>::on(const Executor& exec) const {
  detail::check_shares_memory("Ell", *this, exec);
  return detail::make_padded(
      detail::EllFormat<S, I>{detail::arrays_of(*this).on(exec), width(), stride()});
}

#define ROWAN_INSTANTIATE(S, I) \
  template class Ell<S, I>;     \
  template Ell<S, I> detail::make_ell(const Csr<S, I>&, Size, Size, const detail::PaddingRequest&);
ROWAN_FOR_EACH_STORAGE_AND_INDEX(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan
