#include "core/io/number.hpp"

#include <algorithm>
#include <cstdlib>
#include <string>
#include <system_error>
#include <type_traits>

#include "core/io/text.hpp"
#include "rowan/types.hpp"

namespace rowan::detail {
namespace {

/// Parses a valid number that `from_chars` calls out of range. That does not tell overflow from
/// underflow, and older libraries say it of subnormals too.
template <class T>
T parse_extreme(std::string_view number) {
  const std::size_t mark = std::min(number.find_first_of("eE"), number.size());
  Size exponent = 0;
  for (const char c : number.substr(mark)) {
    // Far beyond what the digits of one line can make up for.
    constexpr Size saturated = 1'000'000'000;
    if (is_digit(c)) exponent = std::min(10 * exponent + (c - '0'), saturated);
  }
  if (number.find('-', mark) != std::string_view::npos) exponent = -exponent;

  // Without a decimal point, the locale has no say in what strtod reads.
  std::string text(number.substr(0, mark));
  if (const std::size_t point = text.find('.'); point != std::string::npos) {
    text.erase(point, 1);
    exponent -= static_cast<Size>(text.size() - point);
  }
  text += 'e' + std::to_string(exponent);
  if constexpr (std::is_same_v<T, float>) {
    return std::strtof(text.c_str(), nullptr);
  } else {
    return std::strtod(text.c_str(), nullptr);
  }
}

}  // namespace

template <class T>
Parsed parse_real(std::string_view word, T& value) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  std::string respelled;
  if (const std::size_t mark = word.find_first_of("dD"); mark != std::string_view::npos) {
    respelled = word;
    respelled[mark] = 'e';
    word = respelled;
  }
  const auto [stop, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (stop != word.data() + word.size() || error == std::errc::invalid_argument)
    return Parsed::invalid;
  if (error == std::errc{}) return Parsed::ok;
  value = parse_extreme<T>(word);
  return std::isinf(value) ? Parsed::too_large : Parsed::ok;
}

template Parsed parse_real(std::string_view, float&);
template Parsed parse_real(std::string_view, double&);

}  // namespace rowan::detail
