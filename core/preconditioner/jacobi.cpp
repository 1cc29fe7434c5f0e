#include "core/kernels/jacobi.hpp"

#include <string>
#include <utility>

#include "core/base/array.hpp"
#include "core/base/message.hpp"
#include "core/base/operands.hpp"
#include "core/matrix/dense.hpp"
#include "core/solver/method.hpp"
#include "rowan/diagonal.hpp"
#include "rowan/error.hpp"
#include "rowan/preconditioner.hpp"

namespace rowan::detail {
namespace {

template <class V>
class JacobiMethod final : public Prepared<V> {
 public:
  JacobiMethod(const System<V>& system, std::string path)
      : Prepared<V>(system),
        path_(std::move(path)),
        inverse_(Dense<V>::uninitialized(system.exec, system.p.rows(), 1)),
        next_(Dense<V>::uninitialized(system.exec, system.p.rows(), 1)) {
    invert(system.p);
  }

  void apply(const Dense<const V>& x, const Dense<V>& y) override {
    map(this->executor(), y.rows(), y.cols(),
        jacobi::Apply<Plain<V>>{plain(inverse_.data()), input(x), output(y)});
  }

  void update(const System<V>& system, const UpdateOptions& /*options*/) override {
    invert(system.p);
  }

  const V* row_factors() const override { return inverse_.data(); }
  bool capturable() const override { return true; }

  std::shared_ptr<Operator<V>> adjoint() override {
    const LinOp<V> factors = Diagonal<V>::wrap(this->executor(), {inverse_.data(), this->rows()});
    return operator_of(factors).adjoint();
  }

 private:
  void invert(const LinOp<V>& p) {
    if (const Borrowed borrowed(path_, p.executor(), "the diagonal", this->executor());
        !operator_of(p).diagonal(next_)) {
      throw UnsupportedError(message(path_, ": the operator does not know its diagonal; set ",
                                     "MatrixFree::diagonal, or pass a matrix as P to setup(A, P)"));
    }
    const FirstRow invalid = reduce(this->executor(), next_.rows(), 1,
                                    jacobi::Invert<Plain<V>>{{}, {plain(next_.data())}});
    if (invalid.found()) {
      const Plain<V> entry =
          plain(read_element(Access::storage<Dense<const V>>(next_), invalid.row));
      const char* fault = is_zero(entry)     ? "is zero or missing"
                          : is_finite(entry) ? "has no inverse in this precision"
                                             : "is not finite";
      throw NumericalError(message(path_, ": the diagonal entry of row ", invalid.row,
                                   " (counted from 0) ", fault, "; choose another preconditioner"),
                           invalid.row);
    }
    copy(next_, inverse_);
  }

  std::string path_;
  Dense<V> inverse_;
  /// Where `update` works, so that it allocates nothing and a failure leaves `inverse_` whole.
  Dense<V> next_;
};

}  // namespace

template <class V>
std::unique_ptr<Prepared<V>> prepare(const Jacobi& /*options*/, const System<V>& system,
                                     const std::string& path) {
  return std::make_unique<JacobiMethod<V>>(system, path);
}

ROWAN_INSTANTIATE_METHOD(Jacobi)

}  // namespace rowan::detail
