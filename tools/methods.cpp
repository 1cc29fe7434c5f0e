#include "tools/methods.hpp"

#include <algorithm>

#include "rowan/preconditioner.hpp"
#include "tools/format.hpp"

namespace rowan::cli {
namespace {

void choose_solver(const Facts& facts, Choice& choice) {
  const bool positive = facts.positive_diagonal == facts.rows;
  const bool one_sign = positive || facts.negative_diagonal == facts.rows;
  choice.solver = facts.nearly_hermitian && one_sign ? "cg" : "gmres";
  choice.solver_reason = "A is " + symmetry_word(facts);
  if (!facts.hermitian && choice.solver == "cg") {
    choice.solver_reason =
        "A is symmetric or Hermitian but for rounding, with a diagonal of one sign";
  } else if (!facts.hermitian) {
    if (facts.symmetric) choice.solver_reason += ", but not Hermitian";
  } else if (one_sign) {
    choice.solver_reason += positive ? " with a positive diagonal" : " with a negative diagonal";
  } else {
    choice.solver_reason += ", but its diagonal shows that it is not definite";
  }
}

void choose_preconditioner(const Facts& facts, Choice& choice) {
  const Size unusable = facts.rows - facts.invertible_diagonal;
  choice.preconditioner = unusable == 0 ? "jacobi" : "none";
  choice.preconditioner_reason =
      unusable == 0 ? "the diagonal has no zeros"
                    : "jacobi cannot divide by the diagonal of " + counted(unusable, "row");
}

}  // namespace

std::vector<std::string> solver_names() { return {"auto", "cg", "bicgstab", "gmres"}; }

std::vector<std::string> preconditioner_names() { return {"auto", "none", "jacobi"}; }

Choice choose(const std::string& solver, const std::string& preconditioner, const Facts& facts) {
  Choice choice{solver, preconditioner};
  if (solver == "auto") choose_solver(facts, choice);
  if (preconditioner == "auto") choose_preconditioner(facts, choice);
  return choice;
}

Method make_method(const Choice& choice, const Stop& stop, const Callback& callback) {
  const Method preconditioner = choice.preconditioner == "jacobi" ? Method(Jacobi{}) : Method();
  if (choice.solver == "cg") return Cg{stop, preconditioner, callback};
  if (choice.solver == "bicgstab") return Bicgstab{stop, preconditioner, callback};
  return Gmres{stop, preconditioner, callback};
}

Size vectors_needed(const std::string& solver) {
  if (solver == "gmres") return Gmres{}.restart + 8;
  return solver == "bicgstab" ? 12 : 10;
}

}  // namespace rowan::cli
