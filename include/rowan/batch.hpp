// Many small systems of one size and pattern, which are worked on together.
#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include "rowan/array.hpp"
#include "rowan/csr.hpp"
#include "rowan/dense.hpp"
#include "rowan/ell.hpp"
#include "rowan/executor.hpp"
#include "rowan/result.hpp"
#include "rowan/solver.hpp"
#include "rowan/types.hpp"

namespace rowan {

namespace detail {

template <class V>
struct BatchData;
struct BatchOptions;

/// The rows of each of `count` items that have `rows` together.
ROWAN_API Size rows_per_item(Size count, Size rows);

/// The rows of `count` items together.
ROWAN_API Size rows_of_items(Size count, Size rows);

}  // namespace detail

namespace batch {

template <class V>
class Vector;

/// A handle to `count()` items of `rows()` x `cols()` entries, which it cannot change.
template <class V>
class Vector<const V> {
 public:
  using value_type = V;

  /// Takes the rows of `stacked` for `count` items, one under the other, without a copy. Throws
  /// ArgumentError unless `count` is positive, and DimensionError unless it divides the rows.
  Vector(Size count, const rowan::Dense<const V>& stacked)
      : stacked_(stacked), count_(count), rows_(detail::rows_per_item(count, stacked.rows())) {}

  /// Refers to the caller's items, each row by row. Throws as `rowan::Dense::wrap` does.
  static Vector wrap(const Executor& exec, Size count, Size rows, Size cols,
                     detail::Wrapped<const V> values, const DenseWrapOptions& options = {}) {
    const Size all = detail::rows_of_items(count, rows);
    return {count, rowan::Dense<const V>::wrap(exec, all, cols, values, options)};
  }

  const Executor& executor() const { return stacked_.executor(); }
  Size count() const { return count_; }
  Size rows() const { return rows_; }
  Size cols() const { return stacked_.cols(); }

  /// The same entries as one matrix, for what treats all items alike, such as `copy` and `to`.
  const rowan::Dense<const V>& stacked() const { return stacked_; }

 private:
  rowan::Dense<const V> stacked_;
  Size count_;
  Size rows_;
};

/// A handle that can change its entries.
template <class V>
class Vector : public Vector<const V> {
 public:
  Vector(Size count, const rowan::Dense<V>& stacked)
      : Vector<const V>(count, stacked), writable_(stacked) {}

  static Vector zeros(const Executor& exec, Size count, Size rows, Size cols) {
    return {count, rowan::Dense<V>::zeros(exec, detail::rows_of_items(count, rows), cols)};
  }

  static Vector wrap(const Executor& exec, Size count, Size rows, Size cols,
                     detail::Wrapped<V> values, const DenseWrapOptions& options = {}) {
    const Size all = detail::rows_of_items(count, rows);
    return {count, rowan::Dense<V>::wrap(exec, all, cols, values, options)};
  }

  const rowan::Dense<V>& stacked() const { return writable_; }

 private:
  rowan::Dense<V> writable_;
};

// The vector operations. Their factors and results have a row for each item and a column for each
// of its columns; factors may also have one column for all. They stay on the executor of the last
// operand, and nothing waits for its stream. They throw as those of a Dense do.

/// x = alpha x.
template <class V>
ROWAN_API void scale(const rowan::Dense<const V>& alpha, const Vector<V>& x);

/// y = alpha x + beta y. Where beta is 0, y is not read.
template <class V>
ROWAN_API void axpby(const rowan::Dense<const V>& alpha, const Vector<const V>& x,
                     const rowan::Dense<const V>& beta, const Vector<V>& y);

/// The sums of conj(x) y.
template <class V>
[[nodiscard]] ROWAN_API rowan::Dense<V> dot(const Vector<const V>& x, const Vector<const V>& y);

/// The 2-norms, with no overflow or underflow on the way.
template <class V>
[[nodiscard]] ROWAN_API rowan::Dense<Real<V>> norm(const Vector<const V>& x);

template <class V>
class Solver;

/// A reference-counted handle to a batch of matrices in any format. It refers to their values, one
/// item's after the other's, and always sees the current ones.
///
/// The formats' constructors throw ArgumentError unless `count` is positive, DimensionError for a
/// wrong number of values, and MemorySpaceError.
template <class V>
class Matrix {
  static_assert(Value<V>, "a batch holds float, double or their std::complex");

