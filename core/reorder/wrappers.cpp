#include "core/solver/method.hpp"
#include "rowan/error.hpp"

namespace rowan::detail {

template <class V>
std::unique_ptr<Prepared<V>> prepare(const Reordered& /*options*/, const System<V>& /*system*/,
                                     const std::string& path) {
  throw UnsupportedError(path + ": not implemented");
}

ROWAN_INSTANTIATE_METHOD(Reordered)

template <class V>
std::unique_ptr<Prepared<V>> prepare(const Matched& /*options*/, const System<V>& /*system*/,
                                     const std::string& path) {
  throw UnsupportedError(path + ": not implemented");
}

ROWAN_INSTANTIATE_METHOD(Matched)

template <class V>
std::unique_ptr<Prepared<V>> prepare(const Equilibrated& /*options*/, const System<V>& /*system*/,
                                     const std::string& path) {
  throw UnsupportedError(path + ": not implemented");
}

ROWAN_INSTANTIATE_METHOD(Equilibrated)

}  // namespace rowan::detail
