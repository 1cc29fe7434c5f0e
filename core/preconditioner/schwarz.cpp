#include "core/preconditioner/schwarz.hpp"

#include "core/base/message.hpp"
#include "core/solver/node.hpp"
#include "rowan/error.hpp"

namespace rowan::detail {

Method local_method(const Schwarz& options, const std::string& path) {
  if (options.overlap < 0) throw ArgumentError(message(path, ": overlap must not be negative"));
  return Access::impl(options.method) != nullptr ? options.method : Ilu{};
}

/// One process has one subdomain, and nothing for a coarse level to connect.
template <class V>
std::unique_ptr<Prepared<V>> prepare(const Schwarz& options, const System<V>& system,
                                     const std::string& path) {
  return prepare<V>(local_method(options, path), system, path);
}

ROWAN_INSTANTIATE_METHOD(Schwarz)

}  // namespace rowan::detail
