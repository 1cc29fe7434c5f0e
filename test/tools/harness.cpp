#include "test/tools/harness.hpp"

#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <random>
#include <sstream>

#include "tools/command.hpp"

namespace rowan::test {
namespace {

std::filesystem::path native(const std::string& path) {
  return std::u8string(path.begin(), path.end());
}

nlohmann::json lookup(const std::string& text, const std::string& key) {
  return nlohmann::json::parse(text).at(nlohmann::json::json_pointer("/" + key));
}

}  // namespace

std::string Outcome::text(const std::string& key) const {
  const nlohmann::json value = lookup(out, key);
  return value.is_string() ? value.get<std::string>() : value.dump();
}

double Outcome::number(const std::string& key) const { return lookup(out, key).get<double>(); }

Outcome command(const std::vector<std::string>& args) {
  std::ostringstream out;
  std::ostringstream err;
  const int status = cli::run(args, out, err);
  return {status, out.str(), err.str()};
}

testing::AssertionResult contains(const std::string& text, const std::string& part) {
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << '"' << text << "\" lacks \"" << part << '"';
}

testing::AssertionResult refused(const Outcome& outcome, const std::vector<std::string>& words) {
  if (outcome.status != 2 || !outcome.out.empty()) {
    return testing::AssertionFailure() << "status " << outcome.status << ": " << outcome.out;
  }
  for (const std::string& word : words) {
    if (const auto found = contains(outcome.err, word); !found) return found;
  }
  return testing::AssertionSuccess();
}

void CommandTest::SetUp() {
  const std::u8string temporary = std::filesystem::temp_directory_path().u8string();
  folder_ = std::string(temporary.begin(), temporary.end()) + "/rowan-command-" +
            std::to_string(std::random_device()());
  ASSERT_TRUE(std::filesystem::create_directory(native(folder_)));
}

void CommandTest::TearDown() { std::filesystem::remove_all(native(folder_)); }

std::string CommandTest::matrix(const std::string& name, const std::string& text) const {
  std::ofstream(native(path(name)), std::ios::binary) << "%%MatrixMarket matrix " << text;
  return path(name);
}

std::string CommandTest::contents(const std::string& name) const {
  std::ostringstream text;
  text << std::ifstream(native(path(name)), std::ios::binary).rdbuf();
  return text.str();
}

Values CommandTest::array(const std::string& name) const {
  std::istringstream text(contents(name));
  std::string banner;
  std::getline(text, banner);
  EXPECT_TRUE(contains(banner, "array")) << name;
  const bool complex = banner.find("complex") != std::string::npos;
  std::size_t rows = 0;
  std::size_t cols = 0;
  text >> rows >> cols;
  Values values;
  for (std::string re, im = "0"; text >> re && (!complex || text >> im);) {
    values.emplace_back(std::strtod(re.c_str(), nullptr), std::strtod(im.c_str(), nullptr));
  }
  EXPECT_EQ(values.size(), rows * cols) << name;
  return values;
}

void CommandTest::expect_array(const std::string& name, const Values& expected,
                               double tolerance) const {
  const Values values = array(name);
  ASSERT_EQ(values.size(), expected.size());
  for (std::size_t k = 0; k < values.size(); ++k) {
    EXPECT_LE(std::abs(values[k] - expected[k]), tolerance) << "entry " << k << " is " << values[k];
  }
}

}  // namespace rowan::test
