// The format that an output's name asks for.
#pragma once

#include <algorithm>
#include <string>

namespace rowan::cli {

/// Whether the name ends in ".rowan" or ".rowan.gz", in any case. Others get Matrix Market.
inline bool names_binary(std::string path) {
  std::transform(path.begin(), path.end(), path.begin(), [](char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  });
  return path.ends_with(".rowan") || path.ends_with(".rowan.gz");
}

}  // namespace rowan::cli
