// Decimal from_chars through fast_float. strtod would obey the locale, and Wine's strtof rounds twice.
#include <algorithm>
#include <charconv>
#include <cmath>

#include "fast_float/fast_float.h"

template <class T>
static std::from_chars_result parse(const char* first, const char* last, T& value) {
  T parsed{};
  const auto [end, error] = fast_float::from_chars(first, last, parsed);
  if (error != std::errc{}) return {end, error};
  // Before version 4, fast_float reports neither overflow nor underflow.
  const char* exponent = std::find_if(first, end, [](char c) { return c == 'e' || c == 'E'; });
  const bool nonzero = std::any_of(first, exponent, [](char c) { return c >= '1' && c <= '9'; });
  if (nonzero && (parsed == 0 || std::isinf(parsed))) return {end, std::errc::result_out_of_range};
  value = parsed;
  return {end, std::errc{}};
}

_LIBCPP_BEGIN_NAMESPACE_STD
from_chars_result from_chars(const char* first, const char* last, float& value, chars_format) {
  return parse(first, last, value);
}
from_chars_result from_chars(const char* first, const char* last, double& value, chars_format) {
  return parse(first, last, value);
}
_LIBCPP_END_NAMESPACE_STD
