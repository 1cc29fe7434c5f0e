// What `rowan solve` has done, and the two ways to print it.
#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "rowan/result.hpp"
#include "tools/methods.hpp"
#include "tools/subcommands.hpp"

namespace rowan::cli {

/// One run of one method.
struct Attempt {
  Choice choice;
  SolveResult result;
};

struct SolveReport {
  Executor exec;
  bool complex = false;
  Facts facts{};
  /// The last one counts; each goes on from the one before.
  std::vector<Attempt> attempts{};
  double read_seconds = 0;
  double setup_seconds = 0;
  double solve_seconds = 0;
  /// The largest |xᵢ − 1|, where b = A·1.
  std::optional<double> distance_from_ones{};
  /// The file that holds x, or empty.
  std::string written{};

  const Choice& choice() const { return attempts.back().choice; }
  const SolveResult& result() const { return attempts.back().result; }

  /// The iterations of all attempts, for one column and for the one that took the most.
  Size iterations(Size column) const;
  Size iterations() const;
};

void print_solve_json(std::ostream& out, const SolveOptions& options, const SolveReport& report);
void print_solve_text(std::ostream& out, const SolveOptions& options, const SolveReport& report);

/// What a status other than `converged` means here, and what to try.
std::string explain_failure(const SolveOptions& options, const SolveReport& report);

}  // namespace rowan::cli
