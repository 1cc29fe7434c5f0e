// A file's bytes from start to end. Nothing seeks, so pipes work.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "rowan/types.hpp"

namespace rowan::detail {

/// A stream of bytes. Its failures are FileErrors.
class Input {
 public:
  explicit Input(std::string path) : path_(std::move(path)) {}
  virtual ~Input() = default;

  const std::string& path() const { return path_; }

  /// Returns how many bytes it read: fewer than `count` only at the end.
  std::size_t read(char* target, std::size_t count);

  /// Up to `count` of the next bytes, which stay unread.
  std::string_view peek(std::size_t count);

  /// The length of the whole stream, if it is known in advance.
  virtual std::optional<Size> size() const { return std::nullopt; }

 private:
  /// As `read`.
  virtual std::size_t produce(char* target, std::size_t count) = 0;

  std::string path_;
  std::string peeked_;
};

/// The contents of a file, unpacked if it is a gzip stream.
std::unique_ptr<Input> open_input(const std::string& path);

}  // namespace rowan::detail
