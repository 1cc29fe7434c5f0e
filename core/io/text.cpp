#include "core/io/text.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/base/message.hpp"
#include "rowan/error.hpp"

namespace rowan::detail {
namespace {

// A chunk and the entries from it stay in the second-level cache.
constexpr std::size_t chunk_bytes = std::size_t{1} << 19;
// Enough for most headers, so that asking for one reads little.
constexpr std::size_t header_bytes = std::size_t{1} << 13;

/// UTF-16 as ASCII. Other characters belong in comments only, so they become '?'.
class Utf16Input : public Input {
 public:
  Utf16Input(std::unique_ptr<Input> wide, bool big_endian)
      : Input(wide->path()), wide_(std::move(wide)), low_(big_endian ? 1 : 0) {}

 private:
  std::size_t produce(char* target, std::size_t count) override {
    units_.resize(2 * count);
    const std::size_t bytes = wide_->read(units_.data(), units_.size());
    if (bytes % 2 != 0) throw FileError(path(), 0, "the UTF-16 text is truncated");
    for (std::size_t i = 0; i < bytes; i += 2) {
      target[i / 2] = units_[i + 1 - low_] == 0 ? units_[i + low_] : '?';
    }
    return bytes / 2;
  }

  std::unique_ptr<Input> wide_;
  std::size_t low_;
  std::vector<char> units_;
};

bool skip_mark(Input& input, std::string_view mark) {
  std::array<char, 4> skipped{};
  return input.peek(mark.size()) == mark && input.read(skipped.data(), mark.size()) > 0;
}

}  // namespace

std::string quote(std::string_view text) {
  constexpr std::size_t most = 40;
  constexpr std::string_view hex = "0123456789abcdef";
  std::string result = "'";
  for (const char c : text.substr(0, most)) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte >= ' ' && byte <= '~') {
      result += c;
    } else {
      result += {'\\', 'x', hex[byte / 16], hex[byte % 16]};
    }
  }
  result += text.size() > most ? "...'" : "'";
  // Text from a web page has these, and they look like blanks.
  if (text.find("\xc2\xa0") != std::string_view::npos) result += " (with a no-break space)";
  return result;
}

TextReader::TextReader(std::unique_ptr<Input> input) : input_(std::move(input)) {
  if (skip_mark(*input_, "\xef\xbb\xbf")) return;
  const bool big_endian = skip_mark(*input_, "\xfe\xff");
  if (big_endian || skip_mark(*input_, "\xff\xfe")) {
    input_ = std::make_unique<Utf16Input>(std::move(input_), big_endian);
  }
}

std::optional<std::string_view> TextReader::next_line() {
  try {
    if (header_.text.empty() && !fill(header_, header_bytes)) return std::nullopt;
  } catch (const LineTooLong&) {
    fail_long_line(line_ + 1);
  }
  std::string_view& text = header_.text;
  const std::string_view line(text.begin(), std::find_if(text.begin(), text.end(), is_line_end));
  const char* const next = next_line_start(line.data() + line.size(), text.data() + text.size());
  text.remove_prefix(static_cast<std::size_t>(next - text.data()));
  ++line_;
  return line;
}

bool TextReader::next_chunk(TextChunk& chunk) {
  if (header_.unterminated && !header_.text.empty()) header_.text.remove_suffix(1);
  partial_.insert(0, std::exchange(header_.text, ""));
  return fill(chunk, chunk_bytes);
}

void TextReader::fail_long_line(Size line) const {
  throw FileError(path(), line, message("the line is longer than ", longest_line >> 20, " MiB"));
}

bool TextReader::fill(TextChunk& chunk, std::size_t step) {
  std::vector<char>& buffer = chunk.buffer;
  std::size_t size = partial_.size();
  std::size_t whole = 0;
  chunk.unterminated = false;
  for (std::size_t room = size + step; whole == 0; room = std::min(2 * room, longest_line + 2)) {
    if (size > longest_line + 1) throw LineTooLong{};
    // With slack for a longer partial line next time, so that the buffer is allocated once.
    if (buffer.size() <= room) buffer.resize(room + step / 16);
    partial_.copy(buffer.data(), partial_.size());
    partial_.clear();
    size += input_->read(buffer.data() + size, room - size);
    if (size < room) {
      chunk.unterminated = size > 0 && !is_line_end(buffer[size - 1]);
      if (chunk.unterminated) buffer[size++] = '\n';
      chunk.text = {buffer.data(), size};
      return size > 0;
    }
    // A CR at the very end may be half of a CRLF.
    const std::string_view text(buffer.data(), buffer[size - 1] == '\r' ? size - 1 : size);
    const std::size_t last = text.find_last_of("\r\n");
    if (last != std::string_view::npos) whole = last + 1;
  }
  partial_.assign(buffer.data() + whole, size - whole);
  chunk.text = {buffer.data(), whole};
  return true;
}

}  // namespace rowan::detail
