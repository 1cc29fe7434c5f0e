// rowan convert
#include <algorithm>
#include <cmath>
#include <optional>
#include <ostream>
#include <utility>

#include "rowan/error.hpp"
#include "tools/format.hpp"
#include "tools/inspect.hpp"
#include "tools/output.hpp"
#include "tools/subcommands.hpp"
#include "tools/system.hpp"

namespace rowan::cli {
namespace {

/// From 2⁵³ on, a double may be the rounded form of another integer than the file's.
template <class V>
void check_integers(const std::string& path, const FileHeader& header, const V* values,
                    Size count) {
  if (header.field != Field::integer) return;
  if (std::any_of(values, values + count, [](V value) { return std::abs(value) >= 0x1p53; })) {
    throw ArgumentError(path +
                        ": it holds integers of 2^53 or more, which converting could round; "
                        "to accept that, declare the field real");
  }
}

/// Keeps the file's field and symmetry where the assembled matrix still has them. It may not:
/// duplicates in a pattern add up to 2, and a NaN differs from its mirror image.
template <class Matrix>
WriteOptions write_like(const std::string& path, const Matrix& matrix, const FileHeader& header) {
  if (names_binary(path)) {
    write_binary(path, matrix);
    return {};
  }
  for (const WriteOptions options :
       {WriteOptions{header.symmetry, header.field}, WriteOptions{header.symmetry, Field::real}}) {
    try {
      write_matrix_market(path, matrix, options);
      return options;
    } catch (const ArgumentError&) {
      continue;  // nothing has been written
    }
  }
  write_matrix_market(path, matrix);
  return {};
}

template <class V>
WriteOptions rewrite(std::optional<MatrixFile>& file, const ConvertOptions& options,
                     ProgressLine& progress) {
  const FileHeader header = file->header();
  const auto write = [&](const auto& matrix, const V* values, Size count) {
    // Windows cannot replace an open file, and the output may be the input.
    file.reset();
    check_integers(options.in, header, values, count);
    progress.show("writing the matrix");
    return write_like(options.out, matrix, header);
  };
  if (header.layout == Layout::array) {
    const Dense<const V> a = read_dense<V>(reference_executor(), *file, options.read);
    return write(a, a.data(), a.rows() * a.cols());
  }
  return with_csr<V>(reference_executor(), *file, options.read,
                     [&](const auto& a) { return write(a, a.values().data(), a.nonzeros()); });
}

}  // namespace

void convert(const ConvertOptions& options, const Console& console) {
  check_output_path(options.out);
  console.progress.show("reading the matrix");
  std::optional<MatrixFile> file(std::in_place, options.in);
  const FileHeader header = file->header();
  const bool complex = header.field == Field::complex;
  const WriteOptions written = with_value_type(complex, [&](auto type) {
    return rewrite<typename decltype(type)::type>(file, options, console.progress);
  });
  console.progress.clear();
  console.err << "wrote " << options.out << ": " << shape(header.rows, header.cols) << ", "
              << to_string(header.layout) << ", "
              << to_string(complex ? Field::complex : written.field) << '\n';
}

}  // namespace rowan::cli
