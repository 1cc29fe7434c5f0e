// Numbers as text, correctly rounded and the same in every locale.
#pragma once

#include <charconv>
#include <cmath>
#include <string_view>

namespace rowan::detail {

enum class Parsed { ok, invalid, too_large };

/// Parses all of `word`: a decimal number of any length, with an optional sign and an exponent
/// after E or Fortran's D, or "inf", "infinity" or "nan". Underflow gives a zero.
template <class T>
Parsed parse_real(std::string_view word, T& value);

/// The most characters that `format_real` writes.
inline constexpr int longest_real = 24;

/// Writes the shortest text that parses to the same T, and returns its end.
template <class T>
char* format_real(char* target, T value) {
  if (!std::isnan(value)) return std::to_chars(target, target + longest_real, value).ptr;
  // Standard libraries differ in how they spell a NaN.
  const std::string_view text = std::signbit(value) ? "-nan" : "nan";
  return target + text.copy(target, text.size());
}

}  // namespace rowan::detail
