// Output for programs.
#pragma once

#include <nlohmann/json.hpp>
#include <ostream>

namespace rowan::cli {

using Json = nlohmann::ordered_json;

/// The key "version". Raised when a key changes its meaning or goes away, not when one is added.
inline constexpr int json_version = 1;

/// Always valid: a number that is not finite becomes null, and a byte that is not UTF-8 U+FFFD.
inline void print_json(std::ostream& out, const Json& json) {
  out << json.dump(2, ' ', true, Json::error_handler_t::replace) << '\n';
}

}  // namespace rowan::cli
