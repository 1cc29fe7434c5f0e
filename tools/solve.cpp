// rowan solve
#include <algorithm>
#include <cmath>
#include <optional>
#include <ostream>

#include "rowan/config.hpp"
#include "rowan/error.hpp"
#include "tools/format.hpp"
#include "tools/output.hpp"
#include "tools/solve_files.hpp"
#include "tools/solve_report.hpp"
#include "tools/svg.hpp"
#include "tools/system.hpp"

namespace rowan::cli {
namespace {

/// A look at a device costs some 20 µs. This takes one about every millisecond, or more rarely.
Size iterations_between_looks(const Executor& exec, const Facts& facts) {
  if (exec.is_host()) return 1;
  return std::clamp<Size>(200'000'000 / (facts.nonzeros + 10 * facts.rows + 1), 1, 50);
}

/// Those of CG, with b and x.
constexpr double fewest_vectors = 10;

/// One system, from its files to its solution.
template <class V>
class Job {
 public:
  Job(const SolveOptions& options, const Inputs& inputs, ProgressLine& progress,
      SolveReport& report)
      : options_(options), inputs_(inputs), progress_(progress), report_(report) {}

  void run() {
    const Executor& exec = report_.exec;
    check_workspace(fewest_vectors);
    const Stopwatch reading;
    const LinOp<V> a = read_matrix();
    const Dense<V> b = inputs_.b ? read_dense<V>(exec, *inputs_.b, options_.read) : times_ones(a);
    const auto x = Dense<V>::zeros(exec, a.cols(), b.cols());
    exec.synchronize();
    report_.read_seconds = reading.seconds() - report_.setup_seconds;
    iterate(a, b, x);
    if (!inputs_.b && a.rows() >= a.cols()) report_.distance_from_ones = distance_from_ones(x);
    write(x);
  }

 private:
  void check_workspace(double vectors) const {
    // A device refuses what it does not have.
    if (!report_.exec.is_host()) return;
    const Size rows = (std::max)(inputs_.a.header().rows, inputs_.a.header().cols);
    const double vector =
        static_cast<double>(rows) * static_cast<double>(inputs_.columns()) * sizeof(V);
    check_memory(options_.file + ": solving for " + shape(rows, inputs_.columns()) + " unknowns",
                 static_cast<double>(report_.facts.bytes) + vector * vectors,
                 options_.read.memory_limit);
  }

  LinOp<V> read_matrix() {
    const Executor& exec = report_.exec;
    const Executor host = exec.is_host() ? exec : reference_executor();
    return with_csr<V>(host, inputs_.a, options_.read, [&](const auto& a) -> LinOp<V> {
      const Stopwatch inspecting;
      report_.facts = inspect(a);
      report_.setup_seconds += inspecting.seconds();
      const auto there = exec.is_host() ? a : a.to(exec);
      return report_.profile ? there.on(report_.profile->executor()) : there;
    });
  }

  static Dense<V> times_ones(const LinOp<V>& a) {
    auto b = Dense<V>::uninitialized(a.executor(), a.rows(), 1);
    a.apply(Dense<V>::filled(a.executor(), a.cols(), 1, V{1}), b);
    return b;
  }

  static double distance_from_ones(const Dense<V>& x) {
    double largest = 0;
    for (const V& value : x.to_vector()) {
      const double distance = std::abs(value - V{1});
      if (std::isnan(distance) || distance > largest) largest = distance;
    }
    return largest;
  }

  void iterate(const LinOp<V>& a, const Dense<V>& b, const Dense<V>& x) {
    const std::vector<Plan> plans = plans_for(options_, report_.facts);
    if (report_.profile) report_.profile->clear();
    const InterruptGuard guard;
    try {
      attempt(plans.front(), a, b, x);
      if (plans.size() == 1 || !report_.has(Status::indefinite) || report_.has(Status::cancelled))
        return;
    } catch (const NumericalError&) {
      if (plans.size() == 1) throw;
    }
    fill(V{}, x);
    attempt(plans.back(), a, b, x);
  }

