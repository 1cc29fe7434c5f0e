// An exception as bytes, which another rank can throw.
#pragma once

#include <array>
#include <exception>

#include "rowan/types.hpp"

namespace rowan::detail::distributed {

struct Failure {
  /// The kind of an exception that is not Rowan's.
  static constexpr int foreign = -1;

  static Failure of(const std::exception_ptr& exception) noexcept;

  [[noreturn]] void raise(int origin) const;

  int kind = foreign;
  /// A NumericalError's row, or a FileError's line.
  Size place = 0;
  std::array<char, 1024> text{};
};

}  // namespace rowan::detail::distributed
