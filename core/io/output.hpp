// A file that appears whole or not at all.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "core/io/system.hpp"

namespace rowan::detail {

/// Writes beside the target, and takes its place in `commit`; without that, the target stays as it
/// was. A symbolic link stays, and its target is replaced. What is not a regular file, such as a
/// pipe or /dev/stdout, is written directly. Every failure is a FileError.
class OutputFile {
 public:
  ROWAN_API explicit OutputFile(std::string path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ROWAN_API ~OutputFile();

  ROWAN_API void write(std::string_view bytes);
  ROWAN_API void commit();

 private:
  void open_temporary();

  std::string path_;
  std::filesystem::path target_;
  /// Empty when the target is written directly, and after `commit`.
  std::filesystem::path temporary_;
  File file_;
};

}  // namespace rowan::detail