  void attempt(const Plan& plan, const LinOp<V>& a, const Dense<V>& b, const Dense<V>& x) {
    const Summary asked = summary_of(plan.method);
    check_workspace(asked.vectors);
    const Size spent = report_.results.empty() ? 0 : report_.iterations();
    const bool records = options_.history || !options_.plot.empty();
    const Size between_looks = records ? 1 : iterations_between_looks(report_.exec, report_.facts);
    Method method = with_stop_member(plan.method, "check_every", std::to_string(between_looks));
    if (asked.max_iterations) {
      method =
          with_stop_member(method, "max_iterations", std::to_string(*asked.max_iterations - spent));
    }

    const Stopwatch total;
    const Callback callback = [&](const Progress& state) {
      if (records) report_.history.push_back({spent + state.iterations, state.relative_residual});
      if (progress_.due()) {
        progress_.show(asked.solver + ": iteration " + grouped(spent + state.iterations) +
                       ", residual " + scientific(state.relative_residual) + ", " +
                       duration(total.seconds()));
      }
      return !InterruptGuard::interrupted();
    };
    progress_.show("setting up " + asked.solver);
    const Solver<V> solver = with_callback(method, callback).setup(a);
    report_.exec.synchronize();
    report_.setup_seconds += total.seconds();
    const Stopwatch solving;
    report_.results.push_back(solver.solve(b, x));
    report_.solve_seconds += solving.seconds();
    // A direct method has no callback.
    if (const SolveResult& last = report_.results.back(); records && report_.history.empty()) {
      report_.history.push_back({spent + last.iterations(), last.relative_residual()});
    }
    report_.method = asked.solver == "auto"
                         ? with_stop_member(solver.method(), "check_every", "null")
                         : plan.method;
    report_.summary = summary_of(report_.method);
    report_.description = (plan.reason.empty() ? "" : plan.reason + "\n") + solver.description();
  }

  /// Only a solution ever gets the name that the user asked for.
  void write(const Dense<V>& x) {
    if (options_.out.empty()) return;
    const bool converged = report_.solved();
    if (!converged && !names_plain_file(options_.out)) return;
    const std::string path = converged ? options_.out : unconverged_path(options_.out);
    progress_.show("writing x");
    if (names_binary(path)) {
      write_binary(path, x);
    } else {
      write_matrix_market(path, x);
    }
    report_.written = path;
  }

  const SolveOptions& options_;
  const Inputs& inputs_;
  ProgressLine& progress_;
  SolveReport& report_;
};

void print_messages(std::ostream& err, const SolveOptions& options, const SolveReport& report) {
  const SolveResult& result = report.result();
  if (report.solved()) {
    if (options.rhs.empty() && report.facts.rows > 0 && result.residual() == 0 &&
        report.iterations() == 0) {
      err << "rowan: A times a vector of ones is 0, so x = 0; give another b with --rhs\n";
    }
    return;
  }
  err << "rowan: not converged: " << explain_failure(report) << '\n';
  if (options.out.empty()) return;
  err << "rowan: " << options.out << " was not written";
  if (!report.written.empty()) err << "; the x that it ended with is in " << report.written;
  err << '\n';
}

}  // namespace

bool solve(const SolveOptions& options, const Console& console) {
  check_outputs(options);
  check_method_flags(options);
  console.progress.show("reading the system");
  const Inputs inputs = open_inputs(options);
  SolveReport report{
      .exec = options.executor.empty() ? best_executor() : executor_by_name(options.executor),
      .complex = inputs.complex(),
      .seeks_least_squares = options.solver == "lsmr" || !options.config.empty()};
  if (options.profile) report.profile.emplace(report.exec);
  with_value_type(report.complex, [&](auto type) {
    Job<typename decltype(type)::type>(options, inputs, console.progress, report).run();
  });

  if (!options.save_config.empty()) write_method(options.save_config, report.method);
  if (!options.plot.empty()) {
    const Progress end{report.iterations(), report.result().relative_residual()};
    write_text(options.plot, convergence_svg(report.history, end, report.summary.rtol,
                                             options.file + ": " + report.summary.solver + ", " +
                                                 to_string(report.result().status())));
  }
  console.progress.clear();
  (options.json ? print_solve_json : print_solve_text)(console.out, options, report);
  console.out.flush();
  print_messages(console.err, options, report);
  return report.solved();
}

}  // namespace rowan::cli
