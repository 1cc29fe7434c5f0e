// Each subcommand of the benchmark gives no time to a contender whose result is wrong.
#include <fstream>
#include <memory>

#include "benchmark/batch.hpp"
#include "benchmark/commands.hpp"
#include "benchmark/file_task.hpp"
#include "benchmark/gemm.hpp"
#include "benchmark/product.hpp"
#include "benchmark/solve.hpp"
#include "benchmark/spgemm.hpp"
#include "rowan/convert.hpp"
#include "rowan/gemm.hpp"
#include "rowan/spgemm.hpp"
#include "test/support.hpp"

namespace rowan::bench {
namespace {

/// Enters the cheats on one problem and every executor. They fail, and nobody else does.
template <class Task>
void expect_caught(Suite (*make)(const Machine&, const Contenders<Task>&),
                   const std::string& problem, const Variants<Task>& cheats,
                   const std::string& words = "wrong result") {
  test::on_each_executor([&](const Executor& exec) {
    const Options options{.problems = {problem},
                          .executor = exec.name(),
                          .scale = 2e-4,
                          .repetitions = 1,
                          .batch_seconds = 1e-6};
    const Machine machine = inspect_machine(options);
    Suite suite = make(machine, {{{"cheat"}, cheats}});
    suite.problems = {select_problems(suite.problems, options).front()};
    const std::vector<RaceResult> results = Track::run(suite, machine, options);
    ASSERT_FALSE(results.empty());
    for (const RaceResult& result : results) {
      SCOPED_TRACE(result.race.task);
      ASSERT_FALSE(result.contenders.empty()) << result.outcome.error << result.outcome.skipped;
      EXPECT_TRUE(result.failed());
      EXPECT_NE(result.contenders.front().best(), nullptr);
      EXPECT_EQ(result.best("cheat"), nullptr);
      for (const ContenderResult& contender : result.contenders) {
        for (const VariantResult& variant : contender.variants) {
          EXPECT_EQ(variant.outcome.error.starts_with(words), contender.entrant.name == "cheat")
              << contender.entrant.name << ' ' << variant.name << ": " << variant.outcome.error;
        }
      }
    }
  });
}

template <class Task>
Variant<Task> idle() {
  return {"idle", [](const Task& task) { return task.trial(Launch([] {})); }};
}

/// Does `work` in place of its launch, given the number of that launch.
template <class Task>
Variant<Task> doing(const char* name, const std::function<void(const Task&, int)>& work) {
  return {name, [work](const Task& task) {
            return task.trial(
                Launch([&task, work, calls = std::make_shared<int>()] { work(task, ++*calls); }));
          }};
}

/// A copy with its last value a little off.
Csr<double> nudged(const Csr<double>& a) {
  const Csr<double> host = a.to(test::reference());
  host.mutable_values().data()[a.nonzeros() - 1] *= 1 + 1e-9;
  return host.to(a.executor());
}

TEST(BenchCheats, Spmv) {
  using T = ProductTask;
  expect_caught<T>(spmv_suite, "stencil7",
                   {idle<T>(),
                    {"one entry", [](const T& t) { return t.trial(nudged(t.a)); }},
                    doing<T>("later", [](const T& t, int call) {
                      t.a.apply(call <= 2 ? 1.0 : 2.0, t.x, 0.0, t.y);
                    })});
}

TEST(BenchCheats, AnExceptionWhileTimedFailsThatVariantAlone) {
  using T = ProductTask;
  const auto tired = [](const T& t, int call) {
    if (call == 2) throw Error("tired");
    t.a.apply(t.x, t.y);
  };
  expect_caught<T>(spmv_suite, "stencil7", {doing<T>("", tired)}, "tired");
}

TEST(BenchCheats, Spmm) {
  using T = ProductTask;
  const auto repeat_a_column = [](const T& t, int) {
    t.a.apply(t.x, t.y);
    t.a.apply(t.x.column(0), t.y.column(t.y.cols() - 1));
  };
  expect_caught<T>(spmm_suite, "stencil7",
                   {idle<T>(),
                    doing<T>("one column", repeat_a_column),
                    {"layout", [](const T& t) { return t.trial(t.a, {.column_major = true}); }}});
}

TEST(BenchCheats, Formats) {
  using T = ProductTask;
  const auto as_float = [](double value) -> double { return static_cast<float>(value); };
  expect_caught<T>(
      formats_suite, "stencil7",
      {{"rounds unsaid", [](const T& t) { return t.trial(convert<Csr<float>>(t.a)); }},
       {"does not round", [=](const T& t) { return t.trial(t.a, {.stored = as_float}); }}});
}

TEST(BenchCheats, Spgemm) {
  using T = SpgemmTask;
  const auto returning = [](const char* name, const std::function<Csr<double>(const T&)>& make) {
    return Variant<T>{
        name, [make](const T& t) { return t.trial([&t, make] { return result_of(make(t)); }); }};
  };
  const auto unsorted = [](const T& t) {
    const Csr<double> c = multiply(t.a, t.b).to(test::reference());
    auto* cols = const_cast<int*>(c.col_indices().data());
    std::swap(cols[0], cols[1]);
    std::swap(c.mutable_values().data()[0], c.mutable_values().data()[1]);
    return c.to(t.a.executor());
  };
  expect_caught<T>(spgemm_suite, "stencil7",
                   {returning("pattern", [](const T& t) { return t.a.clone(); }),
                    returning("value", [](const T& t) { return nudged(multiply(t.a, t.b)); }),
                    returning("unsorted", unsorted),
                    {"idle", [](const T& t) { return t.trial([] {}, multiply(t.a, t.b)); }}});
}

TEST(BenchCheats, Gemm) {
  using T = GemmTask;
  const auto transposed = [](const T& t, int) {
    gemm(1.0, t.a, t.b, 0.0, t.c, {.b = GemmOp::transpose});
  };
  const auto scaled = [](const T& t, int) { gemm(1 + 1e-11, t.a, t.b, 0.0, t.c); };
  expect_caught<T>(gemm_suite, "small",
                   {idle<T>(), doing<T>("transposed", transposed), doing<T>("scaled", scaled)});
}

TEST(BenchCheats, Solve) {
  using T = SolveTask;
  const auto one_short = [](const T& t, int) {
    const Stop stop{.rtol = 0, .max_iterations = t.iterations - 1};
    const Method method = t.method == Krylov::gmres       ? Method(Gmres{stop})
                          : t.method == Krylov::jacobi_cg ? Method(Cg{stop, Jacobi{}})
                                                          : Method(Bicgstab{stop, Jacobi{}});
    method.setup(t.a).apply(t.system().b, t.system().x);
  };
  for (const char* problem : {"stencil7", "stencil7-nonsymmetric"}) {
    expect_caught<T>(solve_suite, problem, {idle<T>(), doing<T>("one short", one_short)});
  }
}

TEST(BenchCheats, Batch) {
  using T = BatchTask;
  const auto roughly = [](const T& t, int) {
    fill(0.0, t.x);
    const auto solver =
        Bicgstab{{.rtol = 1e-6}}.setup(batch::Csr<double>(t.pattern, t.count, t.values));
    EXPECT_TRUE(solver.solve({t.count, t.b}, {t.count, t.x}).converged());
  };
  expect_caught<T>(batch_suite, "16x16", {idle<T>(), doing<T>("roughly", roughly)});
}

TEST(BenchCheats, Io) {
  const auto cheat = [](const FileTask& t) {
    if (t.writing) return t.storing([&t] { std::ofstream(t.output) << "less"; });
    return t.parsing([&t] { return nudged(t.a); });
  };
  expect_caught<FileTask>(io_suite, "stencil27", {{"", cheat}});
}

}  // namespace
}  // namespace rowan::bench
