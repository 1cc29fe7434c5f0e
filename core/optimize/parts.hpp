// The layouts for real values and 32-bit indices. Each has a plan, which depends on the pattern
// alone, and leaves the rows that do not suit it to `with_rows_apart`.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>

#include "core/base/message.hpp"
#include "core/kernels/optimize.hpp"
#include "core/matrix/dense.hpp"
#include "core/optimize/layout.hpp"

namespace rowan::detail::layout {

/// What a plan is made from. The arrays of `a` are valid only until the plan is made, so that a
/// layout costs no copy of them: `load` must use those that it is given.
struct Source {
  Executor exec;
  Pattern a;
  Preferences preferences;
  RowLengths lengths;
  /// The size of one entry of x.
  Size value_bytes;
  /// The answer to CountParts.
  Size parts;
};

/// Which rows a layout leaves to others.
struct RowsApart {
  Array<const Mark> marks;
  Size entries;
};

/// A layout without values, and the rows that it lacks. A null layout stands for none that pays.
template <class V>
struct Part {
  std::unique_ptr<Layout<V>> layout{};
  std::optional<RowsApart> rest{};
};

template <class V>
Part<V> plan_bands(const Source& source);

enum class Locality {
  /// Neighbouring rows have similar lengths, and their columns lie in a few parts of x.
  even,
  /// Only the latter.
  ragged,
  scattered
};

Locality locality_of(const Source& source);

bool has_size_for_slices(const Source& source);
bool has_size_for_tiles(const Source& source);

/// For a matrix of that size whose locality is even.
template <class V>
Part<V> plan_slices(const Source& source);

/// For a matrix of that size whose locality is scattered.
template <class V>
Part<V> plan_tiles(const Source& source);

/// Adds the rows set apart to `main`.
template <class V>
std::unique_ptr<Layout<V>> with_rows_apart(const Source& source, std::unique_ptr<Layout<V>> main,
                                           const RowsApart& rest);

/// The rows with more than `limit` entries.
RowsApart rows_longer_than(const Source& source, Size limit);

/// How many panels of columns the rows set apart are cut into.
Size panels_for(const Source& source, Size rows, Size entries);

/// Whether floats hold all the values of a matrix exactly. Waits for the stream.
bool fits_float(const Source& source, const double* values);
inline bool fits_float(const Source& /*source*/, const float* /*values*/) { return false; }

/// A layout's values: of V, or floats where those are exact.
template <class V>
class StoredValues {
 public:
  explicit StoredValues(const Executor& exec) : bytes_(Array<std::byte>::uninitialized(exec, 0)) {}

  /// Keeps the array if it has the right size. If it throws, nothing has changed.
  void resize(Size count, bool narrow) {
    const Size size = count * static_cast<Size>(narrow ? sizeof(float) : sizeof(V));
    if (size != bytes_.size()) bytes_ = Array<std::byte>::uninitialized(bytes_.executor(), size);
    narrow_ = narrow;
  }

  /// Calls `body` with a pointer to the values.
  template <class Body>
  void visit(const Body& body) const {
    if (narrow_) return body(reinterpret_cast<float*>(bytes_.data()));
    body(reinterpret_cast<V*>(bytes_.data()));
  }

  Size bytes() const { return bytes_.size(); }
  const char* remark() const { return narrow_ ? ", values as floats" : ""; }

 private:
  Array<std::byte> bytes_;
  bool narrow_ = false;
};

template <class V>
Operands<V> operands_of(V alpha, const Dense<const V>& x, V beta, const Dense<V>& y) {
  return {y.cols(), alpha, input(x), beta, output(y)};
}

/// A layout whose product is one kernel.
template <class V>
class KernelLayout : public Layout<V> {
 public:
  void multiply(V alpha, const Dense<const V>& x, V beta, const Dense<V>& y) const final {
    queue(operands_of(alpha, x, beta, y));
  }
  void multiply_with_dots(const V* x, V* y, const Dots<V>& dots) const final {
    queue({1, 1, {x, 1}, 0, {y, 1}, dots});
  }

 private:
  virtual void queue(const Operands<V>& operands) const = 0;
};

}  // namespace rowan::detail::layout
