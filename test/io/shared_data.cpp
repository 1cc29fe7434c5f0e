// Other people's files, against the figures that their lists give.
#include <cmath>
#include <complex>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "test/io/files.hpp"

namespace rowan::test {
namespace {

using Complex = std::complex<double>;
using Row = std::map<std::string, std::string>;

#ifdef ROWAN_TEST_ZLIB
constexpr bool have_zlib = true;
#else
constexpr bool have_zlib = false;
#endif

/// The rows of a tab-separated table, by the names in its first line.
std::vector<Row> table(const std::string& path) {
  std::istringstream lines(contents(path));
  std::vector<Row> rows;
  std::string heading;
  std::getline(lines, heading);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream names(heading);
    std::istringstream cells(line);
    Row& row = rows.emplace_back();
    for (std::string name; std::getline(names, name, '\t');) std::getline(cells, row[name], '\t');
  }
  return rows;
}

void expect_figures(const MatrixFile& file, const Row& row) {
  const auto a = read_csr<Complex>(reference(), file);
  EXPECT_EQ(std::to_string(a.rows()), row.at("rows"));
  EXPECT_EQ(std::to_string(a.cols()), row.at("cols"));
  if (row.at("nonzeros") != "-") {
    EXPECT_EQ(std::to_string(a.nonzeros()), row.at("nonzeros"));
  }
  if (row.at("frobenius_norm") == "-") return;
  double squares = 0;
  for (const Complex value : a.values().to_vector()) squares += std::norm(value);
  const double expected = std::stod(row.at("frobenius_norm"));
  if (std::isinf(expected)) {
    EXPECT_EQ(squares, expected);
  } else {
    EXPECT_NEAR(std::sqrt(squares), expected, 1e-11 * expected);
  }
}

TEST(SharedData, MatricesHaveTheManifestsFigures) {
  const auto folder = shared_folder("matrices");
  if (!folder) GTEST_SKIP() << "the shared matrices are absent";
  if (!have_zlib) GTEST_SKIP() << "the shared matrices need zlib";
  const auto rows = table(*folder + "/manifest.tsv");
  EXPECT_FALSE(rows.empty());
  for (const Row& row : rows) {
    SCOPED_TRACE(row.at("name"));
    const MatrixFile file(*folder + "/" + row.at("name") + ".mtx.gz");
    EXPECT_EQ(to_string(file.header().field), row.at("field"));
    EXPECT_EQ(to_string(file.header().symmetry), row.at("symmetry"));
    expect_figures(file, row);
  }
}

TEST(SharedData, FormatCasesDoWhatTheirListSays) {
  const auto folder = shared_folder("formats");
  if (!folder) GTEST_SKIP() << "the shared format cases are absent";
  int cases = 0;
  for (const Row& row : table(*folder + "/cases.tsv")) {
    const std::string& name = row.at("file");
    if (!have_zlib && name.ends_with(".gz")) continue;
    SCOPED_TRACE(name);
    ++cases;
    const std::string path = *folder + "/" + name;
    ASSERT_TRUE(std::filesystem::exists(native(path)));
    try {
      expect_figures(MatrixFile(path), row);
      EXPECT_NE(row.at("expect"), "error");
    } catch (const FileError& error) {
      EXPECT_NE(row.at("expect"), "read") << error.what();
    }
  }
  EXPECT_GT(cases, 0);
}

}  // namespace
}  // namespace rowan::test
