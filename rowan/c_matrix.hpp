// What stands behind the C interface's matrices: any value type, and arrays on the host.
#pragma once

#include <complex>
#include <optional>
#include <string>
#include <variant>

#include "core/base/message.hpp"
#include "rowan/assembly.hpp"
#include "rowan/error.hpp"
#include "rowan/rowan.h"

namespace rowan::detail::c {

template <template <class> class Of>
using OfAnyValue =
    std::variant<Of<float>, Of<double>, Of<std::complex<float>>, Of<std::complex<double>>>;

template <class V>
struct Matrix {
  Csr<V> csr;
  /// From the order of the caller's values to that of the Csr, unless they are the same.
  std::optional<Assembly<>> assembly{};
  Size entries = csr.nonzeros();
};

using AnyMatrix = OfAnyValue<Matrix>;

struct CsrArrays {
  int index_type;
  int base;
  Size rows;
  Size cols;
  const void* row_offsets;
  const void* col_indices;
  const void* values;
};

AnyMatrix copy_matrix(const Executor& exec, int value_type, const CsrArrays& arrays);
AnyMatrix read_matrix(const Executor& exec, int value_type, const std::string& path);
void set_values(const AnyMatrix& matrix, const void* values);

/// Throws ArgumentError for a null pointer, unless nothing is read through it.
template <class T>
T* required(T* pointer, std::string_view name, Size count = 1) {
  if (pointer == nullptr && count > 0) throw ArgumentError(message(name, " is NULL"));
  return pointer;
}

}  // namespace rowan::detail::c
