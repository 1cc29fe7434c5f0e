#include <memory>
#include <string>
#include <utility>

#include "core/base/message.hpp"
#include "core/preconditioner/smoother.hpp"
#include "core/solver/entries.hpp"
#include "core/solver/method.hpp"
#include "rowan/preconditioner.hpp"

namespace rowan::detail {
namespace {

template <class V>
class AdjointSweep final : public Operator<V> {
 public:
  AdjointSweep(const Smoother<V>& smoother, SweepOrder order)
      : Operator<V>(smoother.executor(), smoother.rows(), smoother.rows()),
        smoother_(smoother.adjoint()),
        order_(order == SweepOrder::forward ? SweepOrder::backward : order) {}

  void apply(const Dense<const V>& x, const Dense<V>& y) override {
    smoother_.sweep_from_zero(order_, x, y);
  }

  bool capturable() const override { return true; }

 private:
  Smoother<V> smoother_;
  SweepOrder order_;
};

template <class V>
class SweepMethod final : public Prepared<V> {
 public:
  SweepMethod(SweepOrder order, double relaxation, const System<V>& system, std::string path)
      : Prepared<V>(system),
        path_(std::move(path)),
        smoother_(entries_of(system, path_), relaxation, path_),
        order_(order) {}

  void apply(const Dense<const V>& x, const Dense<V>& y) override {
    smoother_.sweep_from_zero(order_, x, y);
  }

  void update(const System<V>& system, const UpdateOptions& /*options*/) override {
    smoother_.update(entries_of(system, path_));
  }

  bool capturable() const override { return true; }

  std::shared_ptr<Operator<V>> adjoint() override {
    return std::make_shared<AdjointSweep<V>>(smoother_, order_);
  }

  Description describe() const override { return {{message(smoother_.colours(), " colours")}, {}}; }

 private:
  std::string path_;
  Smoother<V> smoother_;
  SweepOrder order_;
};

}  // namespace

template <class V>
std::unique_ptr<Prepared<V>> prepare(const GaussSeidel& options, const System<V>& system,
                                     const std::string& path) {
  return std::make_unique<SweepMethod<V>>(SweepOrder::forward, options.relaxation, system, path);
}

ROWAN_INSTANTIATE_METHOD(GaussSeidel)

template <class V>
std::unique_ptr<Prepared<V>> prepare(const Ssor& options, const System<V>& system,
                                     const std::string& path) {
  return std::make_unique<SweepMethod<V>>(SweepOrder::symmetric, options.relaxation, system, path);
}

ROWAN_INSTANTIATE_METHOD(Ssor)

}  // namespace rowan::detail
