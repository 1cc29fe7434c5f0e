#include "tools/solve_report.hpp"

#include <algorithm>

#include "tools/format.hpp"
#include "tools/json.hpp"

namespace rowan::cli {
namespace {

Json outcome(const ColumnResult& result, Size iterations) {
  return {{"status", to_string(result.status())},
          {"iterations", iterations},
          {"relative_residual", result.relative_residual()},
          {"residual", result.residual()}};
}

std::string with_reason(const std::string& name, const std::string& reason) {
  return reason.empty() ? name : name + " (auto: " + reason + ")";
}

std::string verdict(const ColumnResult& result, Size iterations) {
  const std::string count = counted(iterations, "iteration");
  if (result.converged()) return "converged in " + count;
  return "NOT converged: " + to_string(result.status()) + " after " + count;
}

void print_columns(std::ostream& out, const SolveReport& report) {
  constexpr Size most_shown = 10;
  const Size cols = report.result().cols();
  for (Size j = 0; j < std::min(cols, most_shown); ++j) {
    const ColumnResult column = report.result().column(j);
    print_line(out, "column " + std::to_string(j + 1),
               verdict(column, report.iterations(j)) + ", residual " +
                   scientific(column.relative_residual()));
  }
  if (cols > most_shown) {
    print_line(out, "", "and " + grouped(cols - most_shown) + " more, which --json lists");
  }
}

}  // namespace

Size SolveReport::iterations(Size column) const {
  Size sum = 0;
  for (const Attempt& attempt : attempts) sum += attempt.result.column(column).iterations();
  return sum;
}

Size SolveReport::iterations() const {
  Size most = 0;
  for (Size j = 0; j < result().cols(); ++j) most = std::max(most, iterations(j));
  return most;
}

void print_solve_json(std::ostream& out, const SolveOptions& options, const SolveReport& report) {
  Json json{{"version", json_version}};
  json.update(outcome(report.result(), report.iterations()));
  json.update({{"rtol", options.rtol},
               {"solver", report.choice().solver},
               {"preconditioner", report.choice().preconditioner},
               {"executor", report.exec.name()},
               {"read_seconds", report.read_seconds},
               {"setup_seconds", report.setup_seconds},
               {"solve_seconds", report.solve_seconds},
               {"file", options.file},
               {"rows", report.facts.rows},
               {"cols", report.facts.cols},
               {"nonzeros", report.facts.nonzeros},
               {"field", report.complex ? "complex" : "real"},
               {"index_bits", report.facts.index_bits},
               {"out", report.written.empty() ? Json() : Json(report.written)},
               {"columns", Json::array()},
               {"attempts", Json::array()}});
  for (Size j = 0; j < report.result().cols(); ++j) {
    json["columns"].push_back(outcome(report.result().column(j), report.iterations(j)));
  }
  for (const Attempt& attempt : report.attempts) {
    Json entry{{"solver", attempt.choice.solver},
               {"preconditioner", attempt.choice.preconditioner}};
    entry.update(outcome(attempt.result, attempt.result.iterations()));
    json["attempts"].push_back(entry);
  }
  print_json(out, json);
}

void print_solve_text(std::ostream& out, const SolveOptions& options, const SolveReport& report) {
  const Facts& facts = report.facts;
  const Choice& choice = report.choice();
  const SolveResult& result = report.result();
  print_line(out, "A", options.file);
  print_line(out, "",
             shape(facts.rows, facts.cols) + ", " + counted(facts.nonzeros, "nonzero") +
                 (report.complex ? ", complex, " : ", real, ") + symmetry_word(facts));
  print_line(out, "b",
             options.rhs.empty() ? "A times a vector of ones"
                                 : options.rhs + ", " + counted(result.cols(), "column"));
  print_line(out, "executor", report.exec.name() + " (" + report.exec.description() + ")");
  print_line(out, "solver", with_reason(choice.solver, choice.solver_reason));
  print_line(out, "precond.", with_reason(choice.preconditioner, choice.preconditioner_reason));
  out << '\n';
  if (result.cols() > 1) print_columns(out, report);
  print_line(out, "result", verdict(result, report.iterations()));
  print_line(out, "residual",
             "|b - Ax| / |b| = " + scientific(result.relative_residual()) +
                 ", recomputed from x (tolerance " + significant(options.rtol, 6) + ")");
  if (report.distance_from_ones) {
    print_line(out, "error", "max |x - 1| = " + scientific(*report.distance_from_ones));
  }
  print_line(out, "time",
             "read " + duration(report.read_seconds) + ", setup " + duration(report.setup_seconds) +
                 ", solve " + duration(report.solve_seconds));
  if (!report.written.empty()) print_line(out, "x", report.written);
}

std::string explain_failure(const SolveOptions& options, const SolveReport& report) {
  const Status status = report.result().status();
  if (status == Status::cancelled) return "the solve was interrupted";
  if (report.facts.not_finite > 0) return "A holds an infinity or a NaN";
  if (status == Status::not_finite)
    return "b holds an infinity or a NaN, or the numbers overflowed";
  if (report.facts.empty_rows > 0) {
    return "A is singular: it has " + counted(report.facts.empty_rows, "empty row");
  }
  if (report.choice().solver == "cg" && !report.facts.hermitian) {
    return std::string("cg needs a ") + (report.complex ? "Hermitian" : "symmetric") +
           " matrix, and A is not; try --solver gmres";
  }
  switch (status) {
    case Status::max_iterations:
      return "the iteration limit was reached; raise --max-iterations, or try another --solver";
    case Status::stagnated:
      return "the residual stopped falling at " + scientific(report.result().relative_residual()) +
             ", above --rtol " + significant(options.rtol, 6) +
             "; A may be singular or ill-conditioned, or need another --solver";
    case Status::indefinite:
      return "A is not definite, as cg requires; try --solver gmres";
    default:
      return report.choice().solver + " ended with the status " + to_string(status) +
             "; A may be singular, or need another --solver";
  }
}

}  // namespace rowan::cli
