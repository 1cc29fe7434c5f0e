// What `rowan solve` has done, and the two ways to print it.
#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "rowan/profile.hpp"
#include "rowan/result.hpp"
#include "tools/methods.hpp"
#include "tools/subcommands.hpp"

namespace rowan::cli {

struct SolveReport {
  Executor exec;
  bool complex = false;
  /// Whether the user asked for least squares, even of a square system.
  bool seeks_least_squares = false;
  Facts facts{};
  /// Of each method that ran. The last one counts, and the next three fields are about it.
  std::vector<SolveResult> results{};
  Method method{};
  Summary summary{};
  std::string description{};
  std::vector<Progress> history{};
  std::optional<Profile> profile{};
  double read_seconds = 0;
  double setup_seconds = 0;
  double solve_seconds = 0;
  /// The largest |xᵢ − 1|, where b = A·1.
  std::optional<double> distance_from_ones{};
  /// The file that holds x, or empty.
  std::string written{};

  const SolveResult& result() const { return results.back(); }

  /// Whether a column ended so.
  bool has(Status status) const;

  /// Whether x is what was asked for, in every column.
  bool solved() const;

  /// The iterations of all attempts, for one column and for the one that took the most.
  Size iterations(Size column) const;
  Size iterations() const;
};

void print_solve_json(std::ostream& out, const SolveOptions& options, const SolveReport& report);
void print_solve_text(std::ostream& out, const SolveOptions& options, const SolveReport& report);

/// What a status other than `converged` means here, and what to try.
std::string explain_failure(const SolveReport& report);

}  // namespace rowan::cli
