// rowan-bench: Rowan beside its peers, in one process.
#include <CLI/CLI.hpp>
#include <cmath>
#include <exception>
#include <iostream>

#include "benchmark/report.hpp"
#include "benchmark/spmv.hpp"

namespace rowan::bench {
namespace {

constexpr int exit_failures = 1;
constexpr int exit_usage = 2;

std::string problem_list() {
  std::string text = "Generated problems, by group:";
  std::string group;
  for (const Problem& problem : standard_problems()) {
    text += (problem.group == group ? ", " : "\n  " + problem.group + ": ") + problem.name;
    group = problem.group;
  }
  return text +
         "\nTheir nonzeros take four times the cache, and number 40 million or more on a GPU."
         "\nOMP_NUM_THREADS sets the threads of every contender."
         "\nExit status: 0 done, 1 a matrix or a product failed, 2 bad usage.";
}

void add_options(CLI::App& command, Options& options) {
  command.add_option("FILE", options.files, "Real matrices, in place of the generated ones");
  command.add_option("--executor", options.executor, "reference, omp or cuda [the best present]");
  command.add_option("--problems", options.problems, "Generated problems or groups, with commas")
      ->delimiter(',')
      ->allow_extra_args(false);
  command.add_option("--scale", options.scale, "A factor on the generated nonzeros [1]")
      ->check(CLI::Range(1e-6, 100.0));
  command.add_option("--repetitions", options.repetitions, "Timed batches of each contender [9]")
      ->check(CLI::Range(1, 100000));
  command.add_option("--batch-seconds", options.batch_seconds, "The least time of a batch [0.005]")
      ->check(CLI::Range(1e-6, 60.0));
  command.add_option("--simd", options.simd, "The instructions of the executor omp [best]")
      ->check(CLI::IsMember({"best", "none", "avx2", "avx512"}));
  command.add_flag("--json", options.json, "Print JSON");
  command.footer(problem_list());
}

int run_spmv(const Options& options) {
  const std::vector<Problem> problems = select_problems(options);
  const Machine machine = inspect_machine(options);
  const std::vector<Contender> contenders = spmv_contenders(machine);
  if (!options.json) print_heading(std::cout, machine, contenders, options);
  std::vector<ProblemResult> results;
  int status = 0;
  for (const Problem& problem : problems) {
    results.push_back(race_spmv(machine, contenders, problem, options));
    if (results.back().failed()) status = exit_failures;
    if (!options.json) print_problem(std::cout, machine, results.back());
  }
  if (options.json) {
    print_json(std::cout, machine, contenders, options, results);
  } else {
    print_summary(std::cout, results);
  }
  if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
  return status;
}

int run(int argc, char** argv) {
  CLI::App app("Times Rowan beside its peers, and checks every result.", "rowan-bench");
  app.require_subcommand(1);
  Options options;
  add_options(*app.add_subcommand("spmv", "A sparse matrix times a vector"), options);
  try {
    app.parse(argc, argv);
    // A NaN passes a check of its range.
    if (std::isnan(options.scale)) throw CLI::ValidationError("--scale", "not a number");
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : exit_usage;
  }
  return run_spmv(options);
}

}  // namespace
}  // namespace rowan::bench

int main(int argc, char** argv) {
  try {
    return rowan::bench::run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "rowan-bench: " << error.what() << '\n';
    return rowan::bench::exit_usage;
  }
}
