// From JSON text to a tree of methods.
#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <numeric>
#include <set>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/base/message.hpp"
#include "core/config/json.hpp"
#include "core/io/input.hpp"
#include "core/solver/vectors.hpp"
#include "rowan/config.hpp"
#include "rowan/error.hpp"

#if defined(ROWAN_HAVE_JSON)
#include <nlohmann/json.hpp>
#endif

namespace rowan {
namespace detail {
namespace {

#if defined(ROWAN_HAVE_JSON)

using Json = nlohmann::json;

/// Reading and setting up recurse, so a file must not choose the depth of the stack.
constexpr int max_depth = 64;

[[noreturn]] void reject(const std::string& path, const std::string& cause) {
  throw ArgumentError(message("configuration: ", path.empty() ? "" : path + ": ", cause));
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 60;
  return message("\"", text.substr(0, longest), text.size() > longest ? "...\"" : "\"");
}

/// The characters to add, drop or change, whatever their case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (const char c : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const bool same = std::tolower(static_cast<unsigned char>(c)) == b[j - 1];
      const std::size_t best = (std::min)({row[j] + 1, row[j - 1] + 1, diagonal + (same ? 0 : 1)});
      diagonal = std::exchange(row[j], best);
    }
  }
  return row.back();
}

[[noreturn]] void reject_unknown(const std::string& path, std::string_view kind,
                                 std::string_view word, std::span<const std::string_view> valid) {
  const auto nearest = std::min_element(valid.begin(), valid.end(), [&](auto a, auto b) {
    return edit_distance(word, a) < edit_distance(word, b);
  });
  std::string all;
  for (const std::string_view name : valid) all += message(all.empty() ? "" : ", ", name);
  reject(path, message("unknown ", kind, " ", in_quotes(word), "; did you mean ",
                       in_quotes(*nearest), "? The valid ones are: ", all));
}

void expect(bool valid, const Json& value, const std::string& path, std::string_view wanted) {
  if (valid) return;
  const std::string found = value.is_structured() ? message("an ", value.type_name())
                            : value.is_string()   ? in_quotes(value.get<std::string>())
                                                  : value.dump();
  reject(path, message("expected ", wanted, ", but found ", found));
}

Method method_from(const Json& value, const std::string& path);
void read_members(const Json& object, const std::vector<Option>& options,
                  std::vector<std::string_view> other_keys, const std::string& path);

void read(const Json& value, const std::string& path, bool& target) {
  expect(value.is_boolean(), value, path, "true or false");
  target = value.get<bool>();
}

void read(const Json& value, const std::string& path, double& target) {
  expect(value.is_number(), value, path, "a number");
  target = value.get<double>();
}

void read(const Json& value, const std::string& path, Size& target) {
  if (value.is_number_float()) {
    // Such as 1e4.
    const auto number = value.get<double>();
    expect(std::abs(number) < 0x1p53 && number == std::trunc(number), value, path, "an integer");
    target = static_cast<Size>(number);
    return;
  }
  expect(value.is_number_integer(), value, path, "an integer");
  expect(!value.is_number_unsigned() || value.get<std::uint64_t>() <= INT64_MAX, value, path,
         "an integer below 2^63");
  target = value.get<Size>();
}

template <class T>
void read(const Json& value, const std::string& path, std::optional<T>& target) {
  target.reset();
  if (!value.is_null()) read(value, path, target.emplace());
}

template <class Enum>
  requires std::is_enum_v<Enum>
void read(const Json& value, const std::string& path, Enum& target) {
  expect(value.is_string(), value, path, "a name");
  const auto name = value.get<std::string>();
  const std::span<const std::string_view> valid = names_for(target);
  const std::size_t found = position_of_name(valid, name);
  if (found == valid.size()) reject_unknown(path, "name", name, valid);
  target = static_cast<Enum>(found);
}

void read(const Json& value, const std::string& path, Stop& target) {
  expect(value.is_object(), value, path, "an object");
  read_members(value, options_in(target), {}, path);
}

void read(const Json& value, const std::string& path, Method& target) {
  target = method_from(value, path);
}

std::complex<double> number_from(const Json& value, const std::string& path) {
  if (value.is_number()) return value.get<double>();
  expect(value.is_array() && value.size() == 2 && value[0].is_number() && value[1].is_number(),
         value, path, "a number or [re, im]");
  return {value[0].get<double>(), value[1].get<double>()};
}

