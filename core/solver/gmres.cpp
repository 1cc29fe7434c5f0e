#include "core/kernels/gmres.hpp"

#include <algorithm>

#include "core/base/array.hpp"
#include "core/base/message.hpp"
#include "core/solver/krylov.hpp"
#include "rowan/error.hpp"

namespace rowan::detail {

template <class V>
std::unique_ptr<Prepared<V>> prepare(const Gmres& options, const System<V>& system,
                                     const std::string& path) {
  if (options.restart < 1) throw ArgumentError(message(path, ": restart must be at least 1"));
  // A cycle is never longer than the space has dimensions or the solve has iterations.
  const Size longest = (std::min)(system.a.rows(), options.stop.max_iterations.value_or(INT64_MAX));
  const Size restart = (std::min)(options.restart, (std::max<Size>)(longest, 1));
  checked_product(path, restart, restart);  // the small problem's size
  return prepare_krylov(options, system, path, gmres::Iteration<Plain<V>>{restart});
}

ROWAN_INSTANTIATE_METHOD(Gmres)

}  // namespace rowan::detail
