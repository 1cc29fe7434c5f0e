#include "rowan/c_matrix.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <tuple>
#include <vector>

#include "rowan/io.hpp"

namespace rowan::detail::c {
namespace {

using Indices = std::vector<std::int32_t>;

/// Checked, and counted from 0.
struct Pattern {
  Indices offsets, cols;
  bool is_sorted = true;
};

template <class I>
Pattern pattern_from(const CsrArrays& a) {
  const auto fail = [](const auto&... parts) { throw ArgumentError(message(parts...)); };
  if (a.base != 0 && a.base != 1) fail("base is ", a.base, ", but must be 0 or 1");
  if (a.rows < 0 || a.cols < 0) fail("the size ", Shape{a.rows, a.cols}, " is negative");
  const auto check_fits = [](Size count) {
    if (count >= INT32_MAX) throw OverflowError(message(count, " does not fit 32-bit indices"));
  };
  check_fits(a.rows);
  check_fits(a.cols);
  const I* const offsets = static_cast<const I*>(required(a.row_offsets, "row_offsets"));
  if (offsets[0] != a.base)
    fail("the first row offset is ", offsets[0], ", but the base is ", a.base);
  for (Size row = 0; row < a.rows; ++row) {
    if (offsets[row + 1] < offsets[row]) fail("the row offsets descend in row ", row + a.base);
  }
  const Size entries = offsets[a.rows] - a.base;
  check_fits(entries);
  const I* const cols = static_cast<const I*>(required(a.col_indices, "col_indices", entries));

  Pattern pattern{{0}, {}};
  pattern.cols.reserve(static_cast<std::size_t>(entries));
  for (Size row = 0, k = 0; row < a.rows; ++row) {
    for (const Size first = k; k < offsets[row + 1] - a.base; ++k) {
      if (cols[k] < a.base || cols[k] - a.base >= a.cols) {
        fail("row ", row + a.base, " has the column ", cols[k], ", outside the ",
             Shape{a.rows, a.cols}, " matrix with the base ", a.base);
      }
      if (k > first && cols[k] <= cols[k - 1]) pattern.is_sorted = false;
      pattern.cols.push_back(static_cast<std::int32_t>(cols[k] - a.base));
    }
    pattern.offsets.push_back(static_cast<std::int32_t>(k));
  }
  return pattern;
}

template <class V>
Array<V> values_on(const Executor& exec, const void* values, Size count) {
  const auto* const first = static_cast<const V*>(required(values, "values", count));
  return Array<V>::from_host(exec, {first, static_cast<std::size_t>(count)});
}

template <class V>
Matrix<V> make_matrix(const Executor& exec, const CsrArrays& a, const Pattern& pattern) {
  const auto cols = Array<std::int32_t>::from_host(exec, pattern.cols);
  const Array<V> values = values_on<V>(exec, a.values, cols.size());
  if (pattern.is_sorted) {
    const auto offsets = Array<std::int32_t>::from_host(exec, pattern.offsets);
    const Owner owner =
        std::make_shared<decltype(std::tuple(offsets, cols, values))>(offsets, cols, values);
    return {Csr<V>::wrap(exec, a.rows, a.cols, {offsets.data(), offsets.size()},
                         {cols.data(), cols.size()}, {values.data(), values.size()},
                         {owner, false})};
  }
  Indices rows;
  for (std::int32_t row = 0; row < a.rows; ++row) {
    rows.resize(static_cast<std::size_t>(pattern.offsets.data()[row + 1]), row);
  }
  const Assembly<> assembly(exec, a.rows, a.cols, Array<std::int32_t>::from_host(exec, rows), cols);
  return {assembly.assemble<V>(values), assembly, values.size()};
}

/// `make` gets a value of the type.
template <class Make>
AnyMatrix with_value_type(int type, const Make& make) {
  switch (type) {
    case ROWAN_FLOAT32:
      return make(float{});
    case ROWAN_FLOAT64:
      return make(double{});
    case ROWAN_COMPLEX64:
      return make(std::complex<float>{});
    case ROWAN_COMPLEX128:
      return make(std::complex<double>{});
    default:
      throw ArgumentError(message("value_type is ", type, ", not one such as ROWAN_FLOAT64"));
  }
}

}  // namespace

AnyMatrix copy_matrix(const Executor& exec, int value_type, const CsrArrays& arrays) {
  if (arrays.index_type != ROWAN_INT32 && arrays.index_type != ROWAN_INT64) {
    throw ArgumentError(
        message("index_type is ", arrays.index_type, ", not ROWAN_INT32 or ROWAN_INT64"));
  }
  const Pattern pattern = arrays.index_type == ROWAN_INT32 ? pattern_from<std::int32_t>(arrays)
                                                           : pattern_from<std::int64_t>(arrays);
  return with_value_type(value_type,
                         [&]<class V>(V /*any*/) { return make_matrix<V>(exec, arrays, pattern); });
}

AnyMatrix read_matrix(const Executor& exec, int value_type, const std::string& path) {
  return with_value_type(value_type,
                         [&]<class V>(V /*any*/) { return Matrix<V>{read_csr<V>(exec, path)}; });
}

void set_values(const AnyMatrix& matrix, const void* values) {
  const auto set = [&]<class V>(const Matrix<V>& a) {
    const Executor& exec = a.csr.executor();
    if (a.assembly) {
      return a.assembly->template assemble<V>(Array<const V>(values_on<V>(exec, values, a.entries)),
                                              a.csr);
    }
    copy_bytes(nullptr, required(values, "values", a.entries), &exec, a.csr.mutable_values().data(),
               static_cast<std::size_t>(a.entries) * sizeof(V));
  };
  std::visit(set, matrix);
}

}  // namespace rowan::detail::c
