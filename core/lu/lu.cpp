#include <cstddef>
#include <limits>
#include <memory>
#include <new>
#include <utility>
#include <vector>

#include "core/lu/budget.hpp"
#include "core/lu/factors.hpp"
#include "core/lu/strategy.hpp"
#include "core/solver/entries.hpp"
#include "core/solver/method.hpp"
#include "rowan/direct.hpp"
#include "rowan/error.hpp"

namespace rowan::detail {
namespace lu {
namespace {

template <class V>
std::shared_ptr<Factors<V>> factor_afresh(const Csr<V>& a, const Lu& options,
                                          const std::string& path) try {
  const HostMatrix<V> host(a);
  std::vector<double> magnitudes(static_cast<std::size_t>(a.nonzeros()));
  const V* value = host.values();
  for (double& size : magnitudes) size = magnitude(plain(*value++));
  const Planner planner(host.pattern(), magnitudes, std::numeric_limits<Real<V>>::max_exponent - 2,
                        options.ordering, path);
  std::shared_ptr<Factors<V>> factors;
  try_plans(planner, options.pivot_threshold,
            [&](const Plan& plan, double threshold, const GoesOn& goes_on) {
              check_fill(a.executor(), sizeof(V), plan.least_entries, path);
              auto made = eliminate(a.executor(), host.pattern(), host.values(), plan, threshold,
                                    goes_on, path);
              if (made) factors = std::make_shared<Factors<V>>(a, plan, std::move(*made), path);
              return made.has_value();
            });
  return factors;
} catch (const std::bad_alloc&) {
  throw AllocationError(path + ": the host's memory ran out; use Gmres with Ilut");
}

template <class V>
class Adjoint final : public Operator<V> {
 public:
  Adjoint(const Operator<V>& method, std::shared_ptr<Factors<V>> factors)
      : Operator<V>(method.executor(), method.rows(), method.cols()), factors_(std::move(factors)) {
    factors_->prepare_adjoint();
  }

  void apply(const Dense<const V>& b, const Dense<V>& x) override {
    factors_->prepare_adjoint();
    factors_->solve(b, x, true);
  }

 private:
  std::shared_ptr<Factors<V>> factors_;
};

/// It is not capturable, since new pivots bring new arrays.
template <class V>
class LuMethod final : public Prepared<V> {
 public:
  LuMethod(const Lu& options, const System<V>& system, const Csr<V>& a, const std::string& path)
      : Prepared<V>(system),
        options_(options),
        path_(path),
        pattern_(a),
        factors_(factor_afresh(a, options, path)) {}

  void update(const System<V>& system, const UpdateOptions& options) override {
    if (options.keep_preconditioner) return;
    const Csr<V> a = entries_of(system, path_);
    pattern_.check(path_, "the matrix", a);
    if (!factors_->refactor(a, options_.pivot_threshold, path_)) {
      factors_ = factor_afresh(a, options_, path_);
    }
  }

  void apply(const Dense<const V>& b, const Dense<V>& x) override { factors_->solve(b, x, false); }

  std::shared_ptr<Operator<V>> adjoint() override {
    return std::make_shared<Adjoint<V>>(*this, factors_);
  }

  Description describe() const override { return factors_->describe(); }

 private:
  Lu options_;
  std::string path_;
  KeptPattern<Index> pattern_;
  std::shared_ptr<Factors<V>> factors_;
};

}  // namespace
}  // namespace lu

template <class V>
std::unique_ptr<Prepared<V>> prepare(const Lu& options, const System<V>& system,
                                     const std::string& path) {
  if (!(options.pivot_threshold >= 0 && options.pivot_threshold <= 1)) {
    throw ArgumentError(path + ": pivot_threshold must be from 0 to 1");
  }
  std::unique_ptr<Prepared<V>> method =
      std::make_unique<lu::LuMethod<V>>(options, system, entries_of(system, path), path);
  if (system.is_inner) return method;
  return refinement(std::move(method), system, options.stop, path);
}

ROWAN_INSTANTIATE_METHOD(Lu)

}  // namespace rowan::detail
