// Trees of methods to JSON and back.
#include <cstdio>
#include <fstream>

#include "test/solver/methods.hpp"

namespace rowan::test {
namespace {

/// Version 1 of the format, with every key away from its default. It must open in every release.
constexpr const char* first_version = R"({
  "version": 1,
  "type": "null-space",
  "basis": [[1, [0.5, -2]], [0, 1e-300]],
  "method": {
    "type": "gmres",
    "stop": {"rtol": 0.1, "atol": 1e-30, "max_iterations": 7, "max_seconds": 2.5, "check_every": 3},
    "restart": 9,
    "flexible": true,
    "optimize": false,
    "basis": "float32",
    "preconditioner": {
      "type": "reordered",
      "ordering": "nested_dissection",
      "method": {
        "type": "ilut",
        "drop_tolerance": 0.30000000000000004,
        "fill": 2,
        "triangular": {
          "type": "chebyshev",
          "stop": {},
          "smallest": 1,
          "largest": null,
          "ratio": 30,
          "optimize": true,
          "preconditioner": "none"
        }
      }
    }
  }
})";

Method first_version_in_code() {
  const Ilut factors{
      .drop_tolerance = 0.1 + 0.2, .fill = 2, .triangular = Chebyshev{.smallest = 1, .ratio = 30}};
  const Gmres gmres{.stop = {0.1, 1e-30, 7, 2.5, 3},
                    .preconditioner = Reordered{factors, Ordering::nested_dissection},
                    .restart = 9,
                    .optimize = false,
                    .flexible = true,
                    .basis = StoredAs::float32};
  return NullSpace{gmres, Dense<Exact>::from_host(reference(), 2, 2, {1, 0, {0.5, -2}, 1e-300})};
}

TEST(ToJson, WritesEveryOptionExactly) {
  EXPECT_EQ(to_json(first_version_in_code()), first_version);
}

TEST(ToJson, RefusesWhatJsonCannotHold) {
  const Csr<double> a = laplacian<double>(3).on(reference());
  EXPECT_TRUE(throws<UnsupportedError>([&] { (void)to_json(Cg{.preconditioner = a}); },
                                       {"cg.preconditioner"}));
  EXPECT_TRUE(throws<ArgumentError>([] { (void)to_json(Cg{.stop = {.rtol = HUGE_VAL}}); },
                                    {"cg.stop.rtol", "finite"}));
}

TEST(WithCallback, ReachesTheMethodInsideItsWrappers) {
  const History history;
  const Method method = with_callback(Equilibrated{Reordered{Cg{}}}, history);
  const auto solved = solve(reference(), method, laplacian<double>(9), random_values<double>(9, 1));
  EXPECT_TRUE(solved.result.converged());
  EXPECT_GE(std::ssize(history.points()), solved.result.iterations() - 1);
}

TEST(Description, ShowsTheTreeWithItsOptions) {
  const Gmres method{.stop = {.rtol = 0.25}, .preconditioner = Cg{.preconditioner = Jacobi{}}};
  const std::string text = method.setup(laplacian<double>(5).on(reference())).description();
  EXPECT_TRUE(text.starts_with("gmres (rtol 0.25, restart 30")) << text;
  EXPECT_NE(text.find("\n  preconditioner: cg"), std::string::npos) << text;
  EXPECT_NE(text.find("\n    preconditioner: jacobi\n"), std::string::npos) << text;
}

#if defined(ROWAN_TEST_JSON)

testing::AssertionResult rejected(const std::string& text, const std::vector<std::string>& words) {
  return throws<ArgumentError>([&] { (void)from_json(text); }, words);
}

TEST(FromJson, OpensTheFirstVersionWhole) {
  EXPECT_EQ(to_json(from_json(first_version)), to_json(first_version_in_code()));
}

TEST(FromJson, KnowsEveryNameOfTheFirstVersion) {
  for (const std::string name :
       {"none",       "cg",         "fcg",    "pipelined-cg", "minres",       "bicg",
        "cgs",        "bicgstab",   "idr",    "gcr",          "gmres",        "chebyshev",
        "refinement", "lsmr",       "jacobi", "block-jacobi", "gauss-seidel", "ssor",
        "isai",       "ilu",        "ilut",   "ic",           "parilu",       "paric",
        "triangular", "cholesky",   "lu",     "reordered",    "matched",      "equilibrated",
        "precision",  "null-space", "auto"}) {
    EXPECT_NE(to_json(from_json('"' + name + '"')).find("\"type\": \"" + name + '"'),
              std::string::npos);
  }
}

