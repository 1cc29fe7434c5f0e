// The Matrix Market format: a banner, comments, a size line, and one entry a line.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "core/io/reader.hpp"
#include "core/io/text.hpp"
#include "rowan/io.hpp"

namespace rowan::detail::matrix_market {

/// Whether a text that starts so can be of this format.
bool recognises(std::string_view start);

/// Reads up to and including the size line. Throws FileError.
FileHeader read_header(TextReader& text);

/// The banner and the size line.
std::string format_header(const FileHeader& header);

/// Reads the header. Throws FileError.
std::unique_ptr<MatrixReader> open(TextReader text);

/// The row at which an array file starts column `col`.
inline Size first_listed_row(Size col, Symmetry symmetry) {
  if (symmetry == Symmetry::general) return 0;
  return symmetry == Symmetry::skew_symmetric ? col + 1 : col;
}

/// The number of values in an array file. `rows * cols` must fit.
inline Size array_entries(Size rows, Size cols, Symmetry symmetry) {
  if (symmetry == Symmetry::general) return rows * cols;
  return rows * (rows - 1) / 2 + (symmetry == Symmetry::skew_symmetric ? 0 : rows);
}

/// Walks an array file's positions, column by column.
class ArrayCursor {
 public:
  explicit ArrayCursor(const FileHeader& header)
      : rows_(header.rows), symmetry_(header.symmetry), row_(first_listed_row(0, symmetry_)) {}

  Size row() const { return row_; }
  Size col() const { return col_; }

  void advance() {
    if (++row_ >= rows_) row_ = first_listed_row(++col_, symmetry_);
  }

 private:
  Size rows_;
  Symmetry symmetry_;
  Size row_;
  Size col_ = 0;
};

}  // namespace rowan::detail::matrix_market
