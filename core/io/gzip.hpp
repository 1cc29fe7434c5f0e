// gzip streams. In a build without zlib, each function throws a FileError that says so.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "core/io/input.hpp"

namespace rowan::detail {

inline constexpr std::string_view gzip_magic = "\x1f\x8b";

/// Whether an output with this name is to be compressed.
inline bool names_gzip(std::string_view path) {
  return path.ends_with(".gz") || path.ends_with(".GZ");
}

/// The unpacked bytes of one gzip member, or of several in a row.
std::unique_ptr<Input> gunzip(std::unique_ptr<Input> packed);

/// Packs one gzip member from pieces that are compressed apart, and so on many threads.
class GzipWriter {
 public:
  /// A piece of the data, compressed.
  struct Piece {
    std::string bytes;
    std::uint32_t checksum = 0;
    Size length = 0;
  };

  /// `path` is for errors.
  explicit GzipWriter(const std::string& path);

  /// The member is `header()`, the `bytes` of each piece as it is counted, and `trailer()`.
  static std::string_view header();
  static Piece compress(std::string_view data);
  void count(const Piece& piece);
  std::string trailer() const;

 private:
  std::uint32_t checksum_ = 0;
  Size length_ = 0;
};

}  // namespace rowan::detail
