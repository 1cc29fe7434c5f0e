#include "core/kernels/optimize.hpp"

#include <algorithm>

#include "omp/gathers.hpp"
#include "omp/optimize_tuning.hpp"
#include "omp/stripes.hpp"
#include "omp/sweep.hpp"
#include "omp/team.hpp"

namespace rowan::detail {
namespace omp {

inline void run(Context& context, const layout::Ask& k) {
  *k.answer = tuning::layouts;
  if (has_fast_gathers(context.simd())) {
    // On a Xeon the Csr is then as fast as tiles, and far faster with several vectors.
    k.answer->min_tiled_bytes = layout::Preferences::never;
  } else {
    // Slices gain only with masked gathers, and leave the large matrices to bundles.
    k.answer->min_slice_nonzeros = layout::Preferences::never;
  }
}

inline void run(Context& /*context*/, const layout::CountParts& k) {
  const Size entries = k.rows + k.nonzeros;
  *k.parts = Team::suits(entries)
                 ? Stripes(k.rows).count()
                 : (std::min)(entries / tuning::min_piece_length + 1, tuning::max_pieces);
}

}  // namespace omp

template struct FamilyTable<omp::Context, OptimizeKernels>;

}  // namespace rowan::detail
