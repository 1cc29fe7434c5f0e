#include "rowan/sell.hpp"

#include <limits>
#include <string_view>

#include "core/base/instantiate.hpp"
#include "core/matrix/padded.hpp"

namespace rowan {
namespace detail {
namespace {

template <class S, class I>
struct SellFormat : Padded<S, I> {
  using Handle = Sell<S, I>;
};

template <class S, class I>
const SellFormat<S, I>& arrays_of(const Sell<S, I>& a) {
  return format_of<SellFormat<S, I>>(a);
}

template <class I>
void check_height(std::string_view operation, Size height) {
  constexpr Size most = std::numeric_limits<I>::max() - 1;
  if (height < 1 || height > most) {
    throw ArgumentError(
        message(operation, ": slice_height is ", height, ", but must be from 1 to ", most));
  }
}

template <class I>
void check_options(const SellOptions& options) {
  check_height<I>("Sell::from_csr", options.slice_height.value_or(1));
  if (const Size window = options.sort_window.value_or(1); window < 1) {
    throw ArgumentError(
        message("Sell::from_csr: sort_window is ", window, ", but must be above 0"));
  }
}

template <class I>
Slices<I> wrap_slices(const Executor& exec, Shape shape, Size height,
                      Wrapped<const I> slice_offsets, Wrapped<const I> col_indices, Size values,
                      Wrapped<const I> row_order, const WrapOptions& options) {
  check_sparse_sizes<I>("Sell::wrap", shape.rows, shape.cols, values);
  check_height<I>("Sell::wrap", height);
  const Size offsets = shape.rows == 0 ? 1 : (shape.rows - 1) / height + 2;
  if (slice_offsets.size != offsets) {
    throw DimensionError(message("Sell::wrap: ", shape.rows, " rows in slices of ", height,
                                 " need ", offsets, " slice offsets, but there are ",
                                 slice_offsets.size));
  }
  if (col_indices.size != values) {
    throw DimensionError(message("Sell::wrap: there are ", col_indices.size,
                                 " column indices, but ", values, " values"));
  }
  if (row_order.size != 0 && row_order.size != shape.rows) {
    throw DimensionError(message("Sell::wrap: the row order has ", row_order.size,
                                 " elements, but must have one for each of the ", shape.rows,
                                 " rows, or none"));
  }
  const auto wrap = [&](Wrapped<const I> array) {
    return Array<const I>::wrap(exec, array, options.owner);
  };
  Slices<I> slices{shape.rows,          shape.cols,        height,
                   wrap(slice_offsets), wrap(col_indices), wrap(row_order)};
  adopt_slices("Sell::wrap", slices, options.check);
  return slices;
}

}  // namespace
}  // namespace detail

template <class S, class I>
Sell<S, I> Sell<S, I>::from_csr(const Csr<S, I>& a, const SellOptions& options) {
  detail::check_options<I>(options);
  const detail::Slices<I> slices =
      detail::lay_out_sell(a.executor(), detail::pattern_of(a), options.slice_height.value_or(0),
                           options.sort_window.value_or(0),
                           {"Sell::from_csr", sizeof(S),
                            "use a lower slice_height, a wider sort_window, Hybrid or Csr"});
  return detail::make_padded(
      detail::SellFormat<S, I>{detail::Padded<S, I>::filled(slices, a, a.nonzeros())});
}

template <class S, class I>
Sell<S, I> Sell<S, I>::wrap_arrays(const Executor& exec, Size rows, Size cols, Size slice_height,
                                   detail::Wrapped<const I> slice_offsets,
                                   detail::Wrapped<const I> col_indices,
                                   detail::WrappedValues<S> values,
                                   detail::Wrapped<const I> row_order, const WrapOptions& options) {
  const auto elements = Array<const S>::wrap(exec, values.elements, options.owner);
  const detail::Slices<I> slices =
      detail::wrap_slices(exec, {rows, cols}, slice_height, slice_offsets, col_indices,
                          elements.size(), row_order, options);
  return detail::make_padded(detail::SellFormat<S, I>{{slices, elements, values.writable}});
}

template <class S, class I>
Csr<S, I> Sell<S, I>::to_csr() const {
  return detail::arrays_of(*this).to_csr();
}

template <class S, class I>
Size Sell<S, I>::nonzeros() const {
  return detail::arrays_of(*this).slices.nonzeros;
}

template <class S, class I>
Size Sell<S, I>::slice_height() const {
  return detail::arrays_of(*this).slices.height;
}

template <class S, class I>
Array<const I> Sell<S, I>::slice_offsets() const {
  return detail::arrays_of(*this).slices.slice_offsets;
}

template <class S, class I>
Array<const I> Sell<S, I>::row_order() const {
  return detail::arrays_of(*this).slices.row_order;
}

template <class S, class I>
Array<const I> Sell<S, I>::col_indices() const {
  return detail::arrays_of(*this).slices.col_indices;
}

template <class S, class I>
Array<const S> Sell<S, I>::values() const {
  return detail::arrays_of(*this).values;
}

template <class S, class I>
Array<S> Sell<S, I>::mutable_values() const {
  return detail::writable_values("Sell", values(), detail::arrays_of(*this).writable);
}

template <class S, class I>
Sell<S, I> Sell<S, I>::to(const Executor& exec) const {
  return detail::make_padded(detail::SellFormat<S, I>{detail::arrays_of(*this).to(exec)});
}

template <class S, class I>
Sell<S, I> Sell<S, I>::on(const Executor& exec) const {
  detail::check_shares_memory("Sell", *this, exec);
  return detail::make_padded(detail::SellFormat<S, I>{detail::arrays_of(*this).on(exec)});
}

#define ROWAN_INSTANTIATE(S, I) template class Sell<S, I>;
ROWAN_FOR_EACH_STORAGE_AND_INDEX(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan
