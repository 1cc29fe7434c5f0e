#include "core/config/json.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <type_traits>
#include <vector>

#include "core/base/message.hpp"
#include "core/io/output.hpp"
#include "core/solver/vectors.hpp"
#include "rowan/config.hpp"
#include "rowan/error.hpp"

namespace rowan {
namespace detail {
namespace {

/// The fewest digits that read back as the same number.
std::string text_of(double value) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
}

std::string text_of(Size value) { return std::to_string(value); }
std::string text_of(bool value) { return value ? "true" : "false"; }

template <class T>
std::string text_of(const std::optional<T>& value) {
  return value ? text_of(*value) : "null";
}

template <class Enum>
  requires std::is_enum_v<Enum>
std::string text_of(Enum value) {
  const auto index = static_cast<std::size_t>(value);
  if (index >= names_for(value).size()) throw ArgumentError("an option holds no valid enumerator");
  return message("\"", names_for(value)[index], "\"");
}

/// JSON has no infinity or NaN.
std::string finite(std::string text, const std::string& path) {
  if (text.ends_with("inf") || text.ends_with("nan")) {
    throw ArgumentError(message("to_json: ", path, " is not finite"));
  }
  return text;
}

std::string joined(const std::vector<std::string>& parts, const std::string& separator) {
  std::string text;
  for (const std::string& part : parts) text += (text.empty() ? "" : separator) + part;
  return text;
}

std::string stop_json(Stop stop, const std::string& path) {
  std::vector<std::string> members;
  for (const Option& option : options_in(stop)) {
    const std::string value = finite(scalar_text(option.target), message(path, ".", option.key));
    if (value != "null") members.push_back(message("\"", option.key, "\": ", value));
  }
  return "{" + joined(members, ", ") + "}";
}

std::string vectors_json(const Vectors& vectors, const std::string& path) {
  const VectorsData* data = Access::impl(vectors).get();
  if (data == nullptr) return "null";
  std::vector<std::string> columns;
  for (Size j = 0; j < data->cols; ++j) {
    std::vector<std::string> entries;
    for (Size i = 0; i < data->rows; ++i) {
      const std::complex<double> value = data->values[i * data->cols + j];
      const std::string re = finite(text_of(value.real()), path);
      const std::string im = finite(text_of(value.imag()), path);
      entries.push_back(value.imag() == 0 ? re : message("[", re, ", ", im, "]"));
    }
    columns.push_back("[" + joined(entries, ", ") + "]");
  }
  return "[" + joined(columns, ", ") + "]";
}

std::string method_json(const Method& method, const std::string& parent,
                        const std::string& indent) {
  const MethodNode* node = Access::impl(method).get();
  const bool is_root = parent.empty();
  if (node == nullptr && !is_root) return "\"none\"";
  const std::string path = is_root ? name_of(method) : parent + "." + name_of(method);
  std::vector<std::string> members;
  if (is_root) members.push_back(message("\"version\": ", config_version));
  members.push_back(message("\"type\": \"", name_of(method), "\""));
  const std::string inner = indent + "  ";
  if (node != nullptr) {
    MethodNode::Options options = node->options;
    if (is_custom(options)) {
      throw UnsupportedError(message("to_json: ", path, " is the caller's own code or operator, ",
                                     "which a configuration cannot hold"));
    }
    for (const Option& option : options_in(options)) {
      const std::string here = message(path, ".", option.key);
      std::string value = finite(scalar_text(option.target), here);
      if (Stop* const* stop = std::get_if<Stop*>(&option.target)) {
        value = stop_json(**stop, here);
      } else if (Method* const* slot = std::get_if<Method*>(&option.target)) {
        value = method_json(**slot, here, inner);
      } else if (Vectors* const* vectors = std::get_if<Vectors*>(&option.target)) {
        value = vectors_json(**vectors, here);
      }
      members.push_back(message("\"", option.key, "\": ", value));
    }
  }
  return message("{\n", inner, joined(members, ",\n" + inner), "\n", indent, "}");
}

}  // namespace

std::string scalar_text(const Option::Target& target) {
  return std::visit(
      []([[maybe_unused]] const auto* value) -> std::string {
        if constexpr (requires { text_of(*value); }) {
          return text_of(*value);
        } else {
          return {};
        }
      },
      target);
}

}  // namespace detail

std::string to_json(const Method& method) { return detail::method_json(method, "", ""); }

void write_method(const std::string& path, const Method& method) {
  const std::string text = to_json(method) + "\n";
  detail::OutputFile file(path);
  file.write(text);
  file.commit();
}

}  // namespace rowan
