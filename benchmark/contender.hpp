// Who competes at a task, and in which ways.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "benchmark/results.hpp"
#include "rowan/types.hpp"

namespace rowan::bench {

/// A variant that is ready to run. A task makes one from a launch, and adds its checks.
struct Trial {
  /// Holds on to what it needs.
  Launch launch;
  /// Destroys the result of earlier launches.
  std::function<void()> spoil;
  /// Throws unless the result is right.
  std::function<void()> verify;
  /// The least that a launch moves; 0 where that is not counted.
  Size bytes = 0;
  /// What the launches found, such as their iterations. It may be empty.
  std::function<std::string()> remark{};
  /// In place of `launch`, for a peer that has to time itself: does the work, and returns its
  /// times.
  std::function<Timing(const Options&)> run_apart{};
};

/// One of the ways in which a contender can do a task.
template <class Task>
struct Variant {
  /// Empty if it is the only one.
  std::string name;
  /// Does the work that depends on the matrix alone. Throws Skip if the matrix does not suit it.
  /// The task outlives the trial.
  std::function<Trial(const Task&)> prepare;
};

template <class Task>
using Variants = std::vector<Variant<Task>>;

/// A library or a format, which is judged by its fastest variant on each problem.
template <class Task>
struct Contender {
  Entrant entrant;
  Variants<Task> variants{};
};

template <class Task>
using Contenders = std::vector<Contender<Task>>;

const char* rowan_version();

/// A contender of Rowan's own.
template <class Task>
Contender<Task> own(const std::string& name, const std::vector<std::string>& rivals,
                    const std::function<Trial(const Task&)>& prepare) {
  return {{name, rowan_version(), "", rivals}, {{"", prepare}}};
}

}  // namespace rowan::bench
