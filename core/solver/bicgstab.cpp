#include "core/kernels/bicgstab.hpp"

#include "core/solver/krylov.hpp"

namespace rowan::detail {

template <class V>
std::unique_ptr<Prepared<V>> prepare(const Bicgstab& options, const System<V>& system,
                                     const std::string& path) {
  return prepare_krylov(options, system, path, bicgstab::Iteration<Plain<V>>{});
}

ROWAN_INSTANTIATE_METHOD(Bicgstab)

}  // namespace rowan::detail
