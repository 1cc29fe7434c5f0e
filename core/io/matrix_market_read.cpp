// The entries of a Matrix Market file, parsed a chunk at a time on many threads.
#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/base/host_threads.hpp"
#include "core/base/message.hpp"
#include "core/io/matrix_market.hpp"
#include "core/io/number.hpp"
#include "core/matrix/symmetry.hpp"
#include "rowan/error.hpp"

namespace rowan::detail::matrix_market {
namespace {

/// A fault in the line being parsed, whose number is known only once earlier chunks are counted.
class LineError : public Error {
 public:
  using Error::Error;
};

bool ends_entry(char c) { return is_line_end(c) || c == '%'; }
// A comment needs a blank before it, or "5%" would read as 5.
bool ends_word(char c) { return is_blank(c) || is_line_end(c); }

std::string_view word_at(const char* p) {
  const char* end = p;
  while (!ends_word(*end)) ++end;
  return {p, static_cast<std::size_t>(end - p)};
}

[[noreturn]] void fail_word(std::string_view what, std::string_view word, std::string_view fault) {
  if (word.empty()) throw LineError(message("the ", what, " is missing: the entry is truncated"));
  const bool comma = word.find(',') != std::string_view::npos;
  throw LineError(
      message("the ", what, " ", quote(word), " ", fault,
              comma ? "; use blanks between numbers, and a point for a decimal comma" : ""));
}

/// Whatever `parse_index` does not take at once.
const char* parse_odd_index(const char* p, std::string_view what, Size limit, Size& index) {
  const std::string_view word = word_at(p);
  const char* const end = p + word.size();
  Size number = 0;
  const auto [stop, error] = std::from_chars(p + (*p == '+' ? 1 : 0), end, number);
  if (stop != end || error == std::errc::invalid_argument) {
    fail_word(what, word, "is not a whole number");
  }
  if (error != std::errc{} || number < 1 || number > limit) {
    fail_word(what, word,
              message("is out of range: indices count from 1, and the size line allows ", limit));
  }
  index = number - 1;
  return end;
}

/// Parses an index from 1 to `limit` into one that counts from 0, and returns its end.
inline const char* parse_index(const char* p, std::string_view what, Size limit, Size& index) {
  constexpr int safe_digits = 18;
  const char* end = p;
  std::uint64_t number = 0;
  for (; is_digit(*end); ++end) number = 10 * number + static_cast<unsigned>(*end - '0');
  if (end - p > safe_digits || number - 1 >= static_cast<std::uint64_t>(limit) ||
      !ends_word(*end)) {
    return parse_odd_index(p, what, limit, index);
  }
  index = static_cast<Size>(number - 1);
  return end;
}

/// Whatever `parse_value` does not take at once.
template <class T>
const char* parse_odd_value(const char* p, std::string_view what, T& value) {
  const std::string_view word = word_at(p);
  const Parsed parsed = parse_real(word, value);
  if (parsed == Parsed::invalid) fail_word(what, word, "is not a number");
  if (parsed == Parsed::too_large) {
    fail_word(what, word,
              std::is_same_v<T, float> ? "is too large for float" : "is too large for double");
  }
  return p + word.size();
}

template <class T>
inline const char* parse_value(const char* p, const char* end, std::string_view what, T& value) {
  const auto [stop, error] = std::from_chars(p, end, value);
  return error == std::errc{} && ends_word(*stop) ? stop : parse_odd_value(p, what, value);
}

/// "3.0" and "1e3" pass: they mean one thing only.
void check_integer(std::string_view word) {
  if (std::all_of(word.begin() + 1, word.end(), is_digit) && word[0] != '.') return;
  double value = 0;
  if (parse_real(word, value) != Parsed::ok || !std::isfinite(value) ||
      value != std::trunc(value)) {
    fail_word("value", word, "is not an integer, as the banner says; declare the field real");
  }
}

/// A line's last word without its sign, and with every digit as 0 and the exponent's sign as +.
std::string shape_of_last_word(std::string_view line) {
  line.remove_prefix(line.find_last_of(" \t") + 1);
  if (line.starts_with('-') || line.starts_with('+')) line.remove_prefix(1);
  std::string shape(line);
  for (char& c : shape) c = is_digit(c) ? '0' : c == '-' ? '+' : c;
  return shape;
}

/// A file may lack its last line end, and so may look whole when it was cut inside its last number.
/// The cut shows if the lines before all end in one fixed form with an exponent, and the last line
/// ends in a part of that form.
bool looks_cut(std::string_view text) {
  const auto pop_line = [&] {
    text = text.substr(0, text.find_last_not_of("\r\n") + 1);
    const std::string_view line = text.substr(text.find_last_of("\r\n") + 1);
    text.remove_suffix(line.size());
    return line;
  };
  const std::string last = shape_of_last_word(pop_line());
  const std::string usual = shape_of_last_word(pop_line());
  if (last.find('.') == std::string::npos || last == usual || !usual.starts_with(last) ||
      usual.find_first_of("eEdD") == std::string::npos) {
    return false;
  }
  constexpr int least_evidence = 4;
  int alike = 1;
  for (auto line = pop_line(); !line.empty(); line = pop_line(), ++alike) {
    if (shape_of_last_word(line) != usual) return false;
  }
  return alike >= least_evidence;
}

/// How far the chunks have been counted, in the file's order.
struct Progress {
  Size lines;
  Size entries;
  ArrayCursor cursor;
};

template <class V>
class ChunkParser : public PipelineWorker {
 public:
  ChunkParser(TextReader& text, const FileHeader& header, Progress& progress,
              const EntrySink<V>& sink)
      : text_(text), header_(header), progress_(progress), sink_(sink) {}

