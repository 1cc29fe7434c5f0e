#include "core/kernels/csr.hpp"

#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <type_traits>

#include "cuda/csr_panels.cuh"
#include "cuda/csr_spmm.cuh"
#include "cuda/csr_spmv.cuh"
#include "cuda/cusparse_spmv.hpp"
#include "cuda/pieces.cuh"
#include "cuda/sweep.cuh"
#include "cuda/tile_survey.cuh"

namespace rowan::detail {
namespace cuda {
namespace {

#if defined(ROWAN_HAVE_CUDA_VENDOR)
constexpr bool have_vendor = true;
#else
constexpr bool have_vendor = false;
#endif

/// For the kernel that has a warp for each piece.
constexpr int helper_threads = 256;

struct SpmvPlan : PiecePlan {
  PanelPlan panels{};
  std::shared_ptr<CusparseSpmv> cusparse{};
};

template <class S, class N, class I>
bool multiply_by_tiles(Context& context, const SpmvPlan& plan, const csr::Spmv<S, N, I>& k) {
  if (k.vectors > 1 || k.x.stride != 1 || !is_aligned(k.values)) return false;
  const std::optional<TileShape> shape = choose_tiles(plan.survey, k.a, sizeof(S));
  if (!shape) return false;
  queue(context, multiply_tiles<S, N, I>, shape->grid(k.a.rows), k, *shape);
  return true;
}

template <class S, class N, class I>
void queue_pieces(Context& context, const SpmvPlan& plan, const csr::Spmv<S, N, I>& k,
                  const csr::Cut<I>* cuts, csr::Parts<N>* parts) {
  if constexpr (has_spmm<S, I>) {
    if (k.vectors > 1) {
      const Grid grid{static_cast<unsigned>(plan.count), tuning::spmv_threads};
      if (plan.survey.longest_row <= tuning::longest_whole_row &&
          has_even_rows(plan.survey, k.a.rows, k.a.nonzeros)) {
        return queue(context, multiply_row_vectors<S, N, I>, grid, k, cuts, Pairing(k));
      }
      return queue(context, multiply_run_vectors<S, N, I>, grid, k, cuts, parts, Pairing(k));
    }
  }
  queue(context, multiply_pieces<S, N, I>,
        {static_cast<unsigned>(plan.count * k.vectors), tuning::spmv_threads}, k, cuts, parts);
}

template <class S, class N, class I>
void multiply(Context& context, const SpmvPlan& plan, const csr::Spmv<S, N, I>& k) {
  if (multiply_by_tiles(context, plan, k)) return;
  if constexpr (std::is_same_v<I, std::int32_t>) {
    if (plan.panels.count > 0 && k.vectors == 1 && k.x.stride == 1)
      return multiply_by_panels(context, plan.panels, k);
  }
  const auto* cuts = static_cast<const csr::Cut<I>*>(plan.cuts.get());
  const Size blocks = plan.count * k.vectors;
  const Context::Scratch scratch(
      context, plan.has_split_rows ? static_cast<std::size_t>(blocks) * sizeof(csr::Parts<N>) : 0);
  auto* const parts = scratch.as<csr::Parts<N>>();
  queue_pieces(context, plan, k, cuts, parts);
  if (!plan.has_split_rows) return;
  const Size helpers = blocks_for(plan.count, helper_threads / tuning::warp_size);
  queue(context, finish_split_rows<S, N, I>, {static_cast<unsigned>(helpers), helper_threads}, k,
        plan.count, cuts, parts,
        static_cast<int>(std::bit_width(static_cast<unsigned>(k.vectors - 1))));
}

}  // namespace

template <class I>
void run(Context& context, const csr::Plan<I>& k) {
  if (k.vendor && !have_vendor) return;
  auto plan = std::make_shared<SpmvPlan>(
      SpmvPlan{*plan_pieces(context, k.a, piece_capacity, tuning::longest_whole_row)});
  if constexpr (std::is_same_v<I, std::int32_t>)
    plan->panels = plan_panels(context, k.a, plan->survey);
  if constexpr (have_vendor) {
    if (k.vendor) plan->cusparse = make_cusparse_spmv(context.device());
  }
  *k.plan = std::move(plan);
}

template <class S, class N, class I>
void run(Context& context, const csr::Spmv<S, N, I>& k) {
  const auto& plan = *static_cast<const SpmvPlan*>(k.plan);
  if constexpr (have_vendor && std::is_same_v<S, N>) {
    if (plan.cusparse != nullptr && multiply_by_cusparse(context, *plan.cusparse, k)) return;
  }
  for_each_group_of_vectors(k,
                            [&](const csr::Spmv<S, N, I>& some) { multiply(context, plan, some); });
}

}  // namespace cuda

template struct FamilyTable<cuda::Context, CsrKernels>;

}  // namespace rowan::detail
