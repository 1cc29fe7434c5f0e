#include "core/base/linop.hpp"

#include "core/base/array.hpp"
#include "core/base/instantiate.hpp"
#include "core/base/message.hpp"
#include "core/base/operands.hpp"
#include "core/matrix/dense.hpp"
#include "rowan/error.hpp"

namespace rowan {
namespace detail {
namespace {

template <class V>
class MatrixFreeOperator final : public Operator<V> {
 public:
  MatrixFreeOperator(const Executor& exec, MatrixFree<V> functions)
      : Operator<V>(exec, functions.rows, functions.cols), functions_(std::move(functions)) {
    if (functions_.rows < 0 || functions_.cols < 0) {
      throw ArgumentError(message("LinOp: the size ", shape_of(*this), " is negative"));
    }
    if (!functions_.apply) throw ArgumentError("LinOp: the function `apply` is not set");
  }

  void apply(const Dense<const V>& x, const Dense<V>& y) override {
    functions_.apply(on_executor(x, this->executor()), on_executor(y, this->executor()));
  }

  bool capturable() const override { return functions_.capturable; }

  bool diagonal(const Dense<V>& d) override {
    if (!functions_.diagonal) return false;
    functions_.diagonal(on_executor(d, this->executor()));
    return true;
  }

  std::shared_ptr<Operator<V>> adjoint() override {
    if (!functions_.adjoint) return nullptr;
    return std::make_shared<MatrixFreeOperator>(this->executor(),
                                                MatrixFree<V>{functions_.cols,
                                                              functions_.rows,
                                                              functions_.adjoint,
                                                              functions_.apply,
                                                              {},
                                                              functions_.capturable});
  }

 private:
  MatrixFree<V> functions_;
};

/// Checks the operands of a product, then calls `multiply` if there is anything to compute.
template <class V, class Multiply>
void checked_apply(const Operator<V>& a, const Dense<const V>& x, const Dense<V>& y,
                   const Multiply& multiply) {
  if (x.rows() != a.cols() || y.rows() != a.rows() || x.cols() != y.cols()) {
    throw DimensionError(message("apply: the operator is ", shape_of(a), ", but x is ", shape_of(x),
                                 " and y is ", shape_of(y)));
  }
  const Borrowed input("apply", a.executor(), "x", x.executor());
  const Borrowed output("apply", a.executor(), "y", y.executor());
  check_disjoint("apply", "x and y", footprint(x), footprint(y));
  if ((y.rows() > 0 || a.ranks() != nullptr) && y.cols() > 0) multiply();
}

}  // namespace

template <class V>
void Operator<V>::apply_scaled(V alpha, const Dense<const V>& x, V beta, const Dense<V>& y) {
  const Context::Scratch memory(context_of(exec_),
                                static_cast<std::size_t>(y.rows() * y.cols()) * sizeof(V));
  const Dense<V> product = packed_dense(exec_, memory.as<V>(), y.rows(), y.cols());
  apply(x, product);
  axpby(alpha, product, beta, on_executor(y, exec_));
}

}  // namespace detail

template <class V>
LinOp<V>::LinOp(const Executor& exec, MatrixFree<V> functions)
    : impl_(std::make_shared<detail::MatrixFreeOperator<V>>(exec, std::move(functions))) {}

template <class V>
const Executor& LinOp<V>::executor() const {
  return impl_->executor();
}

template <class V>
Size LinOp<V>::rows() const {
  return impl_->rows();
}

template <class V>
Size LinOp<V>::cols() const {
  return impl_->cols();
}

template <class V>
void LinOp<V>::apply(const Dense<const V>& x, const Dense<V>& y) const {
  detail::checked_apply(*impl_, x, y, [&] { impl_->apply(x, y); });
}

template <class V>
void LinOp<V>::apply(V alpha, const Dense<const V>& x, V beta, const Dense<V>& y) const {
  detail::checked_apply(*impl_, x, y, [&] { impl_->apply_scaled(alpha, x, beta, y); });
}

template <class V>
std::optional<LinOp<V>> LinOp<V>::adjoint() const {
  std::shared_ptr<detail::Operator<V>> adjoint = impl_->adjoint();
  if (adjoint == nullptr) return std::nullopt;
  return LinOp(std::move(adjoint));
}

template <class V>
void LinOp<V>::reveal(const std::type_info& type, void* optional) const {
  impl_->reveal(type, optional);
}

#define ROWAN_INSTANTIATE(V)          \
  template class detail::Operator<V>; \
  template class LinOp<V>;
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan
