#include "core/solver/method.hpp"
#include "rowan/error.hpp"

namespace rowan::detail {

template <class V>
std::unique_ptr<Prepared<V>> prepare(const Fcg& /*options*/, const System<V>& /*system*/,
                                     const std::string& path) {
  throw UnsupportedError(path + ": not implemented");
}

ROWAN_INSTANTIATE_METHOD(Fcg)

}  // namespace rowan::detail
