#include "test/io/files.hpp"

#include <algorithm>
#include <fstream>
#include <random>
#include <sstream>

namespace rowan::test {

namespace fs = std::filesystem;

namespace {

std::string utf8(const fs::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

}  // namespace

fs::path native(const std::string& path) { return {std::u8string(path.begin(), path.end())}; }

std::string contents(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(native(path), std::ios::binary).rdbuf();
  return text.str();
}

void FileTest::SetUp() {
  const fs::path folder =
      fs::temp_directory_path() / ("rowan-io-" + std::to_string(std::random_device()()));
  ASSERT_TRUE(fs::create_directory(folder));
  folder_ = utf8(folder);
}

void FileTest::TearDown() {
  if (!folder_.empty()) fs::remove_all(native(folder_));
}

std::string FileTest::file(const std::string& bytes, const std::string& name) const {
  // Some file systems flush a file that is truncated and written again.
  fs::remove(native(path(name)));
  std::ofstream(native(path(name)), std::ios::binary) << bytes;
  return path(name);
}

std::vector<std::string> FileTest::names() const {
  std::vector<std::string> found;
  for (const auto& entry : fs::directory_iterator(native(folder_))) {
    found.push_back(utf8(entry.path().filename()));
  }
  std::sort(found.begin(), found.end());
  return found;
}

}  // namespace rowan::test
