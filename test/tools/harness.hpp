// Runs the command in process, on files in a folder of the test's own.
#pragma once

#include <complex>
#include <string>
#include <vector>

#include "test/support.hpp"

namespace rowan::test {

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;

  /// A value of the JSON on standard output, such as "status" or "columns/1/iterations", as text.
  /// Both throw if the JSON is invalid or lacks it.
  std::string text(const std::string& key) const;
  double number(const std::string& key) const;
};

Outcome command(const std::vector<std::string>& args);

testing::AssertionResult contains(const std::string& text, const std::string& part);

/// Succeeds for exit status 2, nothing on standard output, and `words` in the message.
testing::AssertionResult refused(const Outcome& outcome, const std::vector<std::string>& words);

using Values = std::vector<std::complex<double>>;

class CommandTest : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  std::string path(const std::string& name) const { return folder_ + "/" + name; }

  /// Writes "%%MatrixMarket matrix " and `text`, and returns the path.
  std::string matrix(const std::string& name, const std::string& text) const;

  /// Empty if there is no such file.
  std::string contents(const std::string& name) const;

  /// The values of a general array file, column by column, read without the library.
  Values array(const std::string& name) const;

  void expect_array(const std::string& name, const Values& expected, double tolerance = 1e-7) const;

 private:
  std::string folder_;
};

}  // namespace rowan::test