  bool take(Size piece) override {
    number_ = piece;
    return text_.next_chunk(chunk_);
  }

  void work() override {
    entries_.clear();
    entry_lines_.clear();
    // Room for the most entries that fit, allocated once and mostly never touched. Vectors that
    // grow leave memory in each thread's heap, where it adds to the peak of assembly.
    if (const std::size_t most = chunk_.text.size() / 2; most > entries_.capacity()) {
      entries_.reserve(most + most / 16);
      entry_lines_.reserve(entries_.capacity());
    }
    fault_.reset();
    lines_ = 0;
    const char* p = chunk_.text.data();
    const char* const end = p + chunk_.text.size();
    try {
      for (; p != end; ++lines_) {
        p = skip_blanks(p);
        if (!ends_entry(*p)) {
          p = parse_entry(p, end, entries_.emplace_back());
          entry_lines_.push_back(lines_);
        }
        p = next_line_start(p, end);
      }
    } catch (const LineError& error) {
      entries_.pop_back();
      fault_ = error.what();
    }
  }

  void commit() override {
    const Size allowed = header_.entries - progress_.entries;
    if (std::ssize(entries_) > allowed) {
      fail(entry_lines_.data()[allowed], message("there are more entries than the ",
                                                 header_.entries, " that the size line promises"));
    }
    if (header_.layout == Layout::array) place_entries();
    if (header_.symmetry == Symmetry::skew_symmetric || header_.symmetry == Symmetry::hermitian) {
      check_diagonal();
    }
    if (fault_) fail(lines_, *fault_);
    if (chunk_.unterminated && !entries_.empty() && entry_lines_.back() == lines_ - 1 &&
        looks_cut(chunk_.text)) {
      fail(
          lines_ - 1,
          "the file looks truncated inside its last number; if it is whole, end it with a newline");
    }
    progress_.lines += lines_;
    progress_.entries += std::ssize(entries_);
  }

  void finish() override { sink_(number_, entries_); }

