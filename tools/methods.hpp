// From the flags of `rowan solve` to configurations, and from a configuration to its names.
#pragma once

#include <string>
#include <vector>

#include "rowan/solver.hpp"
#include "tools/inspect.hpp"
#include "tools/subcommands.hpp"

namespace rowan::cli {

/// Both lists start with "auto".
std::vector<std::string> solver_names();
std::vector<std::string> preconditioner_names();

/// A method, as the flags ask for it.
struct Plan {
  Method method;
  /// What the command chose in the user's stead, and why; empty if nothing.
  std::string reason{};
};

/// Throws for flags or a configuration that no matrix would make valid.
void check_method_flags(const SolveOptions& options);

/// The method to run. A second one takes over if the first finds A indefinite.
std::vector<Plan> plans_for(const SolveOptions& options, const Facts& facts);

/// The method with one member of its outermost `stop` replaced, or removed by "null".
Method with_stop_member(const Method& method, const std::string& key, const std::string& json);

/// What a report says of a method. Wrappers are looked through.
struct Summary {
  std::string solver;
  std::string preconditioner;
  double rtol = 0;
  std::optional<Size> max_iterations{};
  /// About how many vectors it keeps for each right-hand side, with b and x.
  double vectors = 0;
};

Summary summary_of(const Method& method);

}  // namespace rowan::cli
