// Files for tests to read and write.
#pragma once

#include <cstring>
#include <filesystem>
#include <string>
#include <vector>

#include "test/support.hpp"

namespace rowan::test {

/// A path from UTF-8.
std::filesystem::path native(const std::string& path);

std::string contents(const std::string& path);

/// Gives each test a folder of its own.
class FileTest : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  std::string path(const std::string& name = "a.mtx") const { return folder_ + "/" + name; }

  /// Writes a file, and returns its path.
  std::string file(const std::string& bytes, const std::string& name = "a.mtx") const;

  /// What the folder holds, sorted.
  std::vector<std::string> names() const;

 private:
  std::string folder_;
};

template <class T>
bool same_bits(const std::vector<T>& a, const std::vector<T>& b) {
  return a.size() == b.size() &&
         (a.empty() || std::memcmp(a.data(), b.data(), a.size() * sizeof(T)) == 0);
}

template <class V, class I>
bool same_bits(const Csr<V, I>& a, const Csr<V, I>& b) {
  return a.cols() == b.cols() && a.row_offsets().to_vector() == b.row_offsets().to_vector() &&
         a.col_indices().to_vector() == b.col_indices().to_vector() &&
         same_bits(a.values().to_vector(), b.values().to_vector());
}

}  // namespace rowan::test
