#include <cmath>
#include <complex>
#include <limits>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "test/io/files.hpp"

namespace rowan::test {
namespace {

using Complex = std::complex<double>;

std::string banner(const std::string& words) { return "%%MatrixMarket matrix " + words + "\n"; }
std::string general(const std::string& rest) { return banner("coordinate real general") + rest; }

std::string replaced(const std::string& text, char old, const std::string& with) {
  std::string result;
  for (const char c : text) result += c == old ? with : std::string(1, c);
  return result;
}

class Read : public FileTest {
 protected:
  /// Both readers give `expected`, row by row, on every executor.
  template <class V = double>
  void expect_reads(const std::string& text, const std::vector<V>& expected) const {
    SCOPED_TRACE(text.substr(0, 200));
    const std::string name = file(text);
    on_each_executor([&](const Executor& exec) {
      const auto dense = read_dense<V>(exec, name);
      EXPECT_EQ(dense.executor().name(), exec.name());
      EXPECT_EQ(dense.to_vector(), expected);
      const auto a = read_csr<V>(exec, name).to(reference());
      std::vector<V> filled(static_cast<std::size_t>(a.rows() * a.cols()));
      const int* const offsets = a.row_offsets().data();
      for (Size i = 0; i < a.rows(); ++i) {
        for (Size k = offsets[i]; k < offsets[i + 1]; ++k) {
          filled.data()[i * a.cols() + a.col_indices().data()[k]] = a.values().data()[k];
        }
      }
      EXPECT_EQ(filled, expected);
    });
  }

  /// Both readers name the file, the line and the cause.
  template <class V = double>
  void expect_error(const std::string& text, Size line, const std::string& cause,
                    const ReadOptions& options = {}) const {
    SCOPED_TRACE(text.substr(0, 200));
    const std::string name = file(text);
    const std::string place = name + (line > 0 ? ":" + std::to_string(line) : "") + ": ";
    EXPECT_TRUE(
        throws<FileError>([&] { read_csr<V, Size>(reference(), name, options); }, {place, cause}));
    EXPECT_TRUE(
        throws<FileError>([&] { read_dense<V>(reference(), name, options); }, {place, cause}));
  }

