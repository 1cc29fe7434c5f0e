// NVTX ranges, or nothing where the toolkit lacks their header.
#include "core/kernels/trace.hpp"

#include "core/kernels/family_table.hpp"
#include "cuda/context.hpp"

#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#endif

namespace rowan::detail {
namespace cuda {

void run(Context& /*context*/, [[maybe_unused]] const trace::Mark& k) {
#if defined(NVTX_VERSION)
  static_cast<void>(k.name != nullptr ? nvtxRangePushA(k.name) : nvtxRangePop());
#endif
}

}  // namespace cuda

template struct FamilyTable<cuda::Context, TraceKernels>;

}  // namespace rowan::detail
