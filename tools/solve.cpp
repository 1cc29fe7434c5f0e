// rowan solve
#include <algorithm>
#include <cmath>
#include <optional>
#include <ostream>

#include "rowan/error.hpp"
#include "tools/format.hpp"
#include "tools/output.hpp"
#include "tools/solve_report.hpp"
#include "tools/system.hpp"

namespace rowan::cli {
namespace {

/// The open files, whose headers fit together.
struct Inputs {
  MatrixFile a;
  std::optional<MatrixFile> b;

  Size columns() const { return b ? b->header().cols : 1; }
  bool complex() const {
    return a.header().field == Field::complex || (b && b->header().field == Field::complex);
  }
};

Inputs open_inputs(const SolveOptions& options) {
  Inputs inputs{MatrixFile(options.file), std::nullopt};
  const FileHeader& a = inputs.a.header();
  if (a.rows != a.cols) {
    throw ArgumentError(options.file + ": the matrix is " + shape(a.rows, a.cols) +
                        ", and solve needs a square one");
  }
  if (options.rhs.empty()) return inputs;
  const FileHeader& b = inputs.b.emplace(options.rhs).header();
  if (b.rows != a.rows || b.cols == 0) {
    throw ArgumentError(options.rhs + ": b is " + shape(b.rows, b.cols) + ", but needs " +
                        counted(a.rows, "row") +
                        ", as A has, and a column for each right-hand side");
  }
  return inputs;
}

/// x.mtx.gz becomes x.unconverged.mtx.gz.
std::string unconverged_path(std::string path) {
  const std::size_t name = path.find_last_of("/\\") + 1;
  const std::size_t end = path.size() - (path.ends_with(".gz") ? 3 : 0);
  const std::size_t dot = path.substr(0, end).rfind('.');
  return path.insert(dot != std::string::npos && dot > name ? dot : end, ".unconverged");
}

void check_output(const SolveOptions& options) {
  if (options.out.empty()) return;
  check_output_path(options.out);
  for (const std::string& path : {options.out, unconverged_path(options.out)}) {
    if (same_regular_file(path, options.file) || same_regular_file(path, options.rhs)) {
      throw ArgumentError(path + ": this is an input, which --out could overwrite");
    }
  }
}

/// A look at a device costs some 20 µs. This takes one about every millisecond, or more rarely.
Size iterations_between_looks(const Executor& exec, const Facts& facts) {
  if (exec.is_host()) return 1;
  return std::clamp<Size>(200'000'000 / (facts.nonzeros + 10 * facts.rows + 1), 1, 50);
}

/// One system, from its files to its solution.
template <class V>
class Job {
 public:
  Job(const SolveOptions& options, const Inputs& inputs, ProgressLine& progress,
      SolveReport& report)
      : options_(options), inputs_(inputs), progress_(progress), report_(report) {}

  void run() {
    const Executor& exec = report_.exec;
    check_workspace(options_.solver);
    const Stopwatch reading;
    const LinOp<V> a = read_matrix();
    const Dense<V> b = inputs_.b ? read_dense<V>(exec, *inputs_.b, options_.read) : times_ones(a);
    const auto x = Dense<V>::zeros(exec, b.rows(), b.cols());
    exec.synchronize();
    report_.read_seconds = reading.seconds() - report_.setup_seconds;
    iterate(a, b, x);
    if (!inputs_.b) report_.distance_from_ones = distance_from_ones(x);
    write(x);
  }

 private:
  void check_workspace(const std::string& solver) const {
    // A device refuses what it does not have.
    if (!report_.exec.is_host()) return;
    const Size rows = inputs_.a.header().rows;
    const double vector =
        static_cast<double>(rows) * static_cast<double>(inputs_.columns()) * sizeof(V);
    check_memory(options_.file + ": solving for " + shape(rows, inputs_.columns()) + " unknowns",
                 static_cast<double>(report_.facts.bytes) +
                     vector * static_cast<double>(vectors_needed(solver)),
                 options_.read.memory_limit);
  }

