#include "core/kernels/bicgstab.hpp"

#include "core/base/instantiate.hpp"
#include "core/solver/krylov.hpp"

namespace rowan::detail {

template <class V>
std::unique_ptr<Iterative<V>> prepare(const Bicgstab& options, const System<V>& system,
                                      const std::string& path) {
  return prepare_krylov(options, system, path, bicgstab::Iteration<Plain<V>>{});
}

#define ROWAN_INSTANTIATE(V)                                                           \
  template std::unique_ptr<Iterative<V>> prepare<V>(const Bicgstab&, const System<V>&, \
                                                    const std::string&);
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)

}  // namespace rowan::detail