void read(const Json& value, const std::string& path, Vectors& target) {
  if (value.is_null()) return;
  expect(value.is_array(), value, path, "an array of vectors");
  const std::size_t cols = value.size(), rows = cols == 0 ? 0 : value[0].size();
  for (std::size_t j = 0; j < cols; ++j) {
    expect(value[j].is_array() && value[j].size() == rows, value[j], message(path, "[", j, "]"),
           j == 0 ? "an array" : "an array as long as the first");
  }
  VectorsData data{static_cast<Size>(rows), static_cast<Size>(cols), {}};
  for (std::size_t i = 0; i < rows; ++i) {
    for (std::size_t j = 0; j < cols; ++j) {
      data.values.push_back(number_from(value[j][i], message(path, "[", j, "][", i, "]")));
    }
  }
  target = Access::make<Vectors>(std::make_shared<const VectorsData>(std::move(data)));
}

std::string below(const std::string& path, std::string_view key) {
  return message(path, path.empty() ? "" : ".", key);
}

/// `other_keys` are valid too, and the caller's to read.
void read_members(const Json& object, const std::vector<Option>& options,
                  std::vector<std::string_view> other_keys, const std::string& path) {
  std::vector<std::string_view> keys = std::move(other_keys);
  for (const Option& option : options) keys.push_back(option.key);
  for (auto member = object.begin(); member != object.end(); ++member) {
    if (std::find(keys.begin(), keys.end(), member.key()) == keys.end()) {
      reject_unknown(path, "key", member.key(), keys);
    }
  }
  for (const Option& option : options) {
    const auto member = object.find(std::string(option.key));
    if (member == object.end()) continue;
    std::visit([&](auto* target) { read(*member, below(path, option.key), *target); },
               option.target);
  }
}

Method method_from(const Json& value, const std::string& path) {
  if (value.is_null() && !path.empty()) return {};
  if (value.is_string()) return method_from(Json{{"type", value}}, path);
  expect(value.is_object(), value, path, "a method's name or an object");
  std::vector<std::string_view> own_keys{"type"};
  if (path.empty()) own_keys.emplace_back("version");
  const auto type = value.find("type");
  if (type == value.end()) reject(path, "the key \"type\", which names the method, is missing");
  expect(type->is_string(), *type, below(path, "type"), "a method's name");
  const auto name = type->get<std::string>();
  std::optional<MethodNode::Options> options = options_named(name);
  if (!options && name != "none") {
    std::vector<std::string_view> valid{"none"};
    valid.insert(valid.end(), built_in_names().begin(), built_in_names().end());
    reject_unknown(below(path, "type"), "method", name, valid);
  }
  read_members(value, options ? options_in(*options) : std::vector<Option>(), own_keys, path);
  return options ? method_of(std::move(*options)) : Method();
}

/// Unlike the parser alone, it does not let the last of two equal keys win.
Json parse_strictly(std::string_view text) {
  std::vector<std::set<std::string>> keys;
  const auto check = [&](int depth, Json::parse_event_t event, Json& parsed) {
    if (depth > max_depth) reject("", message("it is nested more than ", max_depth, " deep"));
    if (event == Json::parse_event_t::object_start) keys.emplace_back();
    if (event == Json::parse_event_t::object_end) keys.pop_back();
    if (event == Json::parse_event_t::key &&
        !keys.back().insert(parsed.get<std::string>()).second) {
      reject("", message("the key ", in_quotes(parsed.get<std::string>()),
                         " stands twice in an object"));
    }
    return true;
  };
  // The parser would take one for the end of the text.
  if (text.find('\0') != std::string_view::npos) reject("", "invalid JSON: it holds a zero byte");
  try {
    return Json::parse(text.begin(), text.end(), check);
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();
    constexpr std::size_t longest = 300;
    reject("", message("invalid JSON: ", what.substr(what.find("] ") + 2, longest)));
  }
}

Method parse_method(std::string_view text) {
  const Json root = parse_strictly(text);
  if (const auto member = root.find("version"); member != root.end()) {
    Size version = 0;
    read(*member, "version", version);
    if (version < 1 || version > config_version) {
      reject("version", message("this release reads version ", config_version, ", not ", version));
    }
  }
  return method_from(root, "");
}

#else

Method parse_method(std::string_view /*text*/) {
  throw UnsupportedError(
      "configuration: this build cannot read JSON; install nlohmann-json3-dev and build again");
}

#endif

}  // namespace
}  // namespace detail

Method from_json(std::string_view text) { return detail::parse_method(text); }

Method read_method(const std::string& path) {
  const std::unique_ptr<detail::Input> input = detail::open_input(path);
  std::string text, block(std::size_t{1} << 16, '\0');
  for (std::size_t count = block.size(); count == block.size();) {
    count = input->read(block.data(), block.size());
    text.append(block, 0, count);
    // No JSON holds one, and a binary file or a device need not be read to its end.
    if (block.find('\0') < count) break;
  }
  try {
    return from_json(text);
  } catch (const ArgumentError& error) {
    throw FileError(path, 0, error.what());
  }
}

}  // namespace rowan
