// The benchmark's own checks and arithmetic.
#include <nlohmann/json.hpp>
#include <sstream>

#include "benchmark/report.hpp"
#include "benchmark/spmv.hpp"
#include "test/support.hpp"

namespace rowan::bench {
namespace {

const Options quick{
    .executor = "reference", .scale = 1e-4, .repetitions = 2, .batch_seconds = 1e-5};

/// A contender that does `fault` in place of its launch, given the number of that launch.
Contender faulty(const std::function<void(const Operands&, int)>& fault) {
  const auto prepare = [fault](const Operands& operands) -> Launch {
    return [fault, operands, calls = std::make_shared<int>()] { fault(operands, ++*calls); };
  };
  return {.name = "faulty", .variants = {{"", prepare}}};
}

TEST(Bench, GivesNoTimeToAWrongProduct) {
  const Machine machine = inspect_machine(quick);
  const std::vector<Contender> cheats{
      faulty([](const Operands&, int) {}),
      faulty([](const Operands& o, int) { o.a.apply(1 + 1e-10, o.x, 0.0, o.y); }),
      faulty([](const Operands& o, int call) { o.a.apply(call <= 2 ? 1.0 : 2.0, o.x, 0.0, o.y); })};
  for (const Contender& cheat : cheats) {
    const ProblemResult result = race_spmv(machine, {spmv_contenders(machine).front(), cheat},
                                           standard_problems().front(), quick);
    ASSERT_EQ(result.contenders.size(), 2U) << result.error;
    EXPECT_NE(result.contenders[0].best(), nullptr);
    EXPECT_EQ(result.contenders[1].best(), nullptr);
    EXPECT_TRUE(result.contenders[1].variants[0].error.starts_with("wrong product"));
    EXPECT_TRUE(result.failed());
  }
}

TEST(Bench, ChecksEveryContenderOnEveryProblemAndReportsAMissingFile) {
  test::on_each_executor([](const Executor& exec) {
    Options options = quick;
    options.executor = exec.name();
    options.files = {"no-such-file.mtx"};
    options.problems = {"mesh", "irregular", "constant"};
    const Machine machine = inspect_machine(options);
    const std::vector<Contender> contenders = spmv_contenders(machine);
    std::vector<ProblemResult> results;
    for (const Problem& problem : select_problems(options)) {
      results.push_back(race_spmv(machine, contenders, problem, options));
    }
    std::ostringstream out;
    print_json(out, machine, contenders, options, results);
    const auto json = nlohmann::json::parse(out.str());

    EXPECT_EQ(json.at("version"), 1);
    EXPECT_EQ(json.at("machine").at("executor"), exec.name());
    ASSERT_EQ(json.at("failures").size(), 1U) << json.at("failures").dump();
    EXPECT_EQ(json.at("failures").at(0).at("group"), "files");
    std::size_t present = 0;
    for (const auto& contender : json.at("contenders")) present += contender.at("present") ? 1 : 0;
    ASSERT_EQ(json.at("results").size(), present * standard_problems().size());
    EXPECT_EQ(json.at("results").at(0).at("problem"), "stencil7");
    EXPECT_EQ(json.at("results").at(0).at("contender"), "rowan-csr");
    for (const auto& result : json.at("results")) EXPECT_GT(result.at("seconds").get<double>(), 0);
  });
}

TEST(Bench, GeneratesAsManyNonzerosAsAskedFor) {
  for (const Problem& problem : standard_problems()) {
    const Size nonzeros = problem.make(1'000'000).nonzeros();
    EXPECT_GE(nonzeros, 1'000'000) << problem.name;
    EXPECT_LE(nonzeros, 1'250'000) << problem.name;
  }
}

TEST(Bench, TakesTurnsAndReportsTheMedianOfOneLaunch) {
  std::string order;
  std::vector<double> batches{4, 4, 8, 1, 2, 24, 16, 9};
  const Clock clock = [&](const Launch&, int) {
    const double seconds = batches.at(0);
    batches.erase(batches.begin());
    return seconds;
  };
  // The first contender needs two launches to fill a batch.
  batches.insert(batches.begin(), 1);
  const std::vector<Timing> timings = measure(clock, {[&] { order += 'a'; }, [&] { order += 'b'; }},
                                              {.repetitions = 3, .batch_seconds = 3});
  EXPECT_EQ(order, "abbaab");
  EXPECT_EQ(timings[0].median, 8);
  EXPECT_EQ(timings[0].spread, 0.5);
  EXPECT_EQ(timings[1].median, 2);
  EXPECT_EQ(timings[1].fastest, 1);
}

TEST(Bench, AveragesTheSpeedupsOverEachPeersBestVariant) {
  const auto problem = [](const std::string& group, double first, double second) {
    const auto timed = [](double seconds) { return VariantResult{"", "", {.median = seconds}}; };
    return ProblemResult{
        .name = "",
        .group = group,
        .contenders = {{"rowan", {timed(2)}}, {"peer", {timed(first), timed(second)}}}};
  };
  const std::vector<Summary> summaries =
      summarise({problem("mesh", 4, 9), problem("mesh", 20, 16), problem("files", 1, 1)});
  ASSERT_EQ(summaries.size(), 3U);
  EXPECT_DOUBLE_EQ(summaries[0].geometric_mean, 4);
  EXPECT_EQ(summaries[2].group, "all");
  EXPECT_DOUBLE_EQ(summaries[2].geometric_mean, 2);
  EXPECT_DOUBLE_EQ(summaries[2].lowest, 0.5);
}

}  // namespace
}  // namespace rowan::bench
