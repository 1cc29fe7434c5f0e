// The solvers and preconditioners by name, and the choice that `auto` makes.
#pragma once

#include <string>
#include <vector>

#include "rowan/krylov.hpp"
#include "tools/inspect.hpp"

namespace rowan::cli {

/// Both lists start with "auto".
std::vector<std::string> solver_names();
std::vector<std::string> preconditioner_names();

/// A method with no "auto" left in it.
struct Choice {
  std::string solver;
  std::string preconditioner;
  /// Why `auto` took each; empty where the user named it.
  std::string solver_reason{};
  std::string preconditioner_reason{};
};

Choice choose(const std::string& solver, const std::string& preconditioner, const Facts& facts);

Method make_method(const Choice& choice, const Stop& stop, const Callback& callback);

/// About how many vectors the method keeps for each right-hand side, with b and x.
Size vectors_needed(const std::string& solver);

}  // namespace rowan::cli
