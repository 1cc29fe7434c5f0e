// Trees of methods as JSON. docs/configuration.md has the format.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "rowan/export.hpp"
#include "rowan/krylov.hpp"
#include "rowan/solver.hpp"

namespace rowan {

/// Every option of the tree, without its callbacks. Throws UnsupportedError if it holds a ready
/// operator or a custom method.
ROWAN_API std::string to_json(const Method& method);

/// Throws ArgumentError, with the path in the tree, for invalid JSON, an unknown key or name and a
/// value of the wrong type; and UnsupportedError in a build without nlohmann/json.
ROWAN_API Method from_json(std::string_view text);

/// `from_json` of a file. Its errors are FileErrors.
ROWAN_API Method read_method(const std::string& path);

/// `to_json` into a file, which is replaced whole or not at all.
ROWAN_API void write_method(const std::string& path, const Method& method);

/// The tree with a callback, which JSON cannot hold, for its first method that is no wrapper. A
/// method that takes none, such as a direct solver, stays as it is.
ROWAN_API Method with_callback(const Method& method, const Callback& callback);

/// Every name that a configuration's "type" can be.
ROWAN_API std::vector<std::string> method_names();

}  // namespace rowan
