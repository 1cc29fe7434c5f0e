#include "core/matrix/dense.hpp"

#include <string_view>

#include "core/base/array.hpp"
#include "core/base/instantiate.hpp"
#include "core/base/message.hpp"
#include "core/base/operands.hpp"
#include "core/kernels/dense.hpp"
#include "rowan/error.hpp"

namespace rowan {
namespace {

using detail::Access;
using detail::message;
using detail::Plain;
using detail::Shape;
using detail::shape_of;

void check_not_negative(std::string_view operation, Size rows, Size cols) {
  if (rows < 0 || cols < 0) {
    throw ArgumentError(message(operation, ": the size ", Shape{rows, cols}, " is negative"));
  }
}

/// The elements from a block's first entry to its last.
Size extent(std::string_view operation, Size rows, Size cols, Size stride) {
  if (rows == 0 || cols == 0) return 0;
  return detail::checked_product(operation, rows, stride) - (stride - cols);
}

template <class V>
bool is_packed(const Dense<const V>& x) {
  return x.stride() == x.cols() || x.rows() <= 1 || x.cols() == 0;
}

/// The operands of a vector operation. If neither has gaps they count as one long column, which is
/// the backends' fastest case.
template <class V>
struct Operands {
  Operands(std::string_view operation, const Dense<const V>& first, const Dense<const V>& last)
      : borrowed(operation, last.executor(), "x", first.executor()),
        flat(is_packed(first) && is_packed(last)),
        rows(flat ? last.rows() * last.cols() : last.rows()),
        cols(flat ? 1 : last.cols()) {
    if (first.rows() != last.rows() || first.cols() != last.cols()) {
      throw DimensionError(
          message(operation, ": x is ", shape_of(first), ", but y is ", shape_of(last)));
    }
  }

  template <class T>
  detail::View<T> operator()(detail::View<T> view) const {
    return {view.data, flat ? 1 : view.stride};
  }

