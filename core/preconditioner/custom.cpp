// The caller's own method, or a ready operator, in a method slot.
#include <optional>
#include <string>
#include <utility>

#include "core/base/instantiate.hpp"
#include "core/base/message.hpp"
#include "core/base/operands.hpp"
#include "core/matrix/dense.hpp"
#include "core/solver/method.hpp"
#include "core/solver/replay.hpp"
#include "rowan/error.hpp"

namespace rowan::detail {
namespace {

template <class V>
class CustomMethod final : public Prepared<V> {
 public:
  CustomMethod(Custom<V> options, const System<V>& system, std::string path)
      : Prepared<V>(system),
        options_(std::move(options)),
        path_(std::move(path)),
        op_(build(system.p)) {}

  void apply(const Dense<const V>& x, const Dense<V>& y) override {
    op_.apply(on_executor(x, this->executor()), on_executor(y, this->executor()));
  }

  void update(const System<V>& system, const UpdateOptions& /*options*/) override {
    op_ = build(system.p);
  }

  Ranks* ranks() const override { return operator_of(op_).ranks(); }

  bool is_linear() const override { return operator_of(op_).is_linear(); }

  bool capturable() const override { return can_record(op_, this->executor()); }

  std::shared_ptr<Operator<V>> adjoint() override {
    const std::optional<LinOp<V>> op = op_.adjoint();
    if (!op) return nullptr;
    // As a custom method, it too runs in order with the solver's stream.
    const Custom<V> ready{options_.name, [op](const LinOp<V>& /*a*/) { return *op; }};
    return std::make_shared<CustomMethod>(ready, System<V>{*op, *op, this->executor()}, path_);
  }

 private:
  LinOp<V> build(const LinOp<V>& p) const {
    LinOp<V> op = options_.build(p);
    check_matches(path_, "the operator", op, *this);
    return op;
  }

  Custom<V> options_;
  std::string path_;
  LinOp<V> op_;
};

}  // namespace

template <class V>
std::unique_ptr<Prepared<V>> prepare(const Custom<V>& options, const System<V>& system,
                                     const std::string& path) {
  return std::make_unique<CustomMethod<V>>(options, system, path);
}

#define ROWAN_INSTANTIATE(V)                                                           \
  template std::unique_ptr<Prepared<V>> prepare<V>(const Custom<V>&, const System<V>&, \
                                                   const std::string&);
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan::detail
