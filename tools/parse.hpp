// The values of flags. Each function throws ArgumentError, saying what it takes.
#pragma once

#include <string>
#include <vector>

#include "rowan/types.hpp"

namespace rowan::cli {

/// Any text but the empty one, which an unset shell variable leaves behind.
std::string parse_path(const std::string& text);

std::string parse_choice(const std::string& text, const std::vector<std::string>& choices);

/// A whole, decimal number from 0 on.
Size parse_count(const std::string& text);

/// A finite number from 0 on.
double parse_tolerance(const std::string& text);

/// A number of bytes above 0, with an optional K, M, G or T for a power of 1024.
Size parse_bytes(const std::string& text);

}  // namespace rowan::cli
