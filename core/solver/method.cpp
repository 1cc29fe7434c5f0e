#include "core/solver/method.hpp"

#include <type_traits>
#include <utility>

#include "core/base/instantiate.hpp"
#include "core/base/message.hpp"
#include "core/kernels/number.hpp"
#include "core/profile/range.hpp"
#include "core/solver/node.hpp"
#include "rowan/error.hpp"

namespace rowan {
namespace detail {
namespace {

template <class V>
std::string type_name() {
  const std::string real = is_single<V> ? "float" : "double";
  return is_complex<V> ? "std::complex<" + real + ">" : real;
}

/// A custom method for another value type.
template <class V, class W>
  requires(!std::is_same_v<V, W>)
std::unique_ptr<Prepared<V>> prepare(const Custom<W>& /*options*/, const System<V>& /*system*/,
                                     const std::string& path) {
  throw ArgumentError(message(path, ": it works on ", type_name<W>(), ", but the solver works on ",
                              type_name<V>()));
}

}  // namespace

template <class V>
std::unique_ptr<Prepared<V>> prepare(const Method& method, const System<V>& system,
                                     const std::string& parent) {
  const std::shared_ptr<const MethodNode>& node = Access::impl(method);
  if (system.a.rows() != system.a.cols() && options_of<Lsmr>(method) == nullptr &&
      options_of<Auto>(method) == nullptr) {
    throw DimensionError(message(parent.empty() ? "setup" : parent, ": the matrix is ",
                                 shape_of(system.a), ", but must be square; Lsmr takes any shape"));
  }
  if (node == nullptr) return nullptr;
  const std::string path = parent.empty() ? name_of(method) : parent + "." + name_of(method);
  const TraceRange range(system.exec, path, "setup");
  std::unique_ptr<Prepared<V>> prepared = std::visit(
      [&](const auto& options) { return prepare<V>(options, system, path); }, node->options);
  // In single precision, a Precision gives way to the method in it.
  if (!is_single<V> || options_of<Precision>(method) == nullptr) prepared->set_method(method);
  return prepared;
}

template <class V>
Method ready_method(const LinOp<V>& op) {
  return custom<V>("operator", [op](const LinOp<V>& /*a*/) { return op; });
}

}  // namespace detail

template <class V>
Method custom(std::string name, std::function<LinOp<V>(const LinOp<V>&)> build) {
  if (!build) throw ArgumentError(detail::message("custom: the function of ", name, " is empty"));
  return detail::method_of(detail::Custom<V>{std::move(name), std::move(build)});
}

#define ROWAN_INSTANTIATE(V)                                        \
  template std::unique_ptr<detail::Prepared<V>> detail::prepare<V>( \
      const Method&, const detail::System<V>&, const std::string&); \
  template Method detail::ready_method<V>(const LinOp<V>&);         \
  template Method custom<V>(std::string, std::function<LinOp<V>(const LinOp<V>&)>);
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)
#undef ROWAN_INSTANTIATE

}  // namespace rowan
