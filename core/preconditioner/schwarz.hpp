// What `Schwarz` means with one process and with many.
#pragma once

#include <string>

#include "rowan/wrappers.hpp"

namespace rowan::detail {

/// The method that each rank runs. Throws ArgumentError, which names `path`, for an invalid option.
ROWAN_API Method local_method(const Schwarz& options, const std::string& path);

}  // namespace rowan::detail
