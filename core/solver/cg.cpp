#include "core/kernels/cg.hpp"

#include "core/solver/krylov.hpp"

namespace rowan::detail {

template <class V>
std::unique_ptr<Prepared<V>> prepare(const Cg& options, const System<V>& system,
                                     const std::string& path) {
  return prepare_krylov(options, system, path, cg::Iteration<Plain<V>>{});
}

ROWAN_INSTANTIATE_METHOD(Cg)

}  // namespace rowan::detail