 private:
  [[noreturn]] void fail(std::int32_t line, const std::string& cause) const {
    throw FileError(text_.path(), progress_.lines + line + 1, cause);
  }

  const char* parse_entry(const char* p, const char* end, Triplet<V>& entry) const {
    if (header_.layout == Layout::coordinate) {
      p = skip_blanks(parse_index(p, "row index", header_.rows, entry.row));
      p = skip_blanks(parse_index(p, "column index", header_.cols, entry.col));
    }
    Real<V> real = 1;
    if (header_.field != Field::pattern) {
      const char* const stop = parse_value(p, end, "value", real);
      if (header_.field == Field::integer) check_integer({p, static_cast<std::size_t>(stop - p)});
      p = skip_blanks(stop);
    }
    entry.value = real;
    if constexpr (!std::is_same_v<V, Real<V>>) {
      if (header_.field == Field::complex) {
        Real<V> imaginary = 0;
        p = skip_blanks(parse_value(p, end, "imaginary part", imaginary));
        entry.value.imag(imaginary);
      }
    }
    if (!ends_entry(*p)) fail_surplus(p);
    return p;
  }

  [[noreturn]] void fail_surplus(const char* p) const {
    throw LineError(message("there is a surplus ", quote(word_at(p)),
                            " after the entry; the banner says ", to_string(header_.layout), " ",
                            to_string(header_.field), ", and each entry has its own line"));
  }

  void place_entries() {
    ArrayCursor cursor = progress_.cursor;
    for (Triplet<V>& entry : entries_) {
      entry.row = cursor.row();
      entry.col = cursor.col();
      cursor.advance();
    }
    progress_.cursor = cursor;
  }

  void check_diagonal() const {
    for (std::size_t k = 0; k < entries_.size(); ++k) {
      const Triplet<V>& entry = entries_[k];
      if (entry.row == entry.col && !fits_diagonal(entry.value, header_.symmetry)) {
        fail(entry_lines_[k],
             message("the diagonal of a ", to_string(header_.symmetry), " matrix must be ",
                     header_.symmetry == Symmetry::hermitian ? "real" : "zero"));
      }
    }
  }

  TextReader& text_;
  const FileHeader header_;
  Progress& progress_;
  const EntrySink<V>& sink_;

  Size number_ = 0;
  TextChunk chunk_;
  std::vector<Triplet<V>> entries_;
  /// Lines count from 0 within the chunk.
  std::vector<std::int32_t> entry_lines_;
  /// The lines that were parsed; a fault lies in the next.
  std::int32_t lines_ = 0;
  std::optional<std::string> fault_;
};

class Reader : public MatrixReader {
 public:
  explicit Reader(TextReader text) : text_(std::move(text)), header_(read_header(text_)) {}

  const std::string& path() const override { return text_.path(); }
  const FileHeader& header() const override { return header_; }
  Size size_line() const override { return text_.line(); }

  void read(const AnyEntrySink& sink, int threads) override {
    Progress progress{size_line(), 0, ArrayCursor(header_)};
    const auto make_parser =
        [&]<class V>(const EntrySink<V>& typed) -> std::unique_ptr<PipelineWorker> {
      return std::make_unique<ChunkParser<V>>(text_, header_, progress, typed);
    };
    try {
      run_pipeline(threads_for(header_.entries, threads),
                   [&] { return std::visit(make_parser, sink); });
    } catch (const LineTooLong&) {
      text_.fail_long_line(progress.lines + 1);
    }
    if (progress.entries < header_.entries) {
      throw FileError(path(), progress.lines,
                      message("the file is truncated: it ends after ", progress.entries, " of the ",
                              header_.entries, " entries that the size line promises"));
    }
  }

 private:
  TextReader text_;
  FileHeader header_;
};

}  // namespace

std::unique_ptr<MatrixReader> open(TextReader text) {
  return std::make_unique<Reader>(std::move(text));
}

}  // namespace rowan::detail::matrix_market
