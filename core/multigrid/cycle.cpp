#include "core/multigrid/cycle.hpp"

#include "core/kernels/multigrid.hpp"
#include "core/solver/loan.hpp"

namespace rowan::detail::amg {
namespace {

template <class V>
void visit(const Stage<V>* stage, CycleShape shape, bool mirrored, Leg leg, const Dense<const V>& b,
           const Dense<V>& x) {
  Operator<V>& a = operator_of(stage->a);
  stage->relaxation->relax(leg, a, b, x);
  if (stage->solves) return;
  if (stage->p && stage->r) {
    const Executor& exec = a.executor();
    const Stage<V>* const next = stage + 1;
    const Size cols = x.cols();
    const Loan<V> coarse_b(exec, next->a.rows(), cols), coarse_x(exec, next->a.rows(), cols);
    {
      const Loan<V> r(exec, x.rows(), cols);
      a.apply(x, *r);
      map(exec, x.rows(), cols, Residual<Plain<V>>{input(b), r.packed()});
      operator_of(*stage->r).apply(*r, *coarse_b);
    }
    const bool twice = shape != CycleShape::v && !next->solves;
    const CycleShape other = shape == CycleShape::f ? CycleShape::v : shape;
    visit<V>(next, mirrored ? other : shape, mirrored, Leg::start, *coarse_b, *coarse_x);
    if (twice) visit<V>(next, mirrored ? shape : other, mirrored, Leg::down, *coarse_b, *coarse_x);
    operator_of(*stage->p).apply_scaled(V{1}, *coarse_x, V{1}, x);
  }
  stage->relaxation->relax(Leg::up, a, b, x);
}

}  // namespace

template <class V>
void run_cycle(const std::vector<Stage<V>>& stages, CycleShape shape, bool mirrored,
               const Dense<const V>& b, const Dense<V>& x) {
  visit(stages.data(), shape, mirrored, Leg::start, b, x);
}

#define ROWAN_INSTANTIATE(V)                                                 \
  template void run_cycle<V>(const std::vector<Stage<V>>&, CycleShape, bool, \
                             const Dense<const V>&, const Dense<V>&);
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan::detail::amg
