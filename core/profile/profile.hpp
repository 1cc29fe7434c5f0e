// What the rest of core needs to know about a profile.
#pragma once

#include <string>
#include <string_view>

#include "core/kernels/table.hpp"

namespace rowan::detail {

/// Whether an entry runs the caller's own function, timed by a profile or not.
bool is_replaced(const KernelEntry& entry);

/// A kernel's name for people, from what `std::type_info::name` gives under any compiler.
ROWAN_API std::string kernel_name(std::string_view type_name);

}  // namespace rowan::detail