  LinOp<V> read_matrix() {
    const Executor& exec = report_.exec;
    const Executor host = exec.is_host() ? exec : reference_executor();
    return with_csr<V>(host, inputs_.a, options_.read, [&](const auto& a) -> LinOp<V> {
      const Stopwatch inspecting;
      report_.facts = inspect(a);
      report_.setup_seconds += inspecting.seconds();
      return exec.is_host() ? a : a.to(exec);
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
    const InterruptGuard guard;
    Choice choice = choose(options_.solver, options_.preconditioner, report_.facts);
    attempt(choice, a, b, x);
    if (options_.solver != "auto") return;

    bool indefinite = false;
    for (Size j = 0; j < x.cols(); ++j) {
      const Status status = report_.result().column(j).status();
      if (status == Status::cancelled) return;
      indefinite = indefinite || status == Status::indefinite;
    }
    if (!indefinite) return;
    // CG's last iterate is kept only where it is a better start than zero.
    for (Size j = 0; j < x.cols(); ++j) {
      if (!(report_.result().column(j).relative_residual() < 1)) fill(V{}, x.column(j));
    }
    choice.solver = "gmres";
    choice.solver_reason =
        "cg found A indefinite after " + counted(report_.iterations(), "iteration");
    attempt(choice, a, b, x);
  }

  void attempt(const Choice& choice, const LinOp<V>& a, const Dense<V>& b, const Dense<V>& x) {
    check_workspace(choice.solver);
    const Size spent = report_.attempts.empty() ? 0 : report_.iterations();
    Stop stop{.rtol = options_.rtol,
              .check_every = iterations_between_looks(report_.exec, report_.facts)};
    if (options_.max_iterations) stop.max_iterations = *options_.max_iterations - spent;

    const Stopwatch total;
    const Callback callback = [&](const Progress& state) {
      if (progress_.due()) {
        progress_.show(choice.solver + ": iteration " + grouped(spent + state.iterations) +
                       ", residual " + scientific(state.relative_residual) + ", " +
                       duration(total.seconds()));
      }
      return !InterruptGuard::interrupted();
    };
    progress_.show("setting up " + choice.solver);
    const Solver<V> solver = make_method(choice, stop, callback).setup(a);
    report_.exec.synchronize();
    report_.setup_seconds += total.seconds();
    const Stopwatch solving;
    report_.attempts.push_back({choice, solver.solve(b, x)});
    report_.solve_seconds += solving.seconds();
  }

  /// Only a solution ever gets the name that the user asked for.
  void write(const Dense<V>& x) {
    if (options_.out.empty()) return;
    const bool converged = report_.result().converged();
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
  if (result.converged()) {
    if (options.rhs.empty() && report.facts.rows > 0 && result.residual() == 0 &&
        report.iterations() == 0) {
      err << "rowan: A times a vector of ones is 0, so x = 0; give another b with --rhs\n";
    }
    return;
  }
  err << "rowan: not converged: " << explain_failure(options, report) << '\n';
  if (options.out.empty()) return;
  err << "rowan: " << options.out << " was not written";
  if (!report.written.empty()) err << "; the x that it ended with is in " << report.written;
  err << '\n';
}

}  // namespace

bool solve(const SolveOptions& options, const Console& console) {
  check_output(options);
  console.progress.show("reading the system");
  const Inputs inputs = open_inputs(options);
  SolveReport report{
      .exec = options.executor.empty() ? best_executor() : executor_by_name(options.executor),
      .complex = inputs.complex()};
  with_value_type(report.complex, [&](auto type) {
    Job<typename decltype(type)::type>(options, inputs, console.progress, report).run();
  });

  console.progress.clear();
  (options.json ? print_solve_json : print_solve_text)(console.out, options, report);
  console.out.flush();
  print_messages(console.err, options, report);
  return report.result().converged();
}

}  // namespace rowan::cli
