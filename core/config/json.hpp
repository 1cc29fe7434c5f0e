// Options as JSON text.
#pragma once

#include <string>

#include "core/config/options.hpp"

namespace rowan::detail {

/// The version of the configuration format that this release writes.
inline constexpr int config_version = 1;

/// The value of an option that is a number, a truth value or a name; "null" if it is unset.
/// Empty for a Stop, a Method or Vectors.
std::string scalar_text(const Option::Target& target);

}  // namespace rowan::detail
