#include "core/kernels/bicg.hpp"

#include <utility>

#include "core/solver/adjoints.hpp"
#include "core/solver/krylov.hpp"

namespace rowan::detail {
namespace {

template <class V>
class BicgSolver final : public KrylovSolver<V> {
 public:
  BicgSolver(const Bicg& options, const System<V>& system, const Watch& watch,
             const std::string& path)
      : KrylovSolver<V>(
            system, prepare<V>(options.preconditioner, system.inner(), path + ".preconditioner"),
            watch, options.optimize && !(system.is_inner && watch.has_fixed_count())),
        adjoints_(system, path) {
    adjoints_.add_preconditioner(this->engine().preconditioner());
  }

  SolveResult solve(const Dense<const V>& b, const Dense<V>& x) override {
    adjoints_.refresh(true);
    return KrylovSolver<V>::solve(b, x);
  }

  void apply(const Dense<const V>& b, const Dense<V>& x) override {
    adjoints_.refresh(false);
    KrylovSolver<V>::apply(b, x);
  }

  void update(const System<V>& system, const UpdateOptions& options) override {
    Adjoints<V> next = adjoints_.for_update(system.a, options);
    KrylovSolver<V>::update(system, options);
    adjoints_ = std::move(next);
    adjoints_.finish_update();
  }

 private:
  using Iteration = bicg::Iteration<Plain<V>, Adjoints<V>>;

  Needs needs() override { return Iteration::needs(); }

  void cycle() override {
    QueuedEngine<V>& e = this->engine();
    copy(e.dense(e.workspace()[1]), e.dense(e.workspace()[2]));
    e.cycle(Iteration{{}, &adjoints_});
  }

  Adjoints<V> adjoints_;
};

}  // namespace

template <class V>
std::unique_ptr<Prepared<V>> prepare(const Bicg& options, const System<V>& system,
                                     const std::string& path) {
  const Watch watch(options.stop, options.callback, system.exec, system.a.rows(), is_single<V>,
                    path);
  return std::make_unique<BicgSolver<V>>(options, system, watch, path);
}

ROWAN_INSTANTIATE_METHOD(Bicg)

}  // namespace rowan::detail