  detail::Borrowed borrowed;
  bool flat;
  Size rows;
  Size cols;
};

template <class V>
void check_same_or_disjoint(std::string_view operation, const Dense<const V>& x,
                            const Dense<const V>& y) {
  if (detail::footprint(x) == detail::footprint(y)) return;
  detail::check_disjoint(operation, "x and y", detail::footprint(x), detail::footprint(y));
}

}  // namespace

template <class V>
Dense<const V> Dense<const V>::wrap(const Executor& exec, Size rows, Size cols,
                                    detail::Wrapped<const V> values,
                                    const DenseWrapOptions& options) {
  check_not_negative("Dense::wrap", rows, cols);
  const Size stride = options.stride == 0 ? cols : options.stride;
  if (stride < cols) {
    throw ArgumentError(
        message("Dense::wrap: the stride ", stride, " is less than the ", cols, " columns"));
  }
  const Size needed = extent("Dense::wrap", rows, cols, stride);
  if (values.size < needed) {
    throw DimensionError(message("Dense::wrap: ", Shape{rows, cols}, " with stride ", stride,
                                 " needs ", needed, " values, but there are ", values.size));
  }
  return Dense(Array<const V>::wrap(exec, {values.data, needed}, options.owner), rows, cols,
               stride);
}

template <class V>
Dense<const V> Dense<const V>::columns(Size first, Size count) const {
  if (first < 0 || count < 0 || count > cols_ - first) {
    throw ArgumentError(message("Dense::columns: a ", shape_of(*this), " matrix has no ", count,
                                " columns from column ", first, " on"));
  }
  const Size size = extent("Dense::columns", rows_, count, stride_);
  return Dense(Access::make<Array<const V>>(executor(), data() + (size > 0 ? first : 0), size,
                                            Access::owner(storage_)),
               rows_, count, stride_);
}

template <class V>
Dense<V> Dense<const V>::to(const Executor& exec) const {
  if (is_packed(*this)) {
    return Access::make<Dense<V>>(Dense(storage_.to(exec), rows_, cols_, cols_));
  }
  const bool direct = exec.shares_memory_with(executor());
  Dense<V> packed = Dense<V>::uninitialized(direct ? exec : executor(), rows_, cols_);
  copy(*this, packed);
  return direct ? packed : packed.to(exec);
}

template <class V>
std::vector<V> Dense<const V>::to_vector() const {
  return is_packed(*this) ? storage_.to_vector() : clone().to_vector();
}

template <class V>
Dense<V> Dense<V>::uninitialized(const Executor& exec, Size rows, Size cols) {
  check_not_negative("Dense", rows, cols);
  auto storage = Array<V>::uninitialized(exec, detail::checked_product("Dense", rows, cols));
  return Dense(Access::make<Dense<const V>>(std::move(storage), rows, cols, cols));
}

template <class V>
Dense<V> Dense<V>::filled(const Executor& exec, Size rows, Size cols, V value) {
  Dense result = uninitialized(exec, rows, cols);
  fill(value, result);
  return result;
}

template <class V>
Dense<V> Dense<V>::from_host(const Executor& exec, Size rows, Size cols,
                             std::span<const V> values) {
  check_not_negative("Dense::from_host", rows, cols);
  if (static_cast<Size>(values.size()) != detail::checked_product("Dense::from_host", rows, cols)) {
    throw DimensionError(message("Dense::from_host: ", Shape{rows, cols}, " needs ", rows * cols,
                                 " values, but there are ", values.size()));
  }
  return Dense(Access::make<Dense<const V>>(Array<V>::from_host(exec, values), rows, cols, cols));
}

template <class V>
detail::IfValue<V, void> fill(detail::As<V> value, const Dense<V>& x) {
  const Operands<V> op("fill", x, x);
  detail::map(x.executor(), op.rows, op.cols,
              detail::dense::Fill<Plain<V>>{detail::plain(value), op(detail::output(x))});
}

template <class V>
void copy(const Dense<const V>& x, const Dense<V>& y) {
  const Operands<V> op("copy", x, y);
  check_same_or_disjoint("copy", x, y);
  detail::map(y.executor(), op.rows, op.cols,
              detail::dense::Copy<Plain<V>>{op(detail::input(x)), op(detail::output(y))});
}

template <class V>
detail::IfValue<V, void> scale(detail::As<V> alpha, const Dense<V>& x) {
  axpby<V>(alpha, x, V{}, x);
}

template <class V>
void axpby(detail::As<V> alpha, const Dense<const V>& x, detail::As<V> beta, const Dense<V>& y) {
  const Operands<V> op("axpby", x, y);
  check_same_or_disjoint("axpby", x, y);
  detail::map(y.executor(), op.rows, op.cols,
              detail::dense::Axpby<Plain<V>>{detail::plain(alpha), op(detail::input(x)),
                                             detail::plain(beta), op(detail::output(y))});
}

template <class V>
V dot(const Dense<const V>& x, const Dense<const V>& y) {
  const Operands<V> op("dot", x, y);
  return detail::from_plain<V>(
      detail::reduce(y.executor(), op.rows, op.cols,
                     detail::dense::Dot<Plain<V>>{{}, op(detail::input(x)), op(detail::input(y))}));
}

template <class V>
Real<V> norm(const Dense<const V>& x) {
  const Operands<V> op("norm", x, x);
  const detail::Squares squares = detail::reduce(
      x.executor(), op.rows, op.cols, detail::dense::Norm<Plain<V>>{{}, op(detail::input(x))});
  return static_cast<Real<V>>(squares.root());
}

#define ROWAN_INSTANTIATE(V)                                                                    \
  template class Dense<const V>;                                                                \
  template class Dense<V>;                                                                      \
  template void fill<V>(detail::As<V>, const Dense<V>&);                                        \
  template void copy<V>(const Dense<const V>&, const Dense<V>&);                                \
  template void scale<V>(detail::As<V>, const Dense<V>&);                                       \
  template void axpby<V>(detail::As<V>, const Dense<const V>&, detail::As<V>, const Dense<V>&); \
  template V dot<V>(const Dense<const V>&, const Dense<const V>&);                              \
  template Real<V> norm<V>(const Dense<const V>&);
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan
