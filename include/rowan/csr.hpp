// Sparse matrices in compressed sparse row form.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

#include "rowan/array.hpp"
#include "rowan/dense.hpp"
#include "rowan/executor.hpp"
#include "rowan/linop.hpp"
#include "rowan/types.hpp"

namespace rowan {

/// One entry of a sparse matrix, with indices that count from 0.
template <class V>
struct Triplet {
  Size row = 0;
  Size col = 0;
  V value{};
};

/// How the caller's arrays are wrapped in a sparse matrix.
struct WrapOptions {
  Owner owner{};
  /// False skips the pass that checks the pattern. An invalid one is then undefined behaviour.
  bool check = true;
};

/// Whose kernel multiplies.
enum class SpmvStrategy {
  /// Rowan's own, which gives the same bits in every run.
  rowan,
  /// cuSPARSE, for single, contiguous vectors aligned to 16 bytes; Rowan's for other operands.
  cusparse
};

template <class V, class I>
class Csr;

namespace detail {

template <class V, class I>
class CsrData;

/// Whether a matrix that stores S with indices I applies to vectors of V.
template <class S, class V, class I>
inline constexpr bool applies_to = std::is_same_v<S, V>;

template <class V, class S, class I>
ROWAN_API LinOp<V> csr_operator(const Csr<S, I>& a);

}  // namespace detail

/// A reference-counted handle to a sparse matrix. Within a row, columns are sorted and unique.
/// The pattern never changes; the values may, and `apply` always sees the current ones.
template <class V, class I = std::int32_t>
class Csr {
  static_assert(Value<V>, "Csr holds float, double or their std::complex");
  static_assert(Index<I>, "Csr's indices are std::int32_t or std::int64_t");

 public:
  using value_type = V;
  using index_type = I;

  /// Assembles entries that lie on the host, in any order. Duplicates are summed in the order
  /// given, and explicit zeros are kept. Throws ArgumentError for an entry outside the matrix, and
  /// OverflowError if the sizes do not fit I.
  ROWAN_API static Csr from_triplets(const Executor& exec, Size rows, Size cols,
                                     std::span<const Triplet<V>> entries);
  static Csr from_triplets(const Executor& exec, Size rows, Size cols,
                           std::initializer_list<Triplet<V>> entries) {
    return from_triplets(exec, rows, cols,
                         std::span<const Triplet<V>>(entries.begin(), entries.size()));
  }

  /// Refers to arrays in the memory of `exec`, without a copy: `rows + 1` offsets from 0, and a
  /// column index and a value for each entry. Each is given as for `Array::wrap`; a const
  /// container or a span of const values gives a read-only matrix. Throws as `Array::wrap` does,
  /// DimensionError for a wrong length, and ArgumentError with the first invalid row.
  template <class Values = detail::Wrapped<V>>
  static Csr wrap(const Executor& exec, Size rows, Size cols, detail::Wrapped<const I> row_offsets,
                  detail::Wrapped<const I> col_indices, Values&& values,
                  const WrapOptions& options = {}) {
    if constexpr (std::is_convertible_v<Values, detail::Wrapped<V>>) {
      const detail::Wrapped<V> writable = std::forward<Values>(values);
      return wrap_arrays(exec, rows, cols, row_offsets, col_indices, {writable.data, writable.size},
                         true, options);
    } else {
      return wrap_arrays(exec, rows, cols, row_offsets, col_indices, std::forward<Values>(values),
                         false, options);
    }
  }

  /// A sorted copy of arrays that are as for `wrap`, except that a row's columns may come in any
  /// order and more than once. Duplicates are summed, and the caller's arrays stay as they are.
  ROWAN_API static Csr from_unsorted(const Executor& exec, Size rows, Size cols,
                                     std::span<const I> row_offsets, std::span<const I> col_indices,
                                     std::span<const V> values);

  ROWAN_API const Executor& executor() const;
  ROWAN_API Size rows() const;
  ROWAN_API Size cols() const;
  /// The number of stored entries, explicit zeros included.
  ROWAN_API Size nonzeros() const;

  ROWAN_API Array<const I> row_offsets() const;
  ROWAN_API Array<const I> col_indices() const;
  ROWAN_API Array<const V> values() const;
  /// The values, to change them. Throws ArgumentError if the matrix wraps const values.
  ROWAN_API Array<V> mutable_values() const;

  /// A copy in the memory of `exec`.
  ROWAN_API Csr to(const Executor& exec) const;
  Csr clone() const { return to(executor()); }

  /// The same arrays, applied by another executor or on another stream. Later changes to the values
  /// on one stream are not ordered against products on the other. Throws MemorySpaceError unless
  /// `exec` shares the arrays' memory.
  ROWAN_API Csr on(const Executor& exec) const;

  /// The same arrays, multiplied by another kernel. Copies and `on` go back to Rowan's own.
  /// Throws UnsupportedError if the executor does not have it.
  ROWAN_API Csr with_strategy(SpmvStrategy strategy) const;

  /// y = A x, as `LinOp::apply`.
  template <class W>
  void apply(const Dense<const W>& x, const Dense<W>& y) const {
    this->operator LinOp<W>().apply(x, y);
  }

  /// y = alpha A x + beta y, as `LinOp::apply`.
  template <class W>
  void apply(detail::As<W> alpha, const Dense<const W>& x, detail::As<W> beta,
             const Dense<W>& y) const {
    this->operator LinOp<W>().apply(alpha, x, beta, y);
  }

  template <class W>
  operator LinOp<W>() const {
    static_assert(detail::applies_to<V, W, I>,
                  "this matrix does not apply to vectors of this value type");
    return detail::csr_operator<W>(*this);
  }

 private:
  friend struct detail::Access;
  explicit Csr(std::shared_ptr<detail::CsrData<V, I>> impl) : impl_(std::move(impl)) {}

  ROWAN_API static Csr wrap_arrays(const Executor& exec, Size rows, Size cols,
                                   detail::Wrapped<const I> row_offsets,
                                   detail::Wrapped<const I> col_indices,
                                   detail::Wrapped<const V> values, bool writable,
                                   const WrapOptions& options);

  detail::Shared<detail::CsrData<V, I>> impl_;
};

}  // namespace rowan
