// What stands behind a LinOp.
#pragma once

#include <memory>
#include <string_view>
#include <typeinfo>
#include <utility>

#include "core/base/access.hpp"
#include "core/kernels/dots.hpp"
#include "rowan/linop.hpp"

namespace rowan::detail {

class Ranks;

/// The handle has checked the operands: their sizes fit, they do not overlap, they are usable on
/// `executor()`, and y is not empty unless there are `ranks()`.
template <class V>
class Operator {
 public:
  Operator(Executor exec, Size rows, Size cols)
      : exec_(std::move(exec)), rows_(rows), cols_(cols) {}
  virtual ~Operator() = default;
  Operator(const Operator&) = delete;
  Operator& operator=(const Operator&) = delete;

  const Executor& executor() const { return exec_; }
  Size rows() const { return rows_; }
  Size cols() const { return cols_; }

  /// Null, unless the operator is one rank's rows of a larger one, which all ranks apply together.
  virtual Ranks* ranks() const { return nullptr; }

  /// The rows of all ranks.
  virtual Size all_rows() const { return rows_; }

  /// The place of its first row among those.
  virtual Size first_row() const { return 0; }

  /// y = A x.
  virtual void apply(const Dense<const V>& x, const Dense<V>& y) = 0;

  /// y = alpha A x + beta y. The default goes through scratch memory.
  ROWAN_API virtual void apply_scaled(V alpha, const Dense<const V>& x, V beta, const Dense<V>& y);

  /// The parts that `apply_with_dots` writes, or 0 if the operator does not offer it.
  virtual Size dot_parts() const { return 0; }

  /// y = A x for one column without gaps, with the same bits as `apply`, and every part of `dots`.
  virtual void apply_with_dots(const Plain<V>* /*x*/, Plain<V>* /*y*/,
                               const Dots<Plain<V>>& /*dots*/) {}

  /// Whether the work that `apply` queues may be recorded once and replayed for as long as the
  /// operator lives: it uses the executor's stream alone, never waits, and keeps its arguments.
  virtual bool capturable() const { return false; }

  /// Writes the diagonal, or returns false if the operator does not know it.
  virtual bool diagonal(const Dense<V>& /*d*/) { return false; }

  /// False for a Krylov solve, whose result is only nearly a linear function of its input.
  virtual bool is_linear() const { return true; }

  /// Null if the operator does not offer it.
  virtual std::shared_ptr<Operator> adjoint() { return nullptr; }

  /// If the operator is a matrix of this type, stores its handle in the std::optional.
  virtual void reveal(const std::type_info& /*type*/, void* /*optional*/) {}

 private:
  Executor exec_;
  Size rows_;
  Size cols_;
};

template <class V>
Operator<V>& operator_of(const LinOp<V>& op) {
  return *Access::impl(op);
}

template <class V>
LinOp<V> make_linop(std::shared_ptr<Operator<V>> impl) {
  return Access::make<LinOp<V>>(std::move(impl));
}

}  // namespace rowan::detail
