#include "tools/solve_report.hpp"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "rowan/config.hpp"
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

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  for (std::size_t first = 0; first < text.size();) {
    const std::size_t end = (std::min)(text.find('\n', first), text.size());
    lines.push_back(text.substr(first, end - first));
    first = end + 1;
  }
  return lines;
}

Json profile_json(const Profile& profile) {
  Json rows = Json::array();
  for (const KernelTime& kernel : profile.kernels()) {
    rows.push_back({{"kernel", kernel.name}, {"calls", kernel.calls}, {"seconds", kernel.seconds}});
  }
  return rows;
}

std::string verdict(const ColumnResult& result, Size iterations) {
  const std::string count = counted(iterations, "iteration");
  if (result.converged()) return "converged in " + count;
  if (result.status() == Status::least_squares)
    return "no x meets the tolerance; least squares in " + count;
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

bool SolveReport::has(Status status) const {
  for (Size j = 0; j < result().cols(); ++j) {
    if (result().column(j).status() == status) return true;
  }
  return false;
}

bool SolveReport::solved() const {
  const bool accepts_least_squares = seeks_least_squares || facts.rows != facts.cols;
  for (Size j = 0; j < result().cols(); ++j) {
    const ColumnResult column = result().column(j);
    if (!column.converged() && !(accepts_least_squares && column.status() == Status::least_squares))
      return false;
  }
  return true;
}

Size SolveReport::iterations(Size column) const {
  Size sum = 0;
  for (const SolveResult& attempt : results) sum += attempt.column(column).iterations();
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
  json.update({{"rtol", report.summary.rtol},
               {"solver", options.solver == "auto" ? report.summary.solver : options.solver},
               {"preconditioner", report.summary.preconditioner},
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
               {"description", lines_of(report.description)},
               {"configuration", Json::parse(to_json(report.method))}});
  for (Size j = 0; j < report.result().cols(); ++j) {
    json["columns"].push_back(outcome(report.result().column(j), report.iterations(j)));
  }
  if (options.history) json["history"] = Json::array();
  for (const Progress& point : options.history ? report.history : std::vector<Progress>()) {
    json["history"].push_back(
        {{"iterations", point.iterations}, {"relative_residual", point.relative_residual}});
  }
  if (report.profile) json["profile"] = profile_json(*report.profile);
  print_json(out, json);
}

void print_solve_text(std::ostream& out, const SolveOptions& options, const SolveReport& report) {
  const Facts& facts = report.facts;
  const SolveResult& result = report.result();
  print_line(out, "A", options.file);
  print_line(out, "",
             shape(facts.rows, facts.cols) + ", " + counted(facts.nonzeros, "nonzero") +
                 (report.complex ? ", complex, " : ", real, ") + symmetry_word(facts));
  print_line(out, "b",
             options.rhs.empty() ? "A times a vector of ones"
                                 : options.rhs + ", " + counted(result.cols(), "column"));
  print_line(out, "executor", report.exec.name() + " (" + report.exec.description() + ")");
  std::string label = "solver";
  for (const std::string& line : lines_of(report.description))
    print_line(out, std::exchange(label, ""), line);
  out << '\n';
  for (const Progress& point : options.history ? report.history : std::vector<Progress>()) {
    print_line(out, grouped(point.iterations), scientific(point.relative_residual));
  }
  if (result.cols() > 1) print_columns(out, report);
  print_line(out, "result", verdict(result, report.iterations()));
  print_line(out, "residual",
             "|b - Ax| / |b| = " + scientific(result.relative_residual()) +
                 ", recomputed from x (tolerance " + significant(report.summary.rtol, 6) + ")");
  if (report.distance_from_ones) {
    print_line(out, "error", "max |x - 1| = " + scientific(*report.distance_from_ones));
  }
  print_line(out, "time",
             "read " + duration(report.read_seconds) + ", setup " + duration(report.setup_seconds) +
                 ", solve " + duration(report.solve_seconds));
  if (!report.written.empty()) print_line(out, "x", report.written);
  if (report.profile) out << '\n' << report.profile->table();
}

std::string explain_failure(const SolveReport& report) {
  const Status status = report.result().status();
  if (status == Status::cancelled) return "the solve was interrupted";
  if (report.facts.not_finite > 0) return "A holds an infinity or a NaN";
  if (status == Status::not_finite)
    return "b holds an infinity or a NaN, or the numbers overflowed";
  if (report.facts.empty_rows > 0 && report.facts.rows == report.facts.cols) {
    return "A is singular: it has " + counted(report.facts.empty_rows, "empty row");
  }
  const std::string& solver = report.summary.solver;
  if (((solver.ends_with("cg") && solver != "bicg") || solver == "minres") &&
      !report.facts.nearly_hermitian) {
    return solver + " needs a " + (report.complex ? "Hermitian" : "symmetric") +
           " matrix, and A is not; try --solver gmres";
  }
  switch (status) {
    case Status::max_iterations:
      return "the iteration limit was reached; raise --max-iterations, or try another --solver";
    case Status::stagnated:
      return "the residual stopped falling at " + scientific(report.result().relative_residual()) +
             ", above --rtol " + significant(report.summary.rtol, 6) +
             "; A may be singular or ill-conditioned, or need another --solver";
    case Status::indefinite:
      return "A or the preconditioner is not definite, as " + solver +
             " requires; try --solver gmres";
    case Status::least_squares:
      return "A is singular, and no x gives b; --solver lsmr takes the least-squares solution";
    case Status::time_limit:
      return "the time limit was reached";
    default:
      return solver + " ended with the status " + to_string(status) +
             "; A may be singular, or need another --solver";
  }
}

}  // namespace rowan::cli
