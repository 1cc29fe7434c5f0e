#include "benchmark/track.hpp"

#include <algorithm>

namespace rowan::bench {
namespace {

/// A variant on its way through a race.
struct Runner {
  VariantResult result;
  Trial trial{};
  double first_launch_seconds = 0;
};

/// The seconds that `work` takes, with all that it queues.
double wall_seconds(const Executor& exec, const Launch& work) {
  exec.synchronize();
  return host_clock(
      [&] {
        work();
        exec.synchronize();
      },
      1);
}

double checked_launch(const Executor& exec, const Trial& trial) {
  trial.spoil();
  const double seconds = wall_seconds(exec, trial.launch);
  trial.verify();
  return seconds;
}

/// Times the runners that have no timing yet.
void time_in_turns(const Machine& machine, const Options& options, std::vector<Runner>& runners,
                   const std::vector<std::size_t>& all_teams) {
  std::vector<Runner*> timed;
  std::vector<Launch> launches;
  std::vector<std::size_t> teams;
  for (std::size_t k = 0; k < runners.size(); ++k) {
    Runner& runner = runners[k];
    if (!runner.result.outcome.ok() || runner.result.timing.batches > 0) continue;
    timed.push_back(&runner);
    teams.push_back(all_teams[k]);
    launches.emplace_back([&runner] {
      if (runner.result.outcome.ok()) runner.result.outcome.attempt(runner.trial.launch);
    });
  }
  const std::vector<Timing> timings = measure(machine.clock, launches, options, teams);
  for (std::size_t k = 0; k < timed.size(); ++k) {
    VariantResult& result = timed[k]->result;
    result.timing = timings[k];
    if (!result.outcome.ok()) continue;
    // Again, for a kernel that goes wrong on state that earlier launches left behind.
    result.outcome.attempt([&] { checked_launch(machine.exec, timed[k]->trial); });
  }
}

}  // namespace

const char* rowan_version() { return ROWAN_VERSION; }

std::vector<RaceResult> Track::run(const Suite& suite, const Machine& machine,
                                   const Options& options, const Observer& observer) {
  Track track(machine, options, observer);
  for (const Problem& problem : suite.problems) {
    track.problem_ = &problem;
    track.attempt("", [&] { suite.run(problem, track); });
  }
  return std::move(track.results_);
}

void Track::attempt(const std::string& task, const std::function<void()>& work) {
  RaceResult result{problem_->name, problem_->group, {task}};
  result.outcome.attempt(work);
  if (!result.outcome.ok()) record(std::move(result));
}

void Track::record(RaceResult result) {
  results_.push_back(std::move(result));
  if (observer_) observer_(results_.back());
}

void Track::hold(const Race& race, const std::vector<Entry>& entries) {
  const Executor& exec = machine_.exec;
  RaceResult result{problem_->name, problem_->group, race};
  std::vector<Runner> runners;
  std::vector<std::size_t> teams;
  const std::vector<std::string>& without = options_.without;
  for (const Entry& entry : entries) {
    if (std::count(without.begin(), without.end(), entry.entrant->name) > 0) continue;
    if (result.contenders.empty() || result.contenders.back().entrant.name != entry.entrant->name) {
      result.contenders.push_back({*entry.entrant});
    }
    teams.push_back(result.contenders.size() - 1);
    Runner& runner = runners.emplace_back(Runner{{entry.variant}});
    runner.result.outcome.attempt([&] {
      // At first use a GPU's driver loads kernels and maps pages into the memory pool. What is left
      // of that depends on the problems that ran before, so it is no part of a matrix's set-up.
      if (!exec.is_host()) wall_seconds(exec, entry.prepare().launch);
      runner.result.setup_seconds = wall_seconds(exec, [&] { runner.trial = entry.prepare(); });
      if (runner.trial.run_apart) {
        runner.trial.spoil();
        runner.result.timing = runner.trial.run_apart(options_);
        return runner.trial.verify();
      }
      runner.first_launch_seconds = checked_launch(exec, runner.trial);
      if (runner.first_launch_seconds < options_.max_seconds) return;
      // A launch that takes all of a variant's time is timed once.
      const double seconds = checked_launch(exec, runner.trial);
      if (seconds >= options_.max_seconds) runner.result.timing = {seconds, seconds, seconds, 0, 1};
    });
  }
  time_in_turns(machine_, options_, runners, teams);
  for (std::size_t k = 0; k < runners.size(); ++k) {
    VariantResult& variant = runners[k].result;
    Timing& timing = variant.timing;
    variant.bytes = runners[k].trial.bytes;
    if (runners[k].trial.remark) variant.remark = runners[k].trial.remark();
    variant.setup_seconds += std::max(runners[k].first_launch_seconds - timing.median, 0.0);
    for (double* seconds : {&timing.median, &timing.fastest, &timing.slowest}) {
      *seconds /= std::max(race.iterations, 1);
    }
    result.contenders[teams[k]].variants.push_back(variant);
  }
  record(std::move(result));
}

}  // namespace rowan::bench
