#include "core/io/harwell_boeing.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <limits>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/base/message.hpp"
#include "core/io/fortran.hpp"
#include "core/matrix/symmetry.hpp"
#include "rowan/error.hpp"

namespace rowan::detail::harwell_boeing {
namespace {

using fortran::Format;
using fortran::ListReader;
using fortran::words_of;

constexpr std::size_t entries_per_batch = std::size_t{1} << 15;

/// The outermost parentheses of a line, each with its contents.
std::vector<std::string_view> groups_of(std::string_view line) {
  std::vector<std::string_view> groups;
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t k = 0; k < line.size(); ++k) {
    if (line[k] == '(') {
      if (depth == 0) start = k;
      ++depth;
    } else if (line[k] == ')' && depth > 0) {
      if (depth == 1) groups.push_back(line.substr(start, k + 1 - start));
      --depth;
    }
  }
  return groups;
}

class Reader : public MatrixReader {
 public:
  explicit Reader(TextReader text) : text_(std::move(text)) {
    header_line();
    parse_line_counts(words_of(header_line()));
    parse_sizes(words_of(header_line()));
    parse_formats(groups_of(header_line()));
    if (has_right_hand_sides_) {
      const auto words = words_of(header_line());
      const char type = words.empty() ? ' ' : to_upper(words[0][0]);
      if (type != 'F' && type != 'M') {
        fail("line 2 promises right-hand sides, so this line must start with their type, F or M");
      }
    }
  }

  const std::string& path() const override { return text_.path(); }
  const FileHeader& header() const override { return header_; }
  Size size_line() const override { return 3; }

  double scratch_bytes() const override {
    return (static_cast<double>(header_.cols) + static_cast<double>(header_.entries)) *
           sizeof(Size);
  }

  void read(const AnyEntrySink& sink, int /*threads*/) override {
    read_rows(sink, {0, header_.rows});
  }

  void read_rows(const AnyEntrySink& sink, IndexRange wanted) override {
    const std::deque<Size> pointers = read_pointers();
    const std::deque<Size> rows = read_indices(pointers, wanted);
    std::visit([&](const auto& typed) { read_values(pointers, rows, typed); }, sink);
    // Always to the end, where a gzip stream has its checksum.
    while (const auto line = text_.next_line()) {
      if (!has_right_hand_sides_ && !words_of(*line).empty()) {
        fail(message("the file goes on after the ", header_.entries,
                     " entries that its header promises, with ", quote(*line)));
      }
    }
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    throw FileError(path(), text_.line(), cause);
  }

  std::string_view header_line() {
    const auto line = text_.next_line();
    if (!line) fail("the file is truncated: it ends inside its header");
    return *line;
  }

  Size parse_count(std::string_view what, std::string_view word) const {
    const auto count = fortran::parse_integer(word);
    if (!count || *count < 0 || *count > std::numeric_limits<Size>::max() / 2) {
      fail(message("the number of ", what, ", ", quote(word),
                   ", is negative, too large, or not a whole number"));
    }
    return *count;
  }

  /// The other counts follow from the sizes and the formats, and writers often get them wrong.
  void parse_line_counts(const std::vector<std::string_view>& words) {
    has_right_hand_sides_ = words.size() > 4 && parse_count("right-hand-side lines", words[4]) > 0;
  }

  void parse_type(std::string_view word) {
    const auto choose = [&](std::size_t place, std::string_view letters) {
      const std::size_t found =
          word.size() == 3 ? letters.find(to_upper(word[place])) : std::string_view::npos;
      if (found == std::string_view::npos) {
        fail(message("the matrix type ", quote(word), " is unknown: its letter ", place + 1,
                     " must be one of ", letters));
      }
      return found;
    };
    // Q is a pattern whose values lie in another file.
    constexpr std::array fields{Field::real, Field::integer, Field::complex, Field::pattern,
                                Field::pattern};
    constexpr std::array symmetries{Symmetry::general, Symmetry::general, Symmetry::symmetric,
                                    Symmetry::skew_symmetric, Symmetry::hermitian};
    header_.field = fields[choose(0, "RICPQ")];
    header_.symmetry = symmetries[choose(1, "URSZH")];
    if (choose(2, "AE") != 0) {
      fail(message("the type ", quote(word),
                   " is elemental, and only assembled matrices are supported"));
    }
    if (header_.symmetry == Symmetry::hermitian && header_.field != Field::complex) {
      header_.symmetry = Symmetry::symmetric;
    }
    if (header_.symmetry == Symmetry::skew_symmetric && header_.field == Field::pattern) {
      fail("a pattern cannot be skew-symmetric");
    }
  }

  void parse_sizes(const std::vector<std::string_view>& words) {
    if (words.size() < 4) fail("this line needs a type and the rows, columns and entries");
    parse_type(words[0]);
    header_.rows = parse_count("rows", words[1]);
    header_.cols = parse_count("columns", words[2]);
    header_.entries = parse_count("entries", words[3]);
    if (header_.symmetry != Symmetry::general && header_.rows != header_.cols) {
      fail(message("a ", to_string(header_.symmetry), " matrix must be square, not ",
                   Shape{header_.rows, header_.cols}));
    }
    // No pointer or index is shorter than a digit.
    if (const auto bytes = text_.size(); bytes && header_.cols + header_.entries > *bytes) {
      fail(message("the header promises ", header_.cols, " columns and ", header_.entries,
                   " entries, more than a file of ", *bytes,
                   " bytes can hold: it is truncated, or the header is wrong"));
    }
  }

