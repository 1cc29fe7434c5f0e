// What stands behind an Optimized.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "core/base/linop.hpp"
#include "core/kernels/csr.hpp"
#include "rowan/csr.hpp"

namespace rowan::detail {

/// A matrix's values in some arrangement. Operands have been checked as for an Operator.
template <class V>
class Layout {
 public:
  Layout() = default;
  virtual ~Layout() = default;
  Layout(const Layout&) = delete;
  Layout& operator=(const Layout&) = delete;

  /// Copies the values of a Csr whose pattern, `a`, equals the one that was planned for. If it
  /// throws, the old ones stay.
  virtual void load(const csr::Pattern<std::int32_t>& a, const V* values) = 0;

  virtual void multiply(V alpha, const Dense<const V>& x, V beta, const Dense<V>& y) const = 0;

  /// As for an Operator. The number of parts depends on the pattern alone.
  virtual Size dot_parts() const { return 0; }
  virtual void multiply_with_dots(const Plain<V>* /*x*/, Plain<V>* /*y*/,
                                  const Dots<Plain<V>>& /*dots*/) const {}

  virtual void diagonal(const Dense<V>& d) const = 0;
  virtual Size bytes() const = 0;
  virtual std::string description() const = 0;
};

template <class T>
Size bytes_of(const Array<const T>& array) {
  return array.size() * static_cast<Size>(sizeof(T));
}

}  // namespace rowan::detail
