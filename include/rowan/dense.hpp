// Dense vectors and matrices.
#pragma once

#include <initializer_list>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "rowan/array.hpp"
#include "rowan/executor.hpp"
#include "rowan/types.hpp"

namespace rowan {

/// How the caller's memory is wrapped in a Dense.
struct DenseWrapOptions {
  /// The distance between rows, in elements; 0 means the number of columns.
  Size stride = 0;
  Owner owner{};
};

template <class V>
class Dense;

/// A reference-counted handle to a row-major matrix that it cannot change: the type of inputs.
/// A vector is a matrix of one column.
template <class V>
class Dense<const V> {
  static_assert(Value<V>, "Dense holds float, double or their std::complex");

 public:
  using value_type = V;

  /// Refers to `values`, which lie in the memory of `exec`, without a copy.
  /// Throws as `Array::wrap` does, and DimensionError if `values` is too short.
  ROWAN_API static Dense wrap(const Executor& exec, Size rows, Size cols,
                              detail::Wrapped<const V> values,
                              const DenseWrapOptions& options = {});

  const Executor& executor() const { return storage_.executor(); }
  Size rows() const { return rows_; }
  Size cols() const { return cols_; }
  Size stride() const { return stride_; }

  /// Entry (i, j) is `data()[i * stride() + j]`, in the executor's memory.
  const V* data() const { return storage_.data(); }

  /// A view of `count` columns, from `first` on. Throws ArgumentError if there are no such columns.
  ROWAN_API Dense columns(Size first, Size count) const;
  Dense column(Size j) const { return columns(j, 1); }

  /// A copy in the memory of `exec`, with no gaps between rows.
  ROWAN_API Dense<V> to(const Executor& exec) const;
  Dense<V> clone() const { return to(executor()); }

  /// The entries on the host, row by row. Waits for the executor's stream.
  ROWAN_API std::vector<V> to_vector() const;

 protected:
  friend struct detail::Access;
  Dense(Array<const V> storage, Size rows, Size cols, Size stride)
      : storage_(std::move(storage)), rows_(rows), cols_(cols), stride_(stride) {}

 private:
  Array<const V> storage_;
  Size rows_;
  Size cols_;
  Size stride_;
};

/// A handle that can change its entries: the type of outputs. Copies of it share the entries.
/// The factories throw ArgumentError for a negative size, and AllocationError.
template <class V>
class Dense : public Dense<const V> {
 public:
  ROWAN_API static Dense uninitialized(const Executor& exec, Size rows, Size cols);
  ROWAN_API static Dense filled(const Executor& exec, Size rows, Size cols, V value);
  static Dense zeros(const Executor& exec, Size rows, Size cols) {
    return filled(exec, rows, cols, V{});
  }

  /// A copy of `rows * cols` values that lie on the host, row by row; else DimensionError.
  ROWAN_API static Dense from_host(const Executor& exec, Size rows, Size cols,
                                   std::span<const V> values);
  static Dense from_host(const Executor& exec, Size rows, Size cols,
                         std::initializer_list<V> values) {
    return from_host(exec, rows, cols, std::span<const V>(values.begin(), values.size()));
  }

  /// As `Dense<const V>::wrap`.
  static Dense wrap(const Executor& exec, Size rows, Size cols, detail::Wrapped<V> values,
                    const DenseWrapOptions& options = {}) {
    return Dense(Dense<const V>::wrap(exec, rows, cols, {values.data, values.size}, options));
  }

  V* data() const { return const_cast<V*>(Dense<const V>::data()); }

  Dense columns(Size first, Size count) const {
    return Dense(Dense<const V>::columns(first, count));
  }
  Dense column(Size j) const { return columns(j, 1); }

 private:
  friend struct detail::Access;
  explicit Dense(Dense<const V> writable) : Dense<const V>(std::move(writable)) {}
};

// The vector operations. Each runs on the executor of its last operand, and throws DimensionError
// or MemorySpaceError if the operands do not fit together. An output may be the very same entries
// as an input; any other overlap is an ArgumentError.

/// Sets every entry of x to `value`.
template <class V>
ROWAN_API detail::IfValue<V, void> fill(detail::As<V> value, const Dense<V>& x);

/// y = x.
template <class V>
ROWAN_API void copy(const Dense<const V>& x, const Dense<V>& y);

/// x = alpha x.
template <class V>
ROWAN_API detail::IfValue<V, void> scale(detail::As<V> alpha, const Dense<V>& x);

/// y = alpha x + beta y. With beta = 0, y is not read.
template <class V>
ROWAN_API void axpby(detail::As<V> alpha, const Dense<const V>& x, detail::As<V> beta,
                     const Dense<V>& y);

/// The sum of conj(x) y over all entries. Waits for the stream.
template <class V>
ROWAN_API V dot(const Dense<const V>& x, const Dense<const V>& y);

/// The 2-norm of a vector, or the Frobenius norm of a matrix, with no overflow or underflow on
/// the way. Waits for the stream.
template <class V>
ROWAN_API Real<V> norm(const Dense<const V>& x);

}  // namespace rowan
