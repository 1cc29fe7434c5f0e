#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <optional>
#include <vector>

#include "core/base/message.hpp"
#include "core/io/matrix_market.hpp"
#include "rowan/error.hpp"

namespace rowan::detail::matrix_market {
namespace {

using namespace std::string_view_literals;

// In the order of their enumerations.
constexpr std::array layout_names{"coordinate"sv, "array"sv};
constexpr std::array field_names{"real"sv, "integer"sv, "complex"sv, "pattern"sv};
constexpr std::array symmetry_names{"general"sv, "symmetric"sv, "skew-symmetric"sv, "hermitian"sv};

constexpr std::string_view blanks = " \t\v\f";
constexpr std::string_view example = "'%%MatrixMarket matrix coordinate real general'";

/// The first words of a line, up to a comment.
std::vector<std::string> words_of(std::string_view line) {
  constexpr std::size_t most = 8;
  line = line.substr(0, line.find('%'));
  std::vector<std::string> words;
  for (std::size_t start = line.find_first_not_of(blanks);
       start != std::string_view::npos && words.size() < most;
       start = line.find_first_not_of(blanks)) {
    line.remove_prefix(start);
    words.emplace_back(line.substr(0, line.find_first_of(blanks)));
    line.remove_prefix(words.back().size());
  }
  return words;
}

class HeaderParser {
 public:
  explicit HeaderParser(TextReader& text) : text_(text) {}

  FileHeader parse() {
    parse_banner(find_banner());
    parse_sizes(find_size_line());
    return header_;
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    throw FileError(text_.path(), text_.line(), cause);
  }

  [[noreturn]] void fail_banner(const std::string& fault) const {
    fail(message("the banner ", fault, "; it needs five words, as in ", example));
  }

  /// The five words of the banner, in lower case. Comments and blank lines may come before it.
  std::vector<std::string> find_banner() {
    while (const auto line = text_.next_line()) {
      if (!words_of(*line).empty()) break;
      auto words = words_of(line->substr(std::min(line->find_first_not_of(" \t%"), line->size())));
      for (std::string& word : words) {
        for (char& c : word) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
      }
      if (words.empty() || !words[0].starts_with("matrixmarket")) continue;
      if (words[0] != "matrixmarket") fail_banner(message("starts with ", quote(words[0])));
      if (words.size() > 5) fail_banner(message("has a surplus ", quote(words[5])));
      if (words.size() < 5) fail_banner(message("ends after ", quote(words.back())));
      return words;
    }
    fail(message("there is no banner such as ", example));
  }

  std::vector<std::string> find_size_line() {
    while (const auto line = text_.next_line()) {
      auto words = words_of(*line);
      if (!words.empty()) return words;
    }
    fail("the file ends before the size line: it is truncated");
  }

  template <class Enum, std::size_t count>
  Enum choose(std::string_view what, std::string_view word,
              const std::array<std::string_view, count>& names) const {
    std::string known;
    for (std::size_t i = 0; i < count; ++i) {
      if (word == names[i]) return static_cast<Enum>(i);
      known += message(i == 0 ? "" : i + 1 < count ? ", " : " or ", names[i]);
    }
    fail(message("the banner's ", what, " is ", quote(word), ", not ", known));
  }

  void parse_banner(const std::vector<std::string>& words) {
    if (words[1] != "matrix") {
      fail(message("the banner's object is ", quote(words[1]),
                   ", not matrix; a vector is a matrix of one column"));
    }
    header_.layout = choose<Layout>("layout", words[2], layout_names);
    // Other writers use these two fields, which the format does not list.
    header_.field = words[3] == "double" ? Field::real
                    : words[3] == "unsigned-integer"
                        ? Field::integer
                        : choose<Field>("field", words[3], field_names);
    header_.symmetry = choose<Symmetry>("symmetry", words[4], symmetry_names);
    if (header_.symmetry == Symmetry::hermitian && header_.field != Field::complex) {
      header_.symmetry = Symmetry::symmetric;
    }
    if (header_.field == Field::pattern) {
      if (header_.layout == Layout::array) fail("an array cannot be a pattern");
      if (header_.symmetry == Symmetry::skew_symmetric) fail("a pattern cannot be skew-symmetric");
    }
  }

  Size parse_size(std::string_view what, std::string_view word) const {
    const char* const end = word.data() + word.size();
    Size size = 0;
    const auto [stop, error] =
        std::from_chars(word.data() + (word.starts_with('+') ? 1 : 0), end, size);
    const bool whole = stop == end && error != std::errc::invalid_argument;
    if (whole && error == std::errc{} && size >= 0) return size;
    fail(message("the number of ", what, ", ", quote(word), ", is ",
                 !whole                                     ? "not a whole number"
                 : word.find('-') != std::string_view::npos ? "negative"
                                                            : "too large"));
  }

  void parse_sizes(const std::vector<std::string>& words) {
    const bool array = header_.layout == Layout::array;
    if (words.size() != (array ? 2U : 3U)) {
      fail(array ? "the size line of an array needs two numbers: rows and columns"
                 : "the size line needs three numbers, with blanks between: rows, columns and "
                   "entries");
    }
    const Size rows = header_.rows = parse_size("rows", words[0]);
    const Size cols = header_.cols = parse_size("columns", words[1]);
    if (header_.symmetry != Symmetry::general && rows != cols) {
      fail(message("a ", to_string(header_.symmetry), " matrix must be square, not ",
                   Shape{rows, cols}));
    }
    if (array && cols > 0 && rows > std::numeric_limits<Size>::max() / cols) {
      fail(message("a ", Shape{rows, cols}, " array is too large for any memory"));
    }
    header_.entries =
        array ? array_entries(rows, cols, header_.symmetry) : parse_size("entries", words[2]);
    // No entry is shorter than a digit and a line end.
    if (const auto bytes = text_.size(); bytes && header_.entries > *bytes / 2) {
      fail(message("the size line promises ", header_.entries, " entries, more than a file of ",
                   *bytes, " bytes can hold: it is truncated, or the size line is wrong"));
    }
  }

  TextReader& text_;
  FileHeader header_;
};

template <class Enum, std::size_t count>
std::string name_of(Enum value, const std::array<std::string_view, count>& names) {
  const auto index = static_cast<std::size_t>(value);
  if (index >= count) throw ArgumentError("to_string: the value is not in its enumeration");
  return std::string(names[index]);
}

}  // namespace

bool recognises(std::string_view start) {
  const std::size_t first = start.find_first_not_of(" \t\r\n");
  return first == std::string_view::npos || start[first] == '%';
}

FileHeader read_header(TextReader& text) { return HeaderParser(text).parse(); }

std::string format_header(const FileHeader& header) {
  return message("%%MatrixMarket matrix ", to_string(header.layout), " ", to_string(header.field),
                 " ", to_string(header.symmetry), "\n", header.rows, " ", header.cols,
                 header.layout == Layout::array ? "" : message(" ", header.entries), "\n");
}

}  // namespace rowan::detail::matrix_market

namespace rowan {

namespace format = detail::matrix_market;

std::string to_string(Layout layout) { return format::name_of(layout, format::layout_names); }
std::string to_string(Field field) { return format::name_of(field, format::field_names); }
std::string to_string(Symmetry symmetry) {
  return format::name_of(symmetry, format::symmetry_names);
}

}  // namespace rowan
