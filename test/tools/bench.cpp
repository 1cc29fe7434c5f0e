// The benchmark's harness, arithmetic and generators.
#include <algorithm>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <numeric>
#include <set>
#include <sstream>

#include "benchmark/commands.hpp"
#include "benchmark/product.hpp"
#include "benchmark/structure.hpp"
#include "benchmark/sweep.hpp"
#include "test/support.hpp"

namespace rowan::bench {
namespace {

using Json = nlohmann::json;

const Options quick{
    .executor = "reference", .scale = 1e-4, .repetitions = 1, .batch_seconds = 1e-6, .json = true};

Json report(const Command& command, const Options& options, bool passes = true) {
  std::ostringstream out;
  EXPECT_EQ(run_command(command, options, out), passes) << out.str();
  return Json::parse(out.str());
}

TEST(Bench, EveryPresentContenderOfEveryCommandPassesItsCheck) {
  test::on_each_executor([](const Executor& exec) {
    for (const Command& command : commands()) {
      SCOPED_TRACE(command.name);
      Options options = quick;
      options.executor = exec.name();
      // So that padding at the boundary does not rule Ell out.
      if (command.name == "formats")
        options.scale = 4e4 / static_cast<double>(benchmark_nonzeros(inspect_machine(options), 1));
      const Json json = report(command, options);
      EXPECT_EQ(json.at("version"), 2);
      EXPECT_EQ(json.at("machine").at("executor"), exec.name());
      std::set<std::string> timed;
      for (const Json& result : json.at("results")) {
        EXPECT_GT(result.at("seconds").get<double>(), 0);
        timed.insert(result.at("contender").get<std::string>());
      }
      for (const Json& contender : json.at("contenders")) {
        EXPECT_EQ(timed.contains(contender.at("name")), contender.at("present").get<bool>())
            << contender.dump();
      }
    }
  });
}

TEST(Bench, GoesOnThroughAFolderWithComplexAndDamagedFiles) {
  const std::filesystem::path folder = "bench-folder";
  std::filesystem::create_directories(folder / "deeper");
  const std::string banner = "%%MatrixMarket matrix coordinate ";
  std::ofstream(folder / "a.mtx") << banner << "complex general\n1 1 1\n1 1 1 2\n";
  std::ofstream(folder / "b.mtx") << banner << "real general\n2 2 2\n1 1 oops\n";
  std::ofstream(folder / "deeper" / "c.mtx") << banner << "real general\n2 3 2\n1 1 4\n2 3 5\n";
  std::ofstream(folder / "README.md") << "Three matrices\n";
  Options options = quick;
  options.files = {folder.string(), "no-such-file.mtx"};
  const Json json = report(commands().front(), options, false);
  std::filesystem::remove_all(folder);

  ASSERT_EQ(json.at("failures").size(), 2U);
  EXPECT_EQ(json.at("failures").at(0).at("problem"), (folder / "b.mtx").string());
  EXPECT_EQ(json.at("skipped").at(0).at("reason"), "the matrix is complex");
  const Json& plain = json.at("results").at(1);
  EXPECT_EQ(plain.at("contender"), "rowan-csr");
  EXPECT_EQ(plain.at("group"), "files");
  EXPECT_EQ(plain.at("bytes"), 2 * 12 + 3 * 4 + (2 + 3) * 8);
}

TEST(Bench, GivesEachPartItsOwnProblemsAndEveryPartTheFiles) {
  const auto suite = [](const Machine&) {
    return Suite{
        "", {}, {{"a", "both"}, {"b", "both"}}, [](const Problem&, Track&) { throw Skip("seen"); }};
  };
  const Command command{"", "", {{"first", suite}, {"second", suite}}};
  const auto visits = [&](const Options& options) {
    std::string text;
    const Json json = report(command, options);
    for (const Json& visit : json.at("skipped")) {
      text +=
          visit.at("task").get<std::string>() + ':' + visit.at("problem").get<std::string>() + ' ';
    }
    return text;
  };
  Options options = quick;
  EXPECT_EQ(visits(options), "first:a first:b second:a second:b ");
  options.problems = {"b"};
  options.files = {"file"};
  EXPECT_EQ(visits(options), "first:b second:b first:file second:file ");
  options.parts = {"second"};
  EXPECT_EQ(visits(options), "second:b second:file ");
}

TEST(Bench, TheTableSaysWhoIsAbsentAndWhatIsSkipped) {
  Options options = quick;
  options.json = false;
  options.problems = {"power-law"};
  std::ostringstream out;
  EXPECT_TRUE(run_command(commands().at(2), options, out));
  for (const char* words :
       {"cusparse-coo    absent: ", "skipped: padding would add ", "rowan-csr-half / rowan-csr"}) {
    EXPECT_NE(out.str().find(words), std::string::npos) << words << " is not in\n" << out.str();
  }
}

TEST(Bench, GeneratesAsManyNonzerosAsAskedForWithTheStatedSymmetry) {
  for (const Problem& problem : standard_problems()) {
    const Csr<double> a = problem.make(300'000);
    EXPECT_GE(a.nonzeros(), 295'000) << problem.name;
    EXPECT_LE(a.nonzeros(), 375'000) << problem.name;
    EXPECT_EQ(is_symmetric(a),
              problem.group != "irregular" && !problem.name.ends_with("-nonsymmetric"))
        << problem.name;
  }
}

TEST(Bench, TheMeshFillsABallWithTetrahedra) {
  const Csr<double> a = standard_problem("tetrahedra").make(7000);
  const CsrArrays csr = arrays_of(a);
  // Counts the cliques that go on from a vertex, with the signs of Euler's characteristic.
  const std::function<int(const std::vector<int>&)> euler = [&](const std::vector<int>& vertices) {
    int sum = 0;
    for (auto vertex = vertices.begin(); vertex != vertices.end(); ++vertex) {
      std::vector<int> common;
      std::set_intersection(vertex + 1, vertices.end(), csr.cols + csr.offsets[*vertex],
                            csr.cols + csr.offsets[*vertex + 1], std::back_inserter(common));
      sum += 1 - euler(common);
    }
    return sum;
  };
  std::vector<int> all(static_cast<std::size_t>(a.rows()));
  std::iota(all.begin(), all.end(), 0);
  EXPECT_EQ(euler(all), 1);
  EXPECT_GT(longest_row(a), 22);
}

TEST(Bench, TakesTurnsAndReportsTheMedianOfOneLaunch) {
  std::string order;
  // The first four find that the first contender needs two launches to fill a batch, though its
  // very first one would have, and that the second is too slow to need a warm-up.
  std::vector<double> batches{5, 1, 4, 40, 8, 1, 2, 24, 16, 9};
  const Clock clock = [&](const Launch& launch, int) {
    launch();
    const double seconds = batches.at(0);
    batches.erase(batches.begin());
    return seconds;
  };
  const std::vector<Timing> timings = measure(clock, {[&] { order += 'a'; }, [&] { order += 'b'; }},
                                              {.repetitions = 3, .batch_seconds = 3});
  EXPECT_EQ(order,
            "aaab"
            "aab"
            "baa"
            "aab");
  EXPECT_EQ(timings[0].median, 8);
  EXPECT_EQ(timings[0].spread, 0.5);
  EXPECT_EQ(timings[1].median, 2);
  EXPECT_EQ(timings[1].fastest, 1);
}

TEST(Bench, TheBandwidthProbeOutlastsASlowStartAndADisturbance) {
  double now = 0;
  const Clock clock = [&](const Launch&, int count) {
    const double seconds = count * (now < 40 ? 3.0 : now < 80 ? 2.0 : now < 120 ? 5.0 : 1.0);
    now += seconds;
    return seconds;
  };
  EXPECT_EQ(settled_seconds(clock, {}, {.repetitions = 3, .batch_seconds = 1.5}), 1);
  EXPECT_LT(now, 250);
}

TEST(Bench, LeavesOutAContenderAndSaysSo) {
  Options options = quick;
  options.problems = {"stencil7"};
  options.without = {"rowan", "eigen"};
  const Json json = report(commands().front(), options);
  EXPECT_EQ(json.at("contenders").at(0).at("reason"), "it was left out");
  EXPECT_EQ(json.at("results").at(0).at("contender"), "rowan-csr");
  options.without = {"eigan"};
  EXPECT_TRUE(test::throws<ArgumentError>([&] { report(commands().front(), options); },
                                          {"eigan", "rowan-csr"}));
}

TEST(Bench, RehearsesTheSetUpOfEveryProblemOnADevice) {
  test::on_each_executor([](const Executor& exec) {
    const Options options{.problems = {"stencil7", "tetrahedra"},
                          .executor = exec.name(),
                          .scale = 2e-4,
                          .repetitions = 1,
                          .batch_seconds = 1e-6};
    int set_ups = 0;
    const auto counted = [&](const ProductTask& task) {
      ++set_ups;
      return task.trial(task.a);
    };
    const Machine machine = inspect_machine(options);
    Suite suite = spmv_suite(machine, {{{"counted"}, {{"", counted}}}});
    suite.problems = select_problems(suite.problems, options);
    ASSERT_EQ(Track::run(suite, machine, options).size(), 2U);
    EXPECT_EQ(set_ups, exec.is_host() ? 2 : 4);
  });
}

TEST(Bench, DropsSlowerVariantsAndThoseOutOfTimeAfterThreeRounds) {
  double seconds = 0;
  const Clock clock = [&](const Launch& launch, int) {
    launch();
    return seconds;
  };
  const auto taking = [&](double time) { return [&seconds, time] { seconds = time; }; };
  const std::vector<Timing> timings =
      measure(clock, {taking(2), taking(1), taking(3), taking(50)},
              {.repetitions = 9, .batch_seconds = 1, .max_seconds = 30}, {0, 0, 1, 2});
  std::vector<int> batches(timings.size());
  std::transform(timings.begin(), timings.end(), batches.begin(),
                 [](const Timing& t) { return t.batches; });
  EXPECT_EQ(batches, (std::vector{3, 9, 9, 3}));
}

TEST(Bench, AveragesTheSpeedupsOverEachRivalsBestVariant) {
  const auto race = [](const std::string& group, double first, double second) {
    const auto timed = [](double seconds) {
      return VariantResult{.name = "", .timing = {.median = seconds}};
    };
    return RaceResult{.problem = "",
                      .group = group,
                      .contenders = {{{.name = "rowan", .rivals = {"peer", "absent"}}, {timed(2)}},
                                     {{"peer"}, {timed(first), timed(second)}}}};
  };
  const std::vector<Summary> summaries =
      summarise({race("mesh", 4, 9), race("mesh", 20, 16), race("files", 1, 1)}, 1);
  ASSERT_EQ(summaries.size(), 3U);
  EXPECT_DOUBLE_EQ(summaries[0].geometric_mean, 4);
  EXPECT_EQ(summaries[2].group, "all");
  EXPECT_DOUBLE_EQ(summaries[2].geometric_mean, 2);
  EXPECT_DOUBLE_EQ(summaries[2].lowest, 0.5);
}

}  // namespace
}  // namespace rowan::bench
