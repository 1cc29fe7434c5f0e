#include "core/solver/method.hpp"
#include "rowan/error.hpp"

namespace rowan::detail {

template <class V>
std::unique_ptr<Prepared<V>> prepare(const Ilu& /*options*/, const System<V>& /*system*/,
                                     const std::string& path) {
  throw UnsupportedError(path + ": not implemented");
}

ROWAN_INSTANTIATE_METHOD(Ilu)

template <class V>
std::unique_ptr<Prepared<V>> prepare(const Ilut& /*options*/, const System<V>& /*system*/,
                                     const std::string& path) {
  throw UnsupportedError(path + ": not implemented");
}

ROWAN_INSTANTIATE_METHOD(Ilut)

template <class V>
std::unique_ptr<Prepared<V>> prepare(const Ic& /*options*/, const System<V>& /*system*/,
                                     const std::string& path) {
  throw UnsupportedError(path + ": not implemented");
}

ROWAN_INSTANTIATE_METHOD(Ic)

template <class V>
std::unique_ptr<Prepared<V>> prepare(const Triangular& /*options*/, const System<V>& /*system*/,
                                     const std::string& path) {
  throw UnsupportedError(path + ": not implemented");
}

ROWAN_INSTANTIATE_METHOD(Triangular)

}  // namespace rowan::detail
