#include "benchmark/commands.hpp"

#include <algorithm>
#include <ostream>
#include <utility>

#include "benchmark/parallel.hpp"
#include "benchmark/report.hpp"
#include "rowan/error.hpp"

namespace rowan::bench {
namespace {

/// A contender is absent from a command only if it is absent from every part.
void enter_once(std::vector<Entrant>& entrants, const Entrant& entrant) {
  const auto known = std::find_if(entrants.begin(), entrants.end(),
                                  [&](const Entrant& other) { return other.name == entrant.name; });
  if (known == entrants.end()) {
    entrants.push_back(entrant);
  } else if (!known->absent.empty() && entrant.absent.empty()) {
    *known = entrant;
  }
}

/// The parts that the options name, as one suite.
Suite join(const std::vector<Part>& parts, const Machine& machine, const Options& options) {
  Suite whole;
  std::vector<std::pair<std::string, Suite>> chosen;
  for (const Part& part : parts) {
    const std::vector<std::string>& names = options.parts;
    if (!names.empty() && std::count(names.begin(), names.end(), part.name) == 0) continue;
    const Suite& suite = chosen.emplace_back(part.name, part.suite(machine)).second;
    whole.title += (whole.title.empty() ? "" : "\n") + suite.title;
    for (const Entrant& entrant : suite.entrants) enter_once(whole.entrants, entrant);
    for (const Problem& problem : suite.problems) {
      whole.problems.push_back(problem);
      whole.problems.back().part = static_cast<int>(chosen.size()) - 1;
    }
  }
  whole.run = [chosen = std::move(chosen)](const Problem& problem, Track& track) {
    for (std::size_t k = 0; k < chosen.size(); ++k) {
      if (problem.part >= 0 && problem.part != static_cast<int>(k)) continue;
      track.attempt(chosen[k].first, [&] { chosen[k].second.run(problem, track); });
    }
  };
  return whole;
}

void leave_out(std::vector<Entrant>& entrants, const std::string& name) {
  std::string known;
  for (Entrant& entrant : entrants) {
    if (entrant.name == name) {
      entrant.absent = "it was left out";
      return;
    }
    known += (known.empty() ? "" : ", ") + entrant.name;
  }
  throw ArgumentError("there is no contender '" + name + "'. Those here are " + known);
}

}  // namespace

std::vector<Command> commands() {
  const auto only = [](Suite (*suite)(const Machine&)) { return std::vector<Part>{{"", suite}}; };
  return {
      {"spmv", "A sparse matrix times a vector",
       only([](const Machine& m) { return spmv_suite(m); })},
      {"spmm", "A sparse matrix times 4 to 32 vectors",
       only([](const Machine& m) { return spmm_suite(m); })},
      {"formats", "A product in each format and storage precision",
       only([](const Machine& m) { return formats_suite(m); })},
      {"spgemm", "A sparse matrix times itself",
       only([](const Machine& m) { return spgemm_suite(m); })},
      {"gemm", "A dense product", only([](const Machine& m) { return gemm_suite(m); }), false},
      {"solve", "Solvers and preconditioners", solve_parts()},
      {"batch", "Many small systems", only([](const Machine& m) { return batch_suite(m); }), false},
      {"io", "Reading and writing files", only([](const Machine& m) { return io_suite(m); })}};
}

bool run_command(const Command& command, Options options, std::ostream& out) {
  // Files are the host's work, unless a device is asked for.
  if (command.name == "io" && options.executor.empty()) {
    options.executor = host_threads() > 1 ? "omp" : "reference";
  }
  const Machine machine = inspect_machine(options);
  return run_suite(command.name, join(command.parts, machine, options), machine, options, out);
}

bool run_suite(const std::string& name, Suite suite, const Machine& machine, const Options& options,
               std::ostream& out) {
  for (const std::string& other : options.without) leave_out(suite.entrants, other);
  suite.problems = select_problems(suite.problems, options);
  if (!options.json) print_heading(out, machine, suite);
  const std::vector<RaceResult> results =
      Track::run(suite, machine, options, [&](const RaceResult& result) {
        if (!options.json) print_race(out, machine, result);
      });
  if (options.json) {
    print_json(out, name, machine, suite, options, results);
  } else {
    print_summary(out, machine, results);
  }
  if (!out.flush()) throw Error("cannot write the report");
  return std::none_of(results.begin(), results.end(),
                      [](const RaceResult& result) { return result.failed(); });
}

}  // namespace rowan::bench
