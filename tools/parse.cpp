#include "tools/parse.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "rowan/error.hpp"
#include "tools/format.hpp"

namespace rowan::cli {
namespace {

[[noreturn]] void reject(const std::string& text, const std::string& expected) {
  throw ArgumentError("expected " + expected + ", not '" + text + "'");
}

}  // namespace

std::string parse_path(const std::string& text) {
  if (text.empty()) reject(text, "the name of a file");
  return text;
}

std::string parse_choice(const std::string& text, const std::vector<std::string>& choices) {
  if (std::find(choices.begin(), choices.end(), text) == choices.end()) {
    reject(text, alternatives(choices));
  }
  return text;
}

Size parse_count(const std::string& text) {
  Size count = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, count);
  if (error == std::errc::result_out_of_range) reject(text, "a number that fits 64 bits");
  if (error != std::errc{} || stop != end || count < 0) reject(text, "a whole number from 0 on");
  return count;
}

double parse_tolerance(const std::string& text) {
  char* stop = nullptr;
  const double value = std::strtod(text.c_str(), &stop);
  if (text.empty() || *stop != '\0' || !std::isfinite(value) || value < 0) {
    reject(text, "a number from 0 on, such as 1e-10");
  }
  return value;
}

Size parse_bytes(const std::string& text) {
  char* stop = nullptr;
  double bytes = std::strtod(text.c_str(), &stop);
  std::string unit;
  for (; *stop != '\0'; ++stop) {
    if (*stop != ' ') unit += static_cast<char>(std::toupper(static_cast<unsigned char>(*stop)));
  }
  for (const std::string prefix : {"", "K", "M", "G", "T"}) {
    const bool matches = unit == prefix || unit == prefix + "B" || unit == prefix + "IB";
    if (matches && bytes >= 1) return static_cast<Size>(std::min(bytes, 0x1p62));
    bytes *= 1024;
  }
  reject(text, "a size above 0, such as 500M or 16G");
}

}  // namespace rowan::cli