  template <class V = double>
  V value_of(const std::string& word) const {
    return read_dense<V>(reference(), file(general("1 1 1\n1 1 " + word + "\n"))).data()[0];
  }
};

TEST_F(Read, ExpandsEachSymmetryInBothLayouts) {
  expect_reads(general("2 3 3\n2 3 5\n1 2 1\n2 3 2\n"), {0, 1, 0, 0, 0, 7});
  expect_reads(banner("array real general") + "2 3\n1\n2\n3\n4\n5\n6\n", {1, 3, 5, 2, 4, 6});
  expect_reads(banner("coordinate pattern symmetric") + "2 2 2\n2 1\n2 2\n", {0, 1, 1, 1});
  expect_reads(banner("array integer symmetric") + "3 3\n1\n2\n3\n4\n5\n6\n",
               {1, 2, 3, 2, 4, 5, 3, 5, 6});
  expect_reads(banner("coordinate real skew-symmetric") + "2 2 2\n2 1 3\n1 1 0\n", {0, -3, 3, 0});
  expect_reads(banner("array real skew-symmetric") + "3 3\n1\n2\n3\n",
               {0, -1, -2, 1, 0, -3, 2, 3, 0});
  expect_reads(banner("array real skew-symmetric") + "1 1\n", {0});
  expect_reads<Complex>(banner("coordinate complex hermitian") + "2 2 1\n2 1 1 2\n",
                        {0, {1, -2}, {1, 2}, 0});
  expect_reads<Complex>(banner("coordinate complex symmetric") + "2 2 1\n2 1 1 2\n",
                        {0, {1, 2}, {1, 2}, 0});
  expect_reads<Complex>(banner("array complex hermitian") + "2 2\n5 0\n1 2\n6 0\n",
                        {5, {1, -2}, {1, 2}, 6});
  expect_reads<Complex>(general("1 1 1\n1 1 4\n"), {4});
  expect_reads(general("0 4 0\n"), {});
  expect_reads(banner("array real general") + "3 0\n", {});
}

TEST_F(Read, KeepsZerosOfCoordinatesButNotOfAnArray) {
  EXPECT_EQ(read_csr<double>(reference(), file(general("2 1 2\n1 1 0\n2 1 3\n"))).nonzeros(), 2);
  EXPECT_EQ(
      read_csr<double>(reference(), file(banner("array real general") + "2 1\n0\n3\n")).nonzeros(),
      1);
}

TEST_F(Read, TakesEitherTriangleButNotAnEntryInBoth) {
  const std::string symmetric = banner("coordinate real symmetric");
  expect_reads(symmetric + "3 3 3\n1 2 1\n3 1 2\n3 1 4\n", {0, 1, 6, 1, 0, 0, 6, 0, 0});
  expect_error(symmetric + "2 2 2\n1 2 5\n2 1 5\n", 0, "(1, 2) is given in both triangles");
}

TEST_F(Read, TakesFilesAsPeopleSaveThem) {
  const std::string clean = general("% a comment\n2 2 2\n1 1 1.5\n2 1 -1000\n");
  const std::vector<std::string> forms{
      replaced(clean, '\n', "\r\n"),
      replaced(clean, '\n', "\r"),
      replaced(clean, '\n', " \t\n\n  "),
      replaced(clean, '\n', "\n % \xc3\xa9\n"),
      replaced(clean, '\n', " % note\n"),
      replaced(clean, ' ', "\t \t"),
      "\xef\xbb\xbf" + clean,
      "\n% saved by hand\n" + clean,
      clean.substr(0, clean.size() - 1),
      "%%matrixMARKET MATRIX Coordinate REAL General\n+2 2 2\n+1 01 +1.5\n2 1 -1.0D+03\n",
      general("2 2 2\n1 0000000000000000000001 .15E1\n2 1 -1.d3"),
      general("%" + std::string(3000000, 'x') + "\n2 2 2\n1 1 1.5\n2 1 -1000\n")};
  for (const std::string& form : forms) expect_reads(form, {1.5, 0, -1000, 0});

  std::string little = "\xff\xfe";
  std::string big = "\xfe\xff";
  // U+010A holds the byte of a line feed.
  for (const char16_t unit : u"%\u010a 1\n" + std::u16string(clean.begin(), clean.end())) {
    little += {static_cast<char>(unit & 255), static_cast<char>(unit >> 8)};
    big += {static_cast<char>(unit >> 8), static_cast<char>(unit & 255)};
  }
  expect_reads(little, {1.5, 0, -1000, 0});
  expect_reads(big, {1.5, 0, -1000, 0});
  expect_error(little + "1", 0, "UTF-16");
}

TEST_F(Read, RoundsOnceFromAllDigits) {
  EXPECT_EQ(value_of("0.1000000000000000055511151231257827021181583404541015625"), 0.1);
  EXPECT_EQ(value_of("9007199254740993.00000000000000000000001"), 9007199254740994.0);
  EXPECT_EQ(value_of("9007199254740993." + std::string(2000000, '0') + "1"), 9007199254740994.0);
  // Rounding to double first would make this a tie, which goes down.
  EXPECT_EQ(value_of<float>("16777217.0000000000001"), 16777218.0F);
}

TEST_F(Read, TellsUnderflowFromOverflow) {
  EXPECT_EQ(value_of("5e-324"), std::numeric_limits<double>::denorm_min());
  EXPECT_EQ(value_of("3e-400"), 0);
  EXPECT_EQ(value_of("1e-99999999999999999999"), 0);
  EXPECT_EQ(value_of("0." + std::string(500, '0') + "1e100"), 0);
  EXPECT_TRUE(std::signbit(value_of("-3D-400")));
  EXPECT_EQ(value_of<float>("1e-60"), 0);
  EXPECT_EQ(value_of("-Infinity"), -std::numeric_limits<double>::infinity());
  EXPECT_TRUE(std::isnan(value_of("NaN")));
  expect_error(general("1 1 1\n1 1 2e400\n"), 3, "too large for double");
  expect_error(general("1 1 1\n1 1 -1" + std::string(500, '0') + "e-100\n"), 3, "too large");
  expect_error<float>(general("1 1 1\n1 1 7e39\n"), 3, "too large for float");
  expect_error(general("1 2 2\n1 2 1e308\n1 2 1e308\n"), 0, "(1, 2) is given more than once");
}

TEST_F(Read, RefusesAFaultyHeader) {
  expect_error("", 0, "empty");
  expect_error("2 2 1\n1 1 1\n", 1, "banner");
  expect_error("% comment\n2 2 1\n1 1 1\n", 2, "banner");
  expect_error("PK\x03\x04", 0, "zip archive");
  expect_error(banner("coordinate real") + "1 1 0\n", 1, "five words");
  expect_error(banner("array real general x"), 1, "surplus 'x'");
  expect_error(replaced(general("1 1 0\n"), ' ', "\xc2\xa0"), 1, "no-break space");
  expect_error(banner("sparse real general"), 1, "'sparse'");
  expect_error(banner("array pattern general"), 1, "pattern");
  expect_error(general("% nothing\n"), 2, "before the size line");
  expect_error(general("2 2\n"), 2, "three numbers");
  expect_error(general("2 -2 0\n"), 2, "negative");
  expect_error(general("2 2 1.5\n"), 2, "whole number");
  expect_error(general("99999999999999999999 2 0\n"), 2, "too large");
  expect_error(banner("coordinate real symmetric") + "3 2 0\n", 2, "square");
  expect_error(banner("coordinate complex general") + "1 1 1\n1 1 1 0\n", 0, "complex");
  EXPECT_TRUE(throws<FileError>([&] { MatrixFile{path("absent")}; }, {"absent", "cannot open"}));
  EXPECT_TRUE(throws<FileError>([&] { MatrixFile{path(".")}; }, {"directory"}));
}

TEST_F(Read, RefusesAFaultyEntry) {
  const std::map<std::string, std::string> causes{
      {"3 1 1", "row index '3' is out of range"},
      {"1 0 1", "column index '0' is out of range"},
      {"-1 1 1", "out of range"},
      {"18446744073709551617 1 1", "out of range"},
      {"1 1.5", "column index '1.5' is not a whole number"},
      {"1,1,1", "blanks"},
      {"1 1 1,5", "decimal comma"},
      {"1 1", "value is missing"},
      {"1 1 1 0", "surplus '0'"},
      {"1 1 1e", "not a number"},
      {"1 1 1.5-100", "not a number"},
      {"1 1 5%", "not a number"},
      {"1 1 +-1", "not a number"},
      {"1 1 0x10", "not a number"},
      {std::string("1 1 1\0", 6), "'1\\x00'"}};
  for (const auto& [entry, cause] : causes) {
    expect_error(general("2 2 2\n2 2 1\n\n" + entry + "\n"), 5, cause);
  }
  expect_error(general("2 2 3\n1 1 1\n2 2 1\n"), 4, "after 2 of the 3 entries");
  expect_error(general("2 2 1\n1 1 1\n%\n2 2 1\n2 2 x\n"), 5, "more entries than the 1");
  expect_error(banner("array real general") + "1 1\n1\n2\n", 4, "more entries");
  expect_error(banner("coordinate pattern general") + "1 1 1\n1 1 7\n", 3, "surplus '7'");
  expect_error(banner("coordinate real skew-symmetric") + "2 2 1\n2 2 1\n", 3, "must be zero");
  expect_error<Complex>(banner("array complex hermitian") + "2 2\n1 0\n1 1\n1 1\n", 5,
                        "must be real");
  expect_error<Complex>(banner("array complex general") + "1 1\n1\n", 3,
                        "imaginary part is missing");
}

TEST_F(Read, RefusesAFractionAmongIntegers) {
  const std::string integers = banner("array integer general") + "3 1\n-2\n3.0\n";
  expect_reads(integers + "1e3\n", {-2, 3, 1000});
  for (const char* word : {"2.5", ".5", "1e-1", "inf"})
    expect_error(integers + word, 5, "not an integer");
  expect_error<float>(integers + "16777216.5", 5, "not an integer");
}

TEST_F(Read, NoticesACutInTheLastNumberOfAFixedFormat) {
  const std::string text =
      banner("array real general") + "5 1\n1.000e+00\n-2.000e+00\n3.000e+00\n5.000e-01\n2.500e+12";
  expect_reads(text, {1, -2, 3, 0.5, 2.5e12});
  for (std::size_t cut = 1; cut <= 7; ++cut) expect_error(text.substr(0, text.size() - cut), 7, "");
  expect_reads(text.substr(0, text.size() - 4) + "\n", {1, -2, 3, 0.5, 2.5});
}

TEST_F(Read, RefusesAtOnceWhatTheFileOrMemoryCannotHold) {
  expect_error(general("9 9 1000000000000\n1 1 1\n"), 2, "more than a file of");
  expect_error(general("1000000000000000 1 1\n1 1 1\n"), 2, "memory limit");
  expect_error(general("1000000 1 1\n1 1 1\n"), 2, "limit of 1000000 bytes",
               {.memory_limit = 1000000});
  expect_error(banner("array real general") + "4294967296 4294967296\n", 2, "too large");
  expect_error(general("1 1 1\n1 1 ") + std::string(std::size_t{65} << 20, '1'), 3,
               "longer than 64 MiB");

  const std::string wide = file(general("1 3000000000 1\n1 3000000000 2\n"));
  EXPECT_TRUE(throws<FileError>([&] { read_csr<double>(reference(), wide); }, {":2:", "32-bit"}));
  EXPECT_EQ(
      (read_csr<double, Size>(reference(), wide, {.memory_limit = 1000}).col_indices().data()[0]),
      2999999999);
  EXPECT_THROW(read_csr<double>(reference(), wide, {.threads = -1}), ArgumentError);
}

TEST_F(Read, TellsTheHeaderAndThenReadsOnce) {
  const MatrixFile open(file(banner("array complex hermitian") + "2 2\n1 0\n2 3\n4 0\n"));
  EXPECT_EQ(open.header().rows, 2);
  EXPECT_EQ(open.header().entries, 3);
  EXPECT_EQ(open.header().layout, Layout::array);
  EXPECT_EQ(open.header().field, Field::complex);
  EXPECT_EQ(open.header().symmetry, Symmetry::hermitian);
  EXPECT_THROW(read_csr<double>(reference(), open), FileError);
  EXPECT_EQ(read_csr<Complex>(reference(), open).nonzeros(), 4);
  EXPECT_THROW(read_csr<Complex>(reference(), open), ArgumentError);
}

TEST_F(Read, GivesTheSameBitsAndLinesOnAnyNumberOfThreads) {
  constexpr Size count = 250000;
  std::mt19937 bits(1);
  std::vector<Triplet<double>> entries;
  std::string body;
  for (Size k = 0; k < count; ++k) {
    const auto row = static_cast<Size>(bits() % 300);
    const auto col = static_cast<Size>(bits() % 300) % (row + 1);
    const auto tenths = bits() % 100000;
    entries.push_back({row, col, static_cast<double>(tenths) / 10});
    if (row != col) entries.push_back({col, row, entries.back().value});
    body += std::to_string(row + 1) + " " + std::to_string(col + 1) + " " + std::to_string(tenths) +
            "e-1\r\n";
  }
  const auto expected = Csr<double>::from_triplets(reference(), 300, 300, entries);
  const auto sized = [](Size promised) {
    return banner("coordinate real symmetric") + "300 300 " + std::to_string(promised) + "\n";
  };
  const std::string two_faults = sized(3 * count) + body + "1 1 x\n" + body + "1 1 y\n";
  for (const int threads : {1, 2, 7}) {
    const ReadOptions options{.threads = threads};
    EXPECT_TRUE(
        same_bits(read_csr<double>(reference(), file(sized(count) + body), options), expected));
    expect_error(sized(200000) + body, 200003, "more entries", options);
    expect_error(two_faults, count + 3, "'x'", options);
  }
}

TEST_F(Read, CountsALineEndThatStraddlesTwoReadsOnce) {
  std::string blank_lines;
  for (int k = 0; k < 400000; ++k) blank_lines += "\r\n";
  const std::string rest = blank_lines + "1 1 1\n" + blank_lines + "x\n";
  // One of the two shifts puts a CR at the end of each read.
  for (const std::string shift : {"", " "}) {
    expect_error(general(shift + rest), 800003, "'x'");
  }
}

TEST_F(Read, SurvivesRandomDamage) {
  const std::string clean =
      banner("coordinate complex hermitian") + "3 3 3\n1 1 1.5 0\n3 1 -2e1 1\n3 2 4 5\n";
  const std::string alphabet("0123456789 \n\r%+-.eEdD,\0\xff", 24);
  std::mt19937 bits(2);
  int read = 0;
  for (int round = 0; round < 1000; ++round) {
    std::string text = clean;
    for (int k = 0; k < 2; ++k) {
      text.replace(text.size() - bits() % 40, bits() % 2, bits() % 3,
                   alphabet[bits() % alphabet.size()]);
    }
    try {
      const auto a = read_csr<Complex>(reference(), file(text));
      const auto offsets = a.row_offsets().to_vector();
      const auto cols = a.col_indices().to_vector();
      const auto values = a.values().to_vector();
      EXPECT_NO_THROW(Csr<Complex>::wrap(reference(), a.rows(), a.cols(), offsets, cols, values));
      ++read;
    } catch (const FileError& error) {
      EXPECT_TRUE(std::string(error.what()).starts_with(path()));
    }
  }
  EXPECT_GT(read, 50);
  EXPECT_LT(read, 950);
}

}  // namespace
}  // namespace rowan::test
