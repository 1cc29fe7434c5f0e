// What the preconditioners that read a matrix's entries check first.
#pragma once

#include <string>

#include "core/base/executor.hpp"
#include "core/base/message.hpp"
#include "core/kernels/isai.hpp"
#include "core/matrix/csr.hpp"
#include "rowan/error.hpp"

namespace rowan::detail {

/// The first row with a value that is not finite. Waits for the stream.
template <class V>
FirstRow first_row_not_finite(const Executor& exec, const csr::Pattern<std::int32_t>& a,
                              const V* values) {
  return reduce(exec, a.nonzeros, 1, isai::FindNotFinite<Plain<V>>{{}, a, plain(values)});
}

template <class V>
void require_finite_entries(const Csr<V>& a, const std::string& path) {
  const FirstRow bad = first_row_not_finite(a.executor(), pattern_of(a), a.values().data());
  if (!bad.found()) return;
  throw NumericalError(
      message(path, ": an entry of row ", bad.row,
              " (counted from 0) is not finite; check how the matrix is assembled"),
      bad.row);
}

}  // namespace rowan::detail
