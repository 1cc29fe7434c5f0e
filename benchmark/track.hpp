// The harness that all subcommands share: it prepares, checks and times contenders.
#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "benchmark/contender.hpp"
#include "benchmark/machine.hpp"
#include "benchmark/problems.hpp"

namespace rowan::bench {

class Track;

/// What a subcommand runs.
struct Suite {
  /// What is timed, for people.
  std::string title;
  std::vector<Entrant> entrants;
  std::vector<Problem> problems;
  /// Holds a problem's races. What it throws is reported as that problem's outcome.
  std::function<void(const Problem&, Track&)> run;
};

/// Appends the guests, which tests enter, to `contenders`, and lists them all for a Suite.
template <class Task>
std::vector<Entrant> enter(Contenders<Task>& contenders, const Contenders<Task>& guests) {
  for (const Contender<Task>& guest : guests) contenders.push_back(guest);
  std::vector<Entrant> entrants;
  for (const Contender<Task>& contender : contenders) entrants.push_back(contender.entrant);
  return entrants;
}

class Track {
 public:
  using Observer = std::function<void(const RaceResult&)>;

  /// Runs each problem of a suite, and shows each result to `observer` as soon as it is there.
  static std::vector<RaceResult> run(const Suite& suite, const Machine& machine,
                                     const Options& options, const Observer& observer = {});

  const Executor& exec() const { return machine_.exec; }
  const Options& options() const { return options_; }
  /// `benchmark_nonzeros` at the options' scale.
  Size nonzeros() const { return benchmark_nonzeros(machine_, options_.scale); }

  /// Checks and times every variant. What goes wrong is part of the result, and is not thrown.
  template <class Task>
  void race(const Race& race, const Contenders<Task>& contenders, const Task& task) {
    std::vector<Entry> entries;
    for (const Contender<Task>& contender : contenders) {
      if (!contender.entrant.absent.empty()) continue;
      for (const Variant<Task>& variant : contender.variants) {
        entries.push_back(
            {&contender.entrant, variant.name, [&] { return variant.prepare(task); }});
      }
    }
    hold(race, entries);
  }

  /// Runs `work`, and reports what it throws as the outcome of `task` on the current problem.
  void attempt(const std::string& task, const std::function<void()>& work);

 private:
  struct Entry {
    const Entrant* entrant;
    std::string variant;
    std::function<Trial()> prepare;
  };

  Track(const Machine& machine, const Options& options, const Observer& observer)
      : machine_(machine), options_(options), observer_(observer) {}

  void hold(const Race& race, const std::vector<Entry>& entries);
  void record(RaceResult result);

  const Machine& machine_;
  const Options& options_;
  const Observer& observer_;
  const Problem* problem_ = nullptr;
  std::vector<RaceResult> results_;
};

}  // namespace rowan::bench
