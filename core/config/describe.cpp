// A tree of methods as text for people.
#include <cstddef>
#include <string>
#include <vector>

#include "core/base/message.hpp"
#include "core/config/json.hpp"
#include "core/solver/description.hpp"

namespace rowan::detail {
namespace {

void append_options(std::string& text, const std::vector<Option>& options) {
  for (const Option& option : options) {
    if (Stop* const* stop = std::get_if<Stop*>(&option.target)) {
      append_options(text, options_in(**stop));
    }
    std::string value = scalar_text(option.target);
    std::erase(value, '"');
    if (value.empty() || value == "null") continue;
    text += message(text.empty() ? "" : ", ", option.key, " ", value);
  }
}

void append_method(std::string& text, const Described& part, const std::string& indent) {
  // As it was asked for: `Auto` overrides this with its choice.
  const Method method = part.Described::method();
  text += name_of(method);
  if (const MethodNode* node = Access::impl(method).get()) {
    MethodNode::Options options = node->options;
    std::string list;
    append_options(list, options_in(options));
    if (!list.empty()) text += " (" + list + ")";
  }
  text += '\n';
  const Description description = part.describe();
  const std::string inner = indent + "  ";
  for (const std::string& fact : description.facts) text += message(inner, fact, "\n");
  for (const auto& [role, held] : description.parts) {
    if (held == nullptr) continue;
    text += message(inner, role, ": ");
    append_method(text, *held, inner);
  }
}

}  // namespace

std::string description_of(const Described& root) {
  std::string text;
  append_method(text, root, "");
  return text;
}

}  // namespace rowan::detail
