#include "core/kernels/gmres.hpp"

#include "omp/gmres_tiles.hpp"

#if defined(ROWAN_X86)

namespace rowan::detail::omp {
namespace {

using basis_tiles::InGroups;

template <class Step>
void run_in_groups(Context& context, const Sweep<Step>& k) {
  if constexpr (!is_complex<typename Step::Number>) {
    if (k.cols == 1 && has_avx2(context)) {
      return run<InGroups<Step>>(context,
                                 Sweep<InGroups<Step>>{k.rows, 1, k.state, {k.step}, k.split});
    }
  }
  run<Step>(context, k);
}

}  // namespace

template <class T>
void run(Context& context, const Sweep<gmres::Project<T>>& k) {
  run_in_groups(context, k);
}

template <class T>
void run(Context& context, const Sweep<gmres::Extend<T>>& k) {
  run_in_groups(context, k);
}

template <class T>
void run(Context& context, const Sweep<gmres::Combine<T>>& k) {
  run_in_groups(context, k);
}

}  // namespace rowan::detail::omp

#endif

namespace rowan::detail {

template struct FamilyTable<omp::Context, GmresKernels>;

}  // namespace rowan::detail
