#include "core/kernels/optimize.hpp"

#include "cuda/bands.cuh"
#include "cuda/jagged.cuh"
#include "cuda/optimize_tuning.hpp"
#include "cuda/sweep.cuh"

namespace rowan::detail {
namespace cuda {
namespace {

template <int Run, class S, class N>
void multiply(Context& context, const jagged::Spmv<S, N>& k) {
  constexpr int threads = tuning::layout_threads;
  const Size blocks = blocks_for(k.a.slices(), threads / jagged::height);
  queue(context,
        multiply_slices<S, N, Run, tuning::slice_batch<Run>, threads, tuning::slice_blocks<Run>>,
        {static_cast<unsigned>(blocks), threads}, k);
}

/// Calls `queue_with(two, grid, some, width_bits)` for each group of vectors. If it can, a lane
/// takes two pairs, which share the work of finding an entry.
template <class N, class Queue>
void deal_vectors(const layout::Operands<N>& k, Size rows, const Queue& queue_with) {
  for_each_group_of_vectors(k, [&](const layout::Operands<N>& some) {
    const Pairing pairing(some);
    const bool two = pairing.aligned && pairing.width_bits > 0;
    const int width_bits = pairing.width_bits - (two ? 1 : 0);
    const Grid grid{static_cast<unsigned>(blocks_for(rows << width_bits, tuning::layout_threads)),
                    tuning::layout_threads};
    queue_with(two, grid, some, width_bits);
  });
}

}  // namespace

inline void run(Context& /*context*/, const layout::Ask& k) { *k.answer = tuning::layouts; }

inline void run(Context& /*context*/, const layout::CountParts& k) {
  *k.parts = blocks_for(k.rows, tuning::layout_threads);
}

template <class S, class N>
void run(Context& context, const bands::Spmv<S, N>& k) {
  constexpr int threads = tuning::layout_threads;
  if (k.operands.vectors > 1 || k.operands.x.stride != 1) {
    const auto one =
        multiply_band_vectors<S, N, 1, tuning::vectors_batch, threads, tuning::vectors_blocks>;
    const auto both =
        multiply_band_vectors<S, N, 2, tuning::vectors_batch, threads, tuning::vectors_blocks>;
    return deal_vectors(k.operands, k.a->rows,
                        [&](bool two, const Grid& grid, const auto& some, int width_bits) {
                          queue(context, two ? both : one, grid, *k.a, some, width_bits);
                        });
  }
  queue(context, multiply_bands<S, N, tuning::band_batch, threads, tuning::band_blocks>,
        {static_cast<unsigned>(blocks_for(k.a->rows, threads)), threads}, *k.a, k.operands);
}

template <class S, class N>
void run(Context& context, const jagged::Spmv<S, N>& k) {
  if (k.operands.vectors > 1 || k.operands.x.stride != 1) {
    constexpr int threads = tuning::layout_threads;
    const auto one =
        multiply_slice_vectors<S, N, 1, tuning::vectors_batch, threads, tuning::vectors_blocks>;
    const auto both =
        multiply_slice_vectors<S, N, 2, tuning::vectors_batch, threads, tuning::vectors_blocks>;
    return deal_vectors(k.operands, k.a.slices() * jagged::height,
                        [&](bool two, const Grid& grid, const auto& some, int width_bits) {
                          queue(context, two ? both : one, grid, {k.a, k.values, k.parts, some},
                                width_bits);
                        });
  }
  if (k.a.run == 1) multiply<1>(context, k);
  if (k.a.run == 2) multiply<2>(context, k);
  if (k.a.run == 3) multiply<3>(context, k);
}

}  // namespace cuda

template struct FamilyTable<cuda::Context, OptimizeKernels>;
template struct FamilyTable<cuda::Context, BandKernels>;
template struct FamilyTable<cuda::Context, JaggedKernels>;

}  // namespace rowan::detail
