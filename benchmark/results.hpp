// What a run found, and the figures that follow from it.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "benchmark/measure.hpp"

namespace rowan::bench {

/// Thrown where a problem or a variant does not apply. It is reported, and is no failure.
class Skip : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Why there is no timing. At most one of the two is set.
struct Outcome {
  /// An exception or a wrong result.
  std::string error{};
  std::string skipped{};

  bool ok() const { return error.empty() && skipped.empty(); }

  /// Runs `work`, and keeps the message of what it throws.
  void attempt(const std::function<void()>& work);
};

/// What the report says about a contender.
struct Entrant {
  std::string name;
  std::string version{};
  /// Why it cannot take part; empty if it can.
  std::string absent{};
  /// The contenders that its speedups are taken over.
  std::vector<std::string> rivals{};
};

struct VariantResult {
  std::string name;
  Outcome outcome{};
  /// Of one launch, or of one iteration where the race has iterations.
  Timing timing{};
  /// The preparation, and what the first launch took beyond the median.
  double setup_seconds = 0;
  /// The least that a launch moves; 0 where that is not counted.
  std::int64_t bytes = 0;
  std::string remark{};
};

struct ContenderResult {
  Entrant entrant;
  std::vector<VariantResult> variants{};

  /// The fastest variant that has a timing, or null.
  const VariantResult* best() const;
};

/// One task on one problem.
struct Race {
  /// Tells apart the races on one problem, such as "8 columns". Empty if there is only one.
  std::string task{};
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::int64_t nonzeros = 0;
  /// The floating-point operations in a launch; 0 where bytes are the measure.
  double flops = 0;
  /// The iterations in a launch; 0 for work that has none.
  int iterations = 0;
};

struct Speedup {
  std::string rival;
  double ratio = 0;
};

struct RaceResult {
  std::string problem;
  std::string group;
  Race race{};
  Outcome outcome{};
  std::vector<ContenderResult> contenders{};

  bool failed() const;

  /// The fastest variant of the contender `name`, or null.
  const VariantResult* best(const std::string& name) const;

  /// How many times as fast as each of its rivals a contender is, where both have a timing.
  std::vector<Speedup> speedups(const ContenderResult& contender) const;

  /// The set-up in products of the contender `rowan-csr`, if that has a timing.
  std::optional<double> setup_in_products(const VariantResult& variant) const;
};

/// One contender's ratios on the problems of a group.
struct Summary {
  std::string task;
  /// A group, or "all".
  std::string group;
  std::string contender;
  /// Empty for shares of the bandwidth.
  std::string peer;
  int problems = 0;
  double geometric_mean = 0;
  double lowest = 0;
};

/// Speedups over each rival, and the shares of `bandwidth` that Rowan's contenders reach.
std::vector<Summary> summarise(const std::vector<RaceResult>& results, double bandwidth);

}  // namespace rowan::bench
