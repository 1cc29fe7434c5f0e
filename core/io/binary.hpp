// Rowan's binary format: a header, the arrays as they lie in memory, and a checksum.
// docs/files.md gives every byte.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/checksum.hpp"
#include "core/io/input.hpp"
#include "core/io/reader.hpp"

namespace rowan::detail::binary {

enum class Kind : std::uint8_t { csr = 1, dense = 2 };

/// The type of a real value, or of each part of a complex one. 3 is kept for half, and 4 for
/// bfloat16.
enum class Scalar : std::uint8_t { float32 = 1, float64 = 2 };

/// The first bytes of a file, as they lie there.
struct Header {
  std::array<char, 8> signature{'\x89', 'R', 'O', 'W', 'A', 'N', '\r', '\n'};
  std::uint32_t version = 1;
  Kind kind = Kind::csr;
  Scalar scalar = Scalar::float32;
  /// 2 for complex values.
  std::uint8_t parts = 1;
  std::uint8_t index_bytes = 0;
  Size rows = 0;
  Size cols = 0;
  Size entries = 0;
  std::array<std::uint64_t, 2> reserved{};
  std::uint64_t checksum = 0;
};
static_assert(sizeof(Header) == 64);

/// Each array starts at a multiple of this, so that a program can map the file into memory.
inline constexpr Size alignment = 64;

inline Size padding_after(Size bytes) { return (alignment - bytes % alignment) % alignment; }

inline Size value_bytes(const Header& header) {
  return header.parts * Size{header.scalar == Scalar::float32 ? 4 : 8};
}

template <class T>
std::string_view bytes_of(const T* data, Size count) {
  return {reinterpret_cast<const char*>(data), static_cast<std::size_t>(count) * sizeof(T)};
}

/// What `header.checksum` must be.
std::uint64_t checksum_of(const Header& header);

/// Throws FileError on a big-endian host.
void require_little_endian(const std::string& path);

/// Whether a file that starts so is of this format, perhaps with a damaged signature.
bool recognises(std::string_view start);

/// Reads and checks the header, and the file's length if that is known. Throws FileError.
Header read_header(Input& input);

/// Beside the entries one by one, it offers what makes the format fast: whole arrays.
/// Whatever else is wrong with a file, a checksum that does not match is reported first.
class Reader final : public MatrixReader {
 public:
  explicit Reader(std::unique_ptr<Input> input);

  const std::string& path() const override { return input_->path(); }
  const FileHeader& header() const override { return header_; }
  Size size_line() const override { return 0; }

  /// Requires a dense file. The entries come row by row.
  void read(const AnyEntrySink& sink, int threads) override;

  void read_rows(const AnyEntrySink& sink, IndexRange rows) override;

  /// Requires a sparse file whose sizes fit I. Returns only if the pattern is valid.
  template <class V, class I>
  void read_csr(I* row_offsets, I* col_indices, V* values, int threads) {
    read_pattern(row_offsets, col_indices, threads);
    read_values(values, header_.entries, threads);
    read_end();
    check_pattern(row_offsets, col_indices, threads);
    if (too_large_) fail_too_large(row_of(row_offsets, *too_large_), col_indices[*too_large_]);
  }

  /// Requires a dense file.
  template <class V>
  void read_dense(V* values, int threads) {
    read_values(values, header_.entries, threads);
    read_dense_end();
  }

 private:
  /// Converts `count` elements, and returns the position of the first that does not fit, or
  /// `count`. Null stands for a plain copy.
  using Convert = Size (*)(const char* from, char* to, Size count);
  class PieceReader;

  void read_bytes(char* target, Size count);
  void read_padding();
  std::optional<Size> read_array(void* target, Size count, Size stored_bytes, Size target_bytes,
                                 Convert convert, int threads);
  template <class I>
  void read_pattern(I* row_offsets, I* col_indices, int threads);
  /// Reads a list of `count` indices, and returns some of them.
  std::vector<Size> read_some_indices(Size count, IndexRange kept);
  template <class V>
  void read_sparse_rows(const EntrySink<V>& sink, IndexRange rows);
  /// Reads the next `count` values.
  template <class V>
  void read_values(V* values, Size count, int threads);
  void read_end();
  void read_dense_end();

  template <class I>
  void check_pattern(const I* row_offsets, const I* col_indices, int threads) const;
  template <class I>
  Size row_of(const I* row_offsets, Size entry) const;
  [[noreturn]] void fail_too_large(Size row, Size col) const;

  std::unique_ptr<Input> input_;
  Header stored_;
  FileHeader header_;
  Checksum checksum_;
  Size position_ = sizeof(Header);
  Size values_read_ = 0;
  /// The first value that the target type cannot hold.
  std::optional<Size> too_large_;
  bool index_too_large_ = false;
};

}  // namespace rowan::detail::binary
