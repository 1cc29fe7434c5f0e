#include "core/solver/method.hpp"
#include "rowan/error.hpp"

namespace rowan::detail {

template <class V>
std::unique_ptr<Prepared<V>> prepare(const ParIlu& /*options*/, const System<V>& /*system*/,
                                     const std::string& path) {
  throw UnsupportedError(path + ": not implemented");
}

ROWAN_INSTANTIATE_METHOD(ParIlu)

template <class V>
std::unique_ptr<Prepared<V>> prepare(const ParIc& /*options*/, const System<V>& /*system*/,
                                     const std::string& path) {
  throw UnsupportedError(path + ": not implemented");
}

ROWAN_INSTANTIATE_METHOD(ParIc)

}  // namespace rowan::detail
