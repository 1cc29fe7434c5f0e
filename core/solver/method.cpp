#include "core/solver/method.hpp"

#include <type_traits>
#include <utility>

#include "core/base/instantiate.hpp"
#include "core/base/message.hpp"
#include "core/kernels/number.hpp"
#include "rowan/error.hpp"

namespace rowan {
namespace detail {
namespace {

std::string name_of(const Cg& /*options*/) { return "cg"; }
std::string name_of(const Bicgstab& /*options*/) { return "bicgstab"; }
std::string name_of(const Gmres& /*options*/) { return "gmres"; }
std::string name_of(const Jacobi& /*options*/) { return "jacobi"; }

template <class V>
std::string name_of(const Custom<V>& options) {
  return options.name;
}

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

template <class Options>
std::shared_ptr<const MethodNode> node_of(Options options) {
  return std::make_shared<const MethodNode>(MethodNode{std::move(options)});
}

}  // namespace

template <class V>
std::unique_ptr<Prepared<V>> prepare(const Method& method, const System<V>& system,
                                     const std::string& parent) {
  const std::shared_ptr<const MethodNode>& node = Access::impl(method);
  if (node == nullptr) return nullptr;
  return std::visit(
      [&](const auto& options) -> std::unique_ptr<Prepared<V>> {
        const std::string name = name_of(options);
        return prepare<V>(options, system, parent.empty() ? name : parent + "." + name);
      },
      node->options);
}

template <class V>
Method ready_method(const LinOp<V>& op) {
  return custom<V>("operator", [op](const LinOp<V>& /*a*/) { return op; });
}

}  // namespace detail

Method::Method(const Cg& options) : impl_(detail::node_of(options)) {}
Method::Method(const Bicgstab& options) : impl_(detail::node_of(options)) {}
Method::Method(const Gmres& options) : impl_(detail::node_of(options)) {}
Method::Method(const Jacobi& options) : impl_(detail::node_of(options)) {}

template <class V>
Method custom(std::string name, std::function<LinOp<V>(const LinOp<V>&)> build) {
  if (!build) throw ArgumentError(detail::message("custom: the function of ", name, " is empty"));
  return detail::Access::make<Method>(
      detail::node_of(detail::Custom<V>{std::move(name), std::move(build)}));
}

#define ROWAN_INSTANTIATE(V)                                        \
  template std::unique_ptr<detail::Prepared<V>> detail::prepare<V>( \
      const Method&, const detail::System<V>&, const std::string&); \
  template Method detail::ready_method<V>(const LinOp<V>&);         \
  template Method custom<V>(std::string, std::function<LinOp<V>(const LinOp<V>&)>);
ROWAN_FOR_EACH_VALUE(ROWAN_INSTANTIATE)

}  // namespace rowan
