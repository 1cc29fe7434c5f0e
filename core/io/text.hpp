// Text as whole lines, which may end in LF, CRLF or CR.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/input.hpp"

namespace rowan::detail {

inline bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\v' || c == '\f'; }
inline bool is_line_end(char c) { return c == '\n' || c == '\r'; }
inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline char to_upper(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c; }

inline const char* skip_blanks(const char* p) {
  while (is_blank(*p)) ++p;
  return p;
}

/// The start of the line after the one that holds `p`, in whole lines that stop at `end`.
inline const char* next_line_start(const char* p, const char* end) {
  while (!is_line_end(*p)) ++p;
  return p + (*p == '\r' && p + 1 != end && p[1] == '\n' ? 2 : 1);
}

/// Text from a file, made short and printable for a message.
std::string quote(std::string_view text);

/// Whole lines. The last has a line end too, so a scan needs no other bound.
struct TextChunk {
  /// Reused from chunk to chunk; `text` lies in it.
  std::vector<char> buffer;
  std::string_view text;
  /// Whether the file ends here, and the last line end was missing from it.
  bool unterminated = false;
};

/// A line does not end within `TextReader::longest_line` bytes.
struct LineTooLong {};

/// Reads a header line by line, and what follows in chunks. Drops a byte-order mark, and narrows
/// UTF-16 that has one.
class TextReader {
 public:
  static constexpr std::size_t longest_line = std::size_t{1} << 26;

  explicit TextReader(std::unique_ptr<Input> input);

  const std::string& path() const { return input_->path(); }

  /// At least the number of bytes in the text, if that is known in advance.
  std::optional<Size> size() const { return input_->size(); }

  /// As `Input::peek`, before anything is read.
  std::string_view peek(std::size_t count) { return input_->peek(count); }

  /// The next line without its end, valid until the next call.
  std::optional<std::string_view> next_line();

  /// The number of lines that `next_line` has given.
  Size line() const { return line_; }

  /// Whether the last of those lines ends the file, and had no line end.
  bool ended_inside_line() const { return header_.unterminated && header_.text.empty(); }

  /// The next lines, or false at the end. Throws LineTooLong, since only the caller counts lines.
  bool next_chunk(TextChunk& chunk);

  /// The error for LineTooLong in `line`.
  [[noreturn]] void fail_long_line(Size line) const;

 private:
  bool fill(TextChunk& chunk, std::size_t step);

  std::unique_ptr<Input> input_;
  /// The start of a line whose end has not been read.
  std::string partial_;
  /// What `next_line` has not used up.
  TextChunk header_;
  Size line_ = 0;
};

}  // namespace rowan::detail
