#include "rowan/convert.hpp"

#include <charconv>
#include <complex>
#include <string>
#include <string_view>

#include "core/base/instantiate.hpp"
#include "core/kernels/convert.hpp"
#include "core/matrix/csr.hpp"

namespace rowan::detail {
namespace {

/// The type of each part of a value that can overflow, and how far it reaches.
template <class T>
constexpr std::string_view range_of =
    std::is_same_v<T, half>       ? "half, which ends at 65504"
    : std::is_same_v<T, bfloat16> ? "bfloat16, which ends at 3.39e+38"
                                  : "float, which ends at 3.4e+38";

std::string shortest(double value) {
  char text[32];
  return {text, std::to_chars(text, text + sizeof(text), value).ptr};
}

[[noreturn]] void throw_overflow(std::pair<Size, Size> position, Complex<double> value,
                                 std::string_view range) {
  const std::string text = value.im == 0
                               ? shortest(value.re)
                               : message("(", shortest(value.re), ", ", shortest(value.im), ")");
  throw OverflowError(message("convert: the entry (", position.first, ", ", position.second,
                              ") is ", text, ", too large for ", range,
                              "; scale the matrix first"));
}

template <class J, class I>
Array<J> cast_array(const Array<const I>& from) {
  const auto to = Array<J>::uninitialized(from.executor(), from.size());
  map(from.executor(), from.size(), 1, conversion::Indices<J, I>{from.data(), to.data()});
  return to;
}

}  // namespace

template <class T, class S, class I>
Csr<T, I> cast_values(const Csr<S, I>& a) {
  const Executor& exec = a.executor();
  const Array<const S> from = a.values();
  const auto to = Array<T>::uninitialized(exec, from.size());
  const FirstRow overflow =
      reduce(exec, from.size(), 1,
             conversion::Values<Plain<T>, Plain<S>>{{}, plain(from.data()), plain(to.data())});
  if (overflow.found()) {
    throw_overflow(position_of(overflow.row, a.row_offsets(), a.col_indices()),
                   cast<Complex<double>>(plain(read_element(from, overflow.row))), range_of<T>);
  }
  return make_csr<T, I>(exec, a.rows(), a.cols(), a.row_offsets().clone(), a.col_indices().clone(),
                        to);
}

template <class V, class I>
IfValue<V, Csr<V, typename OtherIndex<I>::Type>> cast_indices(const Csr<V, I>& a) {
  using J = typename OtherIndex<I>::Type;
  check_sparse_sizes<J>("convert", a.rows(), a.cols(), a.nonzeros());
  return make_csr<V, J>(a.executor(), a.rows(), a.cols(), cast_array<J>(a.row_offsets()),
                        cast_array<J>(a.col_indices()), a.values().clone());
}

#define ROWAN_CAST(T, S, I) template Csr<T, I> cast_values<T, S, I>(const Csr<S, I>&);
#define ROWAN_CAST_AMONG_VALUES(I)                         \
  ROWAN_CAST(float, double, I)                             \
  ROWAN_CAST(double, float, I)                             \
  ROWAN_CAST(std::complex<float>, float, I)                \
  ROWAN_CAST(std::complex<float>, double, I)               \
  ROWAN_CAST(std::complex<float>, std::complex<double>, I) \
  ROWAN_CAST(std::complex<double>, float, I)               \
  ROWAN_CAST(std::complex<double>, double, I)              \
  ROWAN_CAST(std::complex<double>, std::complex<float>, I)
#define ROWAN_CAST_WITH_SHORT(S, Other)            \
  ROWAN_CAST(S, Other, std::int32_t)               \
  ROWAN_CAST(S, float, std::int32_t)               \
  ROWAN_CAST(S, double, std::int32_t)              \
  ROWAN_CAST(float, S, std::int32_t)               \
  ROWAN_CAST(double, S, std::int32_t)              \
  ROWAN_CAST(std::complex<float>, S, std::int32_t) \
  ROWAN_CAST(std::complex<double>, S, std::int32_t)
ROWAN_CAST_AMONG_VALUES(std::int32_t)
ROWAN_CAST_AMONG_VALUES(std::int64_t)
#undef ROWAN_CAST_AMONG_VALUES
ROWAN_CAST_WITH_SHORT(half, bfloat16)
ROWAN_CAST_WITH_SHORT(bfloat16, half)
#undef ROWAN_CAST_WITH_SHORT
#undef ROWAN_CAST

#define ROWAN_INSTANTIATE(V, I) \
  template Csr<V, OtherIndex<I>::Type> cast_indices<V, I>(const Csr<V, I>&);
ROWAN_FOR_EACH_VALUE_AND_INDEX(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan::detail
