// What a run found, and the figures that follow from it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "benchmark/measure.hpp"
#include "rowan/types.hpp"

namespace rowan::bench {

struct VariantResult {
  std::string name;
  /// Why it has no timing: an exception or a wrong product. Empty if it has one.
  std::string error{};
  Timing timing{};
  /// The preparation and the first product.
  double first_call_seconds = 0;
};

struct ContenderResult {
  std::string name;
  std::vector<VariantResult> variants{};

  /// The fastest variant that has a timing, or null.
  const VariantResult* best() const;
};

struct ProblemResult {
  std::string name;
  std::string group;
  /// Why it could not be run. Empty if it was.
  std::string error{};
  Size rows = 0;
  Size cols = 0;
  Size nonzeros = 0;
  /// The least that a CSR product moves: the matrix, x and y, once each.
  Size bytes = 0;
  /// Rowan comes first.
  std::vector<ContenderResult> contenders{};

  bool failed() const;

  /// How many times as fast as `other` Rowan is, if both have a timing.
  std::optional<double> speedup_over(const VariantResult* other) const;
};

/// Rowan's speedups over one peer.
struct Summary {
  /// A group, or "all".
  std::string group;
  std::string peer;
  int problems = 0;
  double geometric_mean = 0;
  double lowest = 0;
};

std::vector<Summary> summarise(const std::vector<ProblemResult>& results);

}  // namespace rowan::bench
