// rowan-bench: Rowan beside its peers, in one process.
#include <CLI/CLI.hpp>
#include <cmath>
#include <exception>
#include <iostream>

#include "benchmark/commands.hpp"

namespace rowan::bench {
namespace {

constexpr int exit_failures = 1;
constexpr int exit_usage = 2;

void add_options(CLI::App& app, const Command& command, Options& options) {
  if (command.takes_files) {
    app.add_option("FILE", options.files, "Matrices or folders, in place of the generated ones");
  }
  app.add_option("--executor", options.executor, "reference, omp or cuda [the best present]");
  app.add_option("--problems", options.problems, "Generated problems or groups, with commas")
      ->delimiter(',')
      ->allow_extra_args(false);
  if (!command.parts.front().name.empty()) {
    std::vector<std::string> names;
    names.reserve(command.parts.size());
    for (const Part& part : command.parts) names.push_back(part.name);
    app.add_option("--parts", options.parts, "The parts to run, with commas [all]")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(CLI::IsMember(names));
  }
  app.add_option("--without", options.without, "Contenders to leave out, with commas")
      ->delimiter(',')
      ->allow_extra_args(false);
  app.add_option("--scale", options.scale, "A factor on the generated problems' size [1]")
      ->check(CLI::Range(1e-6, 100.0));
  app.add_option("--repetitions", options.repetitions, "Timed batches of each contender [9]")
      ->check(CLI::Range(1, 100000));
  app.add_option("--batch-seconds", options.batch_seconds, "The least time of a batch [0.005]")
      ->check(CLI::Range(1e-6, 60.0));
  app.add_option("--max-seconds", options.max_seconds,
                 "The time after which a slow contender gets no more batches [0.5]")
      ->check(CLI::Range(1e-6, 1e6));
  app.add_option("--simd", options.simd, "The instructions of the executor omp [best]")
      ->check(CLI::IsMember({"best", "none", "avx2", "avx512"}));
  if (command.name == "io") {
    app.add_option("--directory", options.directory, "Where to write [the temporary folder]")
        ->check(CLI::ExistingDirectory);
  }
  app.add_flag("--json", options.json, "Print JSON");
}

int run(int argc, char** argv) {
  CLI::App app("Times Rowan beside its peers, and checks every result.", "rowan-bench");
  app.require_subcommand(1);
  app.footer(
      "docs/benchmarks.md describes the problems; an unknown name in --problems lists them.\n"
      "OMP_NUM_THREADS sets the threads of every contender.\n"
      "Exit status: 0 done, 1 a matrix or a contender failed, 2 bad usage.");
  Options options;
  const std::vector<Command> all = commands();
  for (const Command& command : all) {
    add_options(*app.add_subcommand(command.name, command.help), command, options);
  }
  try {
    app.parse(argc, argv);
    // A NaN passes a check of its range.
    if (std::isnan(options.scale + options.batch_seconds + options.max_seconds)) {
      throw CLI::ValidationError("--scale, --batch-seconds and --max-seconds take numbers");
    }
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : exit_usage;
  }
  for (const Command& command : all) {
    if (app.got_subcommand(command.name) && !run_command(command, options, std::cout)) {
      return exit_failures;
    }
  }
  return 0;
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
