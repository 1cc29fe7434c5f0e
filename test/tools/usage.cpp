// Flags, help and exit statuses.
#include <sstream>

#include "test/tools/harness.hpp"
#include "tools/command.hpp"

namespace rowan::test {
namespace {

TEST(Usage, HelpAndVersionGoToStandardOutput) {
  EXPECT_TRUE(command({"--version"}).out.starts_with("rowan "));
  const Outcome help = command({"solve", "--help"});
  EXPECT_EQ(help.status, 0);
  EXPECT_EQ(help.err, "");
  EXPECT_TRUE(contains(help.out, "--max-iterations"));
}

TEST(Usage, AMistakeIsNamedWithWhatWouldBeRight) {
  EXPECT_TRUE(refused(command({}), {"solve", "generate"}));
  EXPECT_TRUE(refused(command({"slove", "a.mtx"}), {"'slove'", "solve"}));
  EXPECT_TRUE(refused(command({"solve"}), {"FILE", "rowan solve --help"}));
  EXPECT_TRUE(refused(command({"info", "a.mtx", "b.mtx"}), {"b.mtx"}));
  EXPECT_TRUE(refused(command({"info", "no-such-file.mtx"}), {"no-such-file.mtx"}));
  EXPECT_TRUE(refused(command({"solve", "a.mtx", "--tol", "1"}), {"--tol"}));
  EXPECT_TRUE(refused(command({"solve", "a.mtx", "--solver", "qr"}), {"'qr'", "bicgstab"}));
  EXPECT_TRUE(refused(command({"solve", "a.mtx", "--executor", "gpu"}), {"'gpu'", "cuda"}));
  EXPECT_TRUE(refused(command({"generate", "heat", "3", "a.mtx"}), {"'heat'", "poisson2d"}));
}

TEST(Usage, AValueIsTakenWholeOrRefused) {
  const std::vector<std::pair<std::string, std::vector<std::string>>> cases{
      {"--rtol", {"", "nan", "inf", "-1", "1,5e-3", "1e999", "small"}},
      {"--max-iterations", {"", "-1", "2.5", "1e3", "0x10", "99999999999999999999"}},
      {"--memory-limit", {"", "0", "-1G", "G", "5X", "nan"}},
      {"--out", {""}},
      {"--rhs", {""}}};
  for (const auto& [flag, values] : cases) {
    for (const std::string& value : values) {
      EXPECT_TRUE(refused(command({"solve", "a.mtx", flag, value}), {flag})) << value;
    }
  }
}

TEST(Usage, ExecutorsListsThoseThatWorkAndWhyTheOthersDoNot) {
  const Outcome outcome = command({"executors"});
  EXPECT_EQ(outcome.status, 0);
  for (const Executor& exec : executors()) EXPECT_TRUE(contains(outcome.out, exec.description()));
  EXPECT_TRUE(contains(outcome.out, executors().back().description() + " (default)"));
  EXPECT_TRUE(contains(outcome.out, no_cuda_reason()));
}

/// Takes everything into its buffer, and fails once that is flushed.
class FullDisk : public std::stringbuf {
  int sync() override { return -1; }
};

TEST(Usage, AFailedWriteToStandardOutputIsNoSuccess) {
  for (const char* word : {"executors", "--version"}) {
    FullDisk disk;
    std::ostream out(&disk);
    std::ostringstream err;
    EXPECT_EQ(cli::run({word}, out, err), 2);
    EXPECT_TRUE(contains(err.str(), "standard output"));
  }
}

}  // namespace
}  // namespace rowan::test
