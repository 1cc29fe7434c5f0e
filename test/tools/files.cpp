// rowan info, convert and generate.
#include <cmath>

#include "test/tools/harness.hpp"
#include "tools/inspect.hpp"

namespace rowan::test {
namespace {

using Info = CommandTest;
using Convert = CommandTest;
using Generate = CommandTest;

TEST_F(Info, CountsTheAssembledMatrix) {
  const std::string file =
      matrix("a.mtx", "coordinate real symmetric\n4 4 5\n1 1 1\n1 1 2\n3 1 4\n3 3 0\n4 4 -2\n");
  const Outcome outcome = command({"info", file, "--json"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_DOUBLE_EQ(outcome.number("frobenius_norm"), std::sqrt(45.0));
  const std::vector<std::pair<std::string, double>> figures{{"version", 1},
                                                            {"rows", 4},
                                                            {"cols", 4},
                                                            {"nonzeros", 5},
                                                            {"explicit_zeros", 1},
                                                            {"empty_rows", 1},
                                                            {"shortest_row", 0},
                                                            {"longest_row", 2},
                                                            {"bandwidth", 2},
                                                            {"positive_diagonal", 1},
                                                            {"negative_diagonal", 1},
                                                            {"zero_diagonal", 2},
                                                            {"csr_bytes", 80}};
  for (const auto& [key, value] : figures) EXPECT_EQ(outcome.number(key), value) << key;
  EXPECT_TRUE(contains(command({"info", file}).out, "1 positive, 1 negative, 2 zero"));
}

TEST_F(Info, GivesANormThatSquaringWouldOverflowAndNullForAnInfiniteOne) {
  const auto info = [&](const std::string& values) {
    return command({"info", matrix("a.mtx", "array real general\n2 1\n" + values), "--json"});
  };
  EXPECT_DOUBLE_EQ(info("3e200\n4e200\n").number("frobenius_norm"), 5e200);
  EXPECT_EQ(info("1\ninf\n").text("frobenius_norm"), "null");
  EXPECT_EQ(info("1\ninf\n").number("not_finite"), 1);
}

TEST_F(Info, TakesWideIndicesWhereTheFileNeedsThem) {
  const Outcome outcome =
      command({"info", matrix("a.mtx", "coordinate real general\n2 5000000000 1\n1 5000000000 7\n"),
               "--json"});
  EXPECT_EQ(outcome.text("cols"), "5000000000");
  EXPECT_EQ(outcome.text("bandwidth"), "4999999999");
  EXPECT_EQ(outcome.number("index_bits"), 64);

  FileHeader header{.rows = 100000, .cols = 100000, .entries = 1'500'000'000};
  EXPECT_FALSE(cli::needs_wide_indices(header));
  header.symmetry = Symmetry::symmetric;
  EXPECT_TRUE(cli::needs_wide_indices(header));
}

TEST_F(Info, KeepsToTheMemoryLimit) {
  const std::string file = matrix("a.mtx", "coordinate real general\n1000000 1 0\n");
  EXPECT_TRUE(refused(command({"info", file, "--memory-limit", "1.5 MiB"}), {"a.mtx", "limit"}));
  EXPECT_EQ(command({"info", file, "--memory-limit", "1g"}).status, 0);
}

TEST_F(Info, PrintsValidJsonForAnyPath) {
  const std::string name = "\xc3\xa4 \xe8\xa1\x8c.mtx";
  const std::string file = matrix(name, "coordinate real general\n1 1 0\n");
  EXPECT_EQ(command({"info", file, "--json"}).text("file"), file);
#ifdef __linux__
  // Other systems do not allow such a name.
  ASSERT_EQ(command({"convert", file, path("\xff\"\n.mtx")}).status, 0);
  EXPECT_EQ(command({"info", path("\xff\"\n.mtx"), "--json"}).text("file"),
            path("\xef\xbf\xbd\"\n.mtx"));
#endif
}

TEST_F(Convert, KeepsLayoutFieldSymmetryAndEveryDigit) {
  for (const std::string text : {
           "coordinate real general\n2 3 3\n1 1 0.30000000000000004\n1 3 0\n2 2 -5e-324\n",
           "coordinate complex hermitian\n2 2 2\n1 1 1 0\n2 1 2 3\n",
           "coordinate complex general\n1 1 1\n1 1 2 0\n",
           "coordinate integer skew-symmetric\n2 2 1\n2 1 9007199254740991\n",
           "coordinate pattern symmetric\n2 2 1\n2 1\n",
           "coordinate real general\n1 5000000000 1\n1 5000000000 7\n",
           "array real general\n2 2\n1\n0\n-0\n4\n",
           "array complex symmetric\n2 2\n1 2\n0 0\n5 6\n",
       }) {
    const Outcome outcome = command({"convert", matrix("in.mtx", text), path("out.mtx")});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(outcome.out, "");
    EXPECT_EQ(contents("out.mtx"), contents("in.mtx"));
  }
}

#ifdef ROWAN_TEST_ZLIB
TEST_F(Convert, CompressesAndExpands) {
  ASSERT_EQ(command({"convert", matrix("in.mtx", "array real general\n1 1\n3\n"), path("a.mtx.gz")})
                .status,
            0);
  EXPECT_TRUE(contents("a.mtx.gz").starts_with("\x1f\x8b"));
  ASSERT_EQ(command({"convert", path("a.mtx.gz"), path("out.mtx")}).status, 0);
  EXPECT_EQ(contents("out.mtx"), contents("in.mtx"));
}
#endif

TEST_F(Convert, WritesTheBinaryFormatByItsSuffixAndReadsItBack) {
  for (const std::string text : {
           "coordinate real general\n2 3 3\n1 1 0.30000000000000004\n1 3 0\n2 2 -5e-324\n",
           "coordinate complex general\n1 5000000000 1\n1 5000000000 2 3\n",
           "array real general\n2 2\n1\n0\n-0\n4\n",
       }) {
    ASSERT_EQ(command({"convert", matrix("in.mtx", text), path("a.ROWAN")}).status, 0);
    EXPECT_EQ(contents("a.ROWAN").substr(1, 5), "ROWAN");
    ASSERT_EQ(command({"convert", path("a.ROWAN"), path("out.mtx")}).status, 0);
    EXPECT_EQ(contents("out.mtx"), contents("in.mtx"));
  }
}

TEST_F(Convert, KeepsTheSumOfDuplicatesInAPattern) {
  const std::string file = matrix("a.mtx", "coordinate pattern symmetric\n2 2 2\n2 1\n2 1\n");
  EXPECT_EQ(command({"convert", file, file}).status, 0);
  EXPECT_TRUE(contains(contents("a.mtx"), "real symmetric\n2 2 1\n2 1 2\n"));
}

TEST_F(Convert, LeavesTheOutputAloneRatherThanLoseSomething) {
  const std::string out = matrix("out.mtx", "old");
  const auto convert = [&](const std::string& text) {
    return command({"convert", matrix("in.mtx", text), out});
  };
  EXPECT_TRUE(refused(convert("array integer general\n1 1\n9007199254740993\n"), {"in.mtx"}));
  EXPECT_TRUE(refused(convert("array real general\n2 1\n1\n"), {"in.mtx"}));
  EXPECT_EQ(contents("out.mtx"), "%%MatrixMarket matrix old");
}

TEST_F(Generate, WritesEachKindSoThatItSolves) {
  struct Case {
    std::string kind;
    double rows;
    double nonzeros;
    std::string solver;
  };
  for (const Case& c : std::vector<Case>{{"poisson2d", 16, 64, "cg"},
                                         {"poisson3d", 64, 352, "cg"},
                                         {"convection-diffusion2d", 16, 64, "bicgstab"},
                                         {"convection-diffusion3d", 64, 352, "bicgstab"},
                                         {"elasticity3d", 192, 9000, "cg"}}) {
    SCOPED_TRACE(c.kind);
    ASSERT_EQ(command({"generate", c.kind, "4", path("a.mtx")}).status, 0);
    const Outcome outcome = command({"solve", path("a.mtx"), "--json"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.number("rows"), c.rows);
    EXPECT_EQ(outcome.number("nonzeros"), c.nonzeros);
    EXPECT_EQ(outcome.text("solver"), c.solver);
  }
}

TEST_F(Generate, WritesTheBinaryFormatByItsSuffix) {
  ASSERT_EQ(command({"generate", "poisson2d", "4", path("a.rowan")}).status, 0);
  EXPECT_EQ(contents("a.rowan").substr(1, 5), "ROWAN");
  const Outcome outcome = command({"solve", path("a.rowan"), "--json"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.number("nonzeros"), 64);
}

TEST_F(Generate, RefusesAnImpossibleSize) {
  const std::string out = path("a.mtx");
  EXPECT_TRUE(refused(command({"generate", "poisson2d", "0", out}), {"1 or more"}));
  EXPECT_TRUE(refused(command({"generate", "poisson3d", "1000000", out}), {"memory limit"}));
  EXPECT_TRUE(
      refused(command({"generate", "poisson2d", "1000", out, "--memory-limit", "1M"}), {"1 MiB"}));
  EXPECT_EQ(contents("a.mtx"), "");
}

}  // namespace
}  // namespace rowan::test
