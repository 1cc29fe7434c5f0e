#include "core/kernels/cg.hpp"

#include "core/base/instantiate.hpp"
#include "core/solver/krylov.hpp"

namespace rowan::detail {

template <class V>
std::unique_ptr<Iterative<V>> prepare(const Cg& options, const System<V>& system,
                                      const std::string& path) {
  return prepare_krylov(options, system, path, cg::Iteration<Plain<V>>{});
}

#define ROWAN_INSTANTIATE(V)                                                     \
  template std::unique_ptr<Iterative<V>> prepare<V>(const Cg&, const System<V>&, \
                                                    const std::string&);
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)

}  // namespace rowan::detail
