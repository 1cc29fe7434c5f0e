#include <cstddef>

#include "core/kernels/block_jacobi.hpp"
#include "core/kernels/gauss_seidel.hpp"
#include "core/kernels/isai.hpp"
#include "reference/sweep.hpp"

namespace rowan::detail {
namespace reference {

template <class Body>
void run(Context& context, const Jobs<Body>& k) {
  const Context::Scratch room(context, static_cast<std::size_t>(k.bytes));
  for (Size job = 0; job < k.count; ++job) k.body(OneLane{}, job, room.as<void>());
}

void run(Context& /*context*/, const gauss_seidel::Colour& k) { k.row_by_row(); }

}  // namespace reference

template struct FamilyTable<reference::Context, BlockJacobiKernels>;
template struct FamilyTable<reference::Context, GaussSeidelKernels>;
template struct FamilyTable<reference::Context, IsaiKernels>;

}  // namespace rowan::detail
