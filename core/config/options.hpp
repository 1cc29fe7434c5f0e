// The one list of methods and their options, from which JSON, descriptions and help follow.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "core/solver/node.hpp"

namespace rowan::detail {

/// One member of an option struct.
struct Option {
  using Target =
      std::variant<bool*, Size*, double*, std::optional<Size>*, std::optional<double>*, Ordering*,
                   StoredAs*, Coarsening*, CycleShape*, Smoothing*, Stop*, Method*, Vectors*>;

  std::string_view key;
  Target target;
};

/// Every member but the callback, in the struct's order. A custom method has none.
std::vector<Option> options_in(MethodNode::Options& options);
std::vector<Option> options_in(Stop& stop);

/// The member of that name and type; null if there is none.
template <class T>
T* find_option(MethodNode::Options& options, std::string_view key) {
  for (const Option& option : options_in(options)) {
    if (T* const* target = std::get_if<T*>(&option.target); target && option.key == key) {
      return *target;
    }
  }
  return nullptr;
}

/// The names of the built-in methods.
std::span<const std::string_view> built_in_names();

/// The built-in method of that name, with its default options.
std::optional<MethodNode::Options> options_named(std::string_view name);

bool is_custom(const MethodNode::Options& options);

/// The position of a name among the valid ones, or their number. "-" and "_" count as the same.
std::size_t position_of_name(std::span<const std::string_view> valid, std::string_view name);

/// The enumerators' names, in their order.
std::span<const std::string_view> names_for(Ordering /*any*/);
std::span<const std::string_view> names_for(StoredAs /*any*/);
std::span<const std::string_view> names_for(Coarsening /*any*/);
std::span<const std::string_view> names_for(CycleShape /*any*/);
std::span<const std::string_view> names_for(Smoothing /*any*/);

}  // namespace rowan::detail