 public:
  using value_type = V;
  using solver_type = Solver<V>;

  ROWAN_API const Executor& executor() const;
  ROWAN_API Size count() const;
  ROWAN_API Size rows() const;
  ROWAN_API Size cols() const;

  /// y = A x, item by item. Throws as `LinOp::apply` does.
  void apply(const Vector<const V>& x, const Vector<V>& y) const { apply(V{1}, x, V{}, y); }

  /// y = alpha A x + beta y, likewise. With beta = 0, y is not read.
  ROWAN_API void apply(V alpha, const Vector<const V>& x, V beta, const Vector<V>& y) const;

 protected:
  friend struct detail::Access;
  explicit Matrix(std::shared_ptr<const detail::BatchData<V>> impl) : impl_(std::move(impl)) {}

 private:
  detail::Shared<const detail::BatchData<V>> impl_;
};

/// Sparse matrices whose values each lie as those of one `rowan::Csr`.
template <class V>
class Csr : public Matrix<V> {
 public:
  /// Shares the pattern and the executor of `like`, whose own values are not used.
  ROWAN_API Csr(const rowan::Csr<V>& like, Size count, const Array<const V>& values);

  /// Refers to the caller's arrays, which are checked as by `rowan::Csr::wrap`.
  ROWAN_API static Csr wrap(const Executor& exec, Size count, Size rows, Size cols,
                            detail::Wrapped<const std::int32_t> row_offsets,
                            detail::Wrapped<const std::int32_t> col_indices,
                            detail::Wrapped<const V> values, const WrapOptions& options = {});
};

/// Sparse matrices whose values each lie as those of one `rowan::Ell`.
template <class V>
class Ell : public Matrix<V> {
 public:
  /// Shares the pattern and the executor of `like`, whose own values are not used.
  ROWAN_API Ell(const rowan::Ell<V>& like, Size count, const Array<const V>& values);

  /// Refers to the caller's arrays, which are checked as by `rowan::Ell::wrap`.
  ROWAN_API static Ell wrap(const Executor& exec, Size count, Size rows, Size cols, Size width,
                            Size stride, detail::Wrapped<const std::int32_t> col_indices,
                            detail::Wrapped<const V> values, const WrapOptions& options = {});
};

/// Dense matrices, each row by row.
template <class V>
class Dense : public Matrix<V> {
 public:
  /// Also throws OverflowError if one item has 2³¹ entries or more.
  ROWAN_API Dense(Size count, Size rows, Size cols, const Array<const V>& values);

  static Dense wrap(const Executor& exec, Size count, Size rows, Size cols,
                    detail::Wrapped<const V> values, const WrapOptions& options = {}) {
    return {count, rows, cols, Array<const V>::wrap(exec, values, options.owner)};
  }
};

/// The outcome of each system. Its own figures sum them up as a `rowan::SolveResult` does its
/// columns.
class [[nodiscard]] SolveResult : public ColumnResult {
 public:
  Size count() const { return count_; }

  /// The outcome for one right-hand side of item k. Throws ArgumentError if there is none such.
  ROWAN_API ColumnResult item(Size k, Size col = 0) const;

 private:
  friend struct detail::Access;
  SolveResult(Size count, rowan::SolveResult all)
      : ColumnResult(all), count_(count), all_(std::move(all)) {}

  Size count_;
  rowan::SolveResult all_;
};

/// What `setup` makes of `Cg`, `Bicgstab` or `Gmres` and a batch. It copies no value, so it needs
/// no update, and any number of threads may use it.
template <class V>
class Solver {
 public:
  /// Throws UnsupportedError for another method, a preconditioner other than `Jacobi`, a callback
  /// or a time limit; ArgumentError for an invalid option; and DimensionError unless A is square.
  ROWAN_API Solver(const Method& method, const Matrix<V>& a);

  /// Solves each system from its x. Each stops on its own, and none affects another. Waits for the
  /// stream. Throws as `rowan::Solver::solve` does.
  ROWAN_API SolveResult solve(const Vector<const V>& b, const Vector<V>& x) const;

 private:
  Matrix<V> a_;
  detail::Shared<const detail::BatchOptions> options_;
};

}  // namespace batch
}  // namespace rowan
