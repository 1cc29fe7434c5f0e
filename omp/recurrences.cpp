// The Krylov methods that need nothing but products and sweeps.
#include "core/kernels/cgs.hpp"
#include "core/kernels/fcg.hpp"
#include "core/kernels/gcr.hpp"
#include "core/kernels/idr.hpp"
#include "core/kernels/minres.hpp"
#include "core/kernels/pipelined_cg.hpp"
#include "omp/column.hpp"

namespace rowan::detail {
namespace omp {

template <class N>
inline constexpr bool is_vectorised<idr::Project<N>> = true;

#if defined(ROWAN_X86)
namespace {

/// A step of IDR(s) on one real column. Its sum of pairs does not vectorise entry by entry, so it
/// is taken for a tile of rows first.
template <class Step>
struct OnPairs : Step {};

template <class Step>
struct WithPairs : Step {
  using N = typename Step::Number;
  const N* g_sums;
  const N* u_sums;
  Size begin;

  typename Step::Sum operator()(At at, const KrylovState<N>& s) const {
    return this->store(at, s, {g_sums[at.row - begin], u_sums[at.row - begin]});
  }
};

template <class N>
ROWAN_TARGET("avx2")
void add_multiple(N factor, const N* x, N* sums, Size count) {
  ROWAN_INDEPENDENT
  for (Size i = 0; i < count; ++i) sums[i] += factor * x[i];
}

template <class Step, class Cols>
typename Step::Sum sweep_tile(const OnPairs<Step>& step, const typename Step::State& state,
                              Size begin, Size end, Size col, Cols /*cols*/) {
  using N = typename Step::Number;
  const idr::Terms<N> terms = step.terms(state, col);
  N g[tuning::tile_rows]{};
  N u[tuning::tile_rows]{};
  for (Size k = terms.first; k < terms.last; ++k) {
    const N weight = cast<N>(terms.weights[k]);
    if (terms.wants_g) add_multiple(weight, step.space.g(k).data + begin, g, end - begin);
    if (terms.wants_u) add_multiple(weight, step.space.u(k).data + begin, u, end - begin);
  }
  return sweep_tile(Vectorised<WithPairs<Step>>{{step, g, u, begin}}, state, begin, end, col,
                    OneColumn{});
}

template <class Step>
void run_on_pairs(Context& context, const Sweep<Step>& k) {
  if constexpr (!is_complex<typename Step::Number>) {
    if (k.cols == 1 && has_avx2(context)) {
      return run<OnPairs<Step>>(context,
                                Sweep<OnPairs<Step>>{k.rows, 1, k.state, {k.step}, k.split});
    }
  }
  run<Step>(context, k);
}

}  // namespace

template <class N>
void run(Context& context, const Sweep<idr::Direction<N>>& k) {
  run_on_pairs(context, k);
}

template <class N>
void run(Context& context, const Sweep<idr::Update<N>>& k) {
  run_on_pairs(context, k);
}
#endif

}  // namespace omp

template struct FamilyTable<omp::Context, FcgKernels>;
template struct FamilyTable<omp::Context, PipelinedCgKernels>;
template struct FamilyTable<omp::Context, MinresKernels>;
template struct FamilyTable<omp::Context, CgsKernels>;
template struct FamilyTable<omp::Context, IdrKernels>;
template struct FamilyTable<omp::Context, GcrKernels>;

}  // namespace rowan::detail