  void parse_formats(const std::vector<std::string_view>& groups) {
    const auto parse = [&](std::size_t place, std::string_view what, bool integer) {
      if (place >= groups.size()) fail(message("the Fortran format of the ", what, " is missing"));
      const auto format = fortran::parse_format(groups[place]);
      if (!format || (integer && format->letter != 'I')) {
        fail(message("the format ", quote(groups[place]), " of the ", what,
                     " is not supported: it must be like ", integer ? "(16I5)" : "(4E20.12)"));
      }
      return *format;
    };
    pointer_format_ = parse(0, "column pointers", true);
    index_format_ = parse(1, "row indices", true);
    if (header_.field == Field::pattern) return;
    value_format_ = parse(2, "values", false);
    if (header_.field == Field::integer && value_format_.letter != 'I') header_.field = Field::real;
  }

  // Deques grow with what the file really holds, and never need twice their size to do so.
  std::deque<Size> read_pointers() {
    ListReader list(text_, pointer_format_, header_.cols + 1, "column pointer");
    std::deque<Size> pointers;
    const Size last = header_.entries + 1;
    for (Size col = 0; col <= header_.cols; ++col) {
      const Size pointer = list.next_integer();
      if (col == 0 && pointer != 1) list.fail("is the first, and must be 1");
      if (col > 0 && pointer <= pointers.back()) list.fail("is below the one before it");
      if (pointer > last) list.fail(message("is beyond the ", header_.entries, " entries"));
      if (col == header_.cols && pointer != last) {
        list.fail(message("is the last, and must be ", last, " for ", header_.entries, " entries"));
      }
      pointers.push_back(pointer - 1);
    }
    return pointers;
  }

  /// The entries' rows. A run of n entries that are not wanted is one element, -n.
  std::deque<Size> read_indices(const std::deque<Size>& pointers, IndexRange wanted) {
    ListReader list(text_, index_format_, header_.entries, "row index");
    std::deque<Size> rows;
    auto col_end = pointers.begin() + 1;
    for (Size k = 0, col = 0; k < header_.entries; ++k) {
      for (; *col_end == k; ++col_end) ++col;
      const Size row = list.next_integer();
      if (row < 1 || row > header_.rows) {
        list.fail(
            message("is out of range: indices count from 1, and the header allows ", header_.rows));
      }
      if (holds(wanted, row - 1) || (header_.symmetry != Symmetry::general && holds(wanted, col))) {
        rows.push_back(row - 1);
      } else if (!rows.empty() && rows.back() < 0) {
        --rows.back();
      } else {
        rows.push_back(-1);
      }
    }
    return rows;
  }

  template <class V>
  void read_values(const std::deque<Size>& pointers, const std::deque<Size>& rows,
                   const EntrySink<V>& sink) {
    const bool complex = header_.field == Field::complex;
    ListReader list(text_, value_format_, header_.entries * (complex ? 2 : 1), "value");
    std::vector<Triplet<V>> batch;
    auto col_end = pointers.begin() + 1;
    Size col = 0;
    Size k = 0;
    const auto next_value = [&] {
      V value = header_.field == Field::pattern ? Real<V>{1} : list.next_real<Real<V>>();
      if constexpr (!std::is_same_v<V, Real<V>>) {
        if (complex) value.imag(list.next_real<Real<V>>());
      }
      ++k;
      return value;
    };
    for (const Size row : rows) {
      for (Size skipped = row; skipped < 0; ++skipped) next_value();
      if (row < 0) continue;
      for (; *col_end <= k; ++col_end) ++col;
      const V value = next_value();
      if (row == col && !fits_diagonal(value, header_.symmetry)) {
        list.fail(message("lies on the diagonal of a ", to_string(header_.symmetry),
                          " matrix, which must be ",
                          header_.symmetry == Symmetry::hermitian ? "real" : "zero"));
      }
      batch.push_back({row, col, value});
      if (batch.size() == entries_per_batch) {
        sink(k, batch);
        batch.clear();
      }
    }
    if (!batch.empty()) sink(k, batch);
  }

  TextReader text_;
  FileHeader header_;
  bool has_right_hand_sides_ = false;
  Format pointer_format_;
  Format index_format_;
  Format value_format_;
};

}  // namespace

bool recognises(std::string_view start) {
  const auto pop_line = [&] {
    const std::string_view line = start.substr(0, start.find_first_of("\r\n"));
    start.remove_prefix(line.size());
    start.remove_prefix(start.starts_with("\r\n") ? 2 : std::min<std::size_t>(start.size(), 1));
    return line;
  };
  const bool banner = pop_line().starts_with('%');
  const auto counts = words_of(pop_line());
  const auto sizes = words_of(pop_line());
  const auto is_count = [](std::string_view word) {
    return fortran::parse_integer(word).has_value();
  };
  const auto is_letter = [](char c) { return to_upper(c) >= 'A' && to_upper(c) <= 'Z'; };
  // A Matrix Market file may have three numbers in its second line too.
  return counts.size() >= (banner ? 4U : 3U) &&
         std::all_of(counts.begin(), counts.end(), is_count) && !sizes.empty() &&
         sizes[0].size() == 3 && std::all_of(sizes[0].begin(), sizes[0].end(), is_letter);
}

std::unique_ptr<MatrixReader> open(TextReader text) {
  return std::make_unique<Reader>(std::move(text));
}

}  // namespace rowan::detail::harwell_boeing