TEST(FromJson, ReadsBackRandomTrees) {
  const std::vector<std::string> names = method_names();
  std::mt19937_64 bits(6);
  for (int trial = 0; trial < 100; ++trial) {
    Method tree = from_json('"' + names[bits() % names.size()] + '"');
    for (int depth = 0; depth < 3; ++depth) {
      const double x = random_values<double>(1, bits())[0];
      const std::vector<Method> parents{Idr{.stop = {.atol = x}, .preconditioner = tree, .s = 2},
                                        Ic{.shift = x, .triangular = tree}, Matched{tree},
                                        Lsmr{.preconditioner = tree, .damping = x},
                                        Precision{tree}};
      tree = parents[bits() % parents.size()];
    }
    const std::string text = to_json(tree);
    ASSERT_EQ(to_json(from_json(text)), text);
  }
}

TEST(FromJson, LeavesOtherOptionsAtTheirDefaults) {
  EXPECT_EQ(to_json(from_json(R"({"preconditioner": "ilu", "type": "gmres", "restart": 1e2})")),
            to_json(Gmres{.preconditioner = Ilu{}, .restart = 100}));
}

TEST(FromJson, TakesAHyphenOrAnUnderscoreInAName) {
  EXPECT_EQ(
      to_json(from_json(
          R"({"type": "reordered", "ordering": "nested-dissection", "method": "block_jacobi"})")),
      to_json(Reordered{BlockJacobi{}, Ordering::nested_dissection}));
}

TEST(FromJson, NamesThePathAndTheNearestSpelling) {
  EXPECT_TRUE(rejected(R"({"type": "gmers"})", {"type", "\"gmers\"", "mean \"gmres\""}));
  EXPECT_TRUE(rejected(R"({"type": "cg", "preconditioner": {"type": "ic", "levle": 1}})",
                       {"preconditioner:", "\"levle\"", "mean \"level\""}));
  EXPECT_TRUE(rejected(R"({"type": "matched", "method": {"type": "lu", "stop": {"RTOL": 1}}})",
                       {"method.stop", "mean \"rtol\""}));
  EXPECT_TRUE(rejected(R"({"type": "lu", "ordering": "AMD"})", {"ordering", "mean \"amd\""}));
}

TEST(FromJson, RefusesWhatItWouldHaveToGuess) {
  EXPECT_TRUE(rejected(R"({"type": "gmres", "restart": 2.5})", {"restart", "integer"}));
  EXPECT_TRUE(rejected(R"({"type": "gmres", "restart": 18446744073709551615})", {"restart"}));
  EXPECT_TRUE(rejected(R"({"type": "cg", "stop": {"rtol": "1e-8"}})", {"stop.rtol", "number"}));
  EXPECT_TRUE(rejected(R"({"type": "cg", "type": "lu"})", {"twice"}));
  EXPECT_TRUE(rejected(R"({"restart": 2})", {"\"type\"", "missing"}));
  EXPECT_TRUE(rejected(R"({"version": 2, "type": "cg"})", {"version 1, not 2"}));
  EXPECT_TRUE(rejected(R"({"type": "null-space", "basis": [[1, 2], [1]]})", {"basis[1]"}));
  EXPECT_TRUE(rejected("{\n\"type\": \"cg\",}", {"invalid JSON", "line 2"}));
  EXPECT_TRUE(rejected("", {"invalid JSON"}));
  EXPECT_TRUE(rejected(std::string(100000, '['), {"nested"}));
}

TEST(MethodFiles, KeepTheOldContentsWhenWritingFails) {
  const std::string path = testing::TempDir() + "rowan-method.json";
  write_method(path, Ilu{.level = 2});
  EXPECT_THROW(write_method(path, Ssor{.relaxation = HUGE_VAL}), ArgumentError);
  EXPECT_EQ(to_json(read_method(path)), to_json(Ilu{.level = 2}));
  std::ofstream(path, std::ios::binary) << "\xEF\xBB\xBF{\r\n\"type\": \"ilo\"\r\n}\r\n";
  EXPECT_TRUE(throws<FileError>([&] { (void)read_method(path); }, {path, "mean \"ilu\""}));
  std::remove(path.c_str());
  EXPECT_TRUE(throws<FileError>([&] { (void)read_method(path); }, {path}));
}

#else

TEST(FromJson, SaysThatTheBuildLacksIt) {
  EXPECT_TRUE(throws<UnsupportedError>([] { (void)from_json("\"cg\""); }, {"nlohmann"}));
}

#endif

}  // namespace
}  // namespace rowan::test
