#include "tools/format.hpp"

#include <algorithm>
#include <cmath>
#include <ostream>
#include <sstream>

namespace rowan::cli {
namespace {

std::string number(double value, std::ios::fmtflags notation, int precision) {
  // Systems spell a NaN in many ways.
  if (std::isnan(value)) return "nan";
  std::ostringstream text;
  text.setf(notation, std::ios::floatfield);
  text.precision(precision);
  text << value;
  return text.str();
}

}  // namespace

std::string grouped(Size count) {
  std::string text = std::to_string(count);
  for (std::size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, 1, ',');
  return text;
}

std::string counted(Size count, const std::string& noun) {
  return grouped(count) + " " + noun + (count == 1 ? "" : "s");
}

std::string shape(Size rows, Size cols) { return grouped(rows) + " x " + grouped(cols); }

std::string significant(double value, int digits) { return number(value, {}, digits); }

std::string scientific(double value) { return number(value, std::ios::scientific, 2); }

std::string duration(double seconds) {
  if (seconds >= 1) return number(seconds, std::ios::fixed, 2) + " s";
  return number(1e3 * seconds, std::ios::fixed, seconds < 1e-3 ? 2 : 1) + " ms";
}

std::string byte_size(double bytes) {
  std::string text = number(bytes, std::ios::fixed, 0) + " bytes";
  for (const char* unit : {" KiB", " MiB", " GiB", " TiB", " PiB"}) {
    bytes /= 1024;
    if (bytes >= 1) text = significant(bytes, 4) + unit;
  }
  return text;
}

std::string alternatives(const std::vector<std::string>& words) {
  std::string text;
  for (std::size_t k = 0; k < words.size(); ++k) {
    if (k > 0) text += k + 1 == words.size() ? " or " : ", ";
    text += words[k];
  }
  return text;
}

void print_line(std::ostream& out, const std::string& label, const std::string& text) {
  constexpr std::size_t width = 12;
  out << label << std::string(width - std::min(label.size(), width - 1), ' ') << text << '\n';
}

}  // namespace rowan::cli
