#include "core/reorder/hoist.hpp"

#include <utility>

#include "core/config/options.hpp"

namespace rowan::detail {
namespace {

bool transforms(const Method& method) {
  return options_of<Reordered>(method) != nullptr || options_of<Matched>(method) != nullptr ||
         options_of<Equilibrated>(method) != nullptr;
}

}  // namespace

std::optional<Method> hoisted(const Method& wrapper) {
  if (!transforms(wrapper)) return std::nullopt;
  MethodNode::Options outer = Access::impl(wrapper)->options;
  Method& wrapped = *find_option<Method>(outer, "method");
  const Method inner = hoisted(wrapped).value_or(wrapped);
  if (Access::impl(inner) == nullptr) return std::nullopt;
  MethodNode::Options root = Access::impl(inner)->options;
  const bool is_null_space = options_of<NullSpace>(inner) != nullptr;
  auto* const slot = find_option<Method>(root, is_null_space ? "method" : "preconditioner");
  if (slot == nullptr) return std::nullopt;
  wrapped = *slot;
  *slot = method_of(std::move(outer));
  if (is_null_space) *slot = hoisted(*slot).value_or(*slot);
  return method_of(std::move(root));
}

Stop stop_within(const Method& method) {
  if (Access::impl(method) == nullptr) return {};
  MethodNode::Options options = Access::impl(method)->options;
  if (const Stop* stop = find_option<Stop>(options, "stop")) return *stop;
  const Method* inner = find_option<Method>(options, "method");
  return inner == nullptr ? Stop{} : stop_within(*inner);
}

}  // namespace rowan::detail
