// The flags. No other file includes CLI11, which is slow to compile.
#include "tools/command.hpp"

#include <CLI/CLI.hpp>
#include <exception>
#include <new>
#include <ostream>

#include "rowan/error.hpp"
#include "tools/format.hpp"
#include "tools/methods.hpp"
#include "tools/parse.hpp"
#include "tools/subcommands.hpp"

namespace rowan::cli {
namespace {

/// An option whose text `parse` checks and converts; its errors get the option's name.
template <class Target, class Parse>
CLI::Option* add(CLI::App& command, const std::string& name, const std::string& type,
                 Target& target, Parse parse, const std::string& help) {
  const auto store = [&target, name, parse](const std::string& text) {
    try {
      target = parse(text);
    } catch (const ArgumentError& error) {
      throw CLI::ValidationError(name, error.what());
    }
  };
  return command.add_option_function<std::string>(name, store, help)->type_name(type);
}

CLI::Option* add_path(CLI::App& command, const std::string& name, std::string& target,
                      const std::string& help) {
  return add(command, name, name.starts_with('-') ? "FILE" : "", target, parse_path, help);
}

CLI::Option* add_choice(CLI::App& command, const std::string& name, std::string& target,
                        const std::vector<std::string>& choices, const std::string& remark) {
  return add(
      command, name, name.starts_with('-') ? "NAME" : "", target,
      [choices](const std::string& text) { return parse_choice(text, choices); },
      alternatives(choices) + remark);
}

void add_memory_limit(CLI::App& command, Size& limit) {
  add(command, "--memory-limit", "SIZE", limit, parse_bytes,
      "Such as 500M or 16G [the machine's memory]");
}

constexpr const char* input_help =
    "A Matrix Market, Harwell-Boeing or .rowan file, plain or gzipped";
constexpr const char* output_help =
    "The file to write: binary for .rowan, else Matrix Market; gzipped for .gz";

CLI::App& declare(CLI::App& app, InfoOptions& options) {
  CLI::App& command = *app.add_subcommand("info", "Describe a matrix");
  add_path(command, "FILE", options.file, input_help)->required();
  add_path(command, "--plot", options.plot, "Draw the pattern, as SVG");
  add_memory_limit(command, options.read.memory_limit);
  command.add_flag("--json", options.json, "Print JSON");
  return command;
}

CLI::App& declare(CLI::App& app, SolveOptions& options) {
  CLI::App& command = *app.add_subcommand("solve", "Solve A x = b");
  add_path(command, "FILE", options.file, input_help)->required();
  add_path(command, "--rhs", options.rhs, "b, with a column for each right-hand side [A*1]");
  add_path(command, "--out", options.out,
           "Where x goes. An x that did not converge goes to NAME.unconverged.mtx");
  add_choice(command, "--executor", options.executor, executor_names(), " [the best present]");
  CLI::Option* solver = add_choice(command, "--solver", options.solver, solver_names(), " [auto]");
  CLI::Option* preconditioner = add_choice(command, "--preconditioner", options.preconditioner,
                                           preconditioner_names(), " [auto]");
  add_path(command, "--config", options.config, "The method as JSON; see 'rowan methods'")
      ->excludes(solver)
      ->excludes(preconditioner);
  command.add_option("--option", options.settings, "Set an option, such as preconditioner.level=1")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  add(command, "--rtol", "X", options.rtol, parse_tolerance, "Stop at |b - Ax| <= X |b| [1e-8]");
  add(command, "--max-iterations", "N", options.max_iterations, parse_count,
      "[ten times the rows, within 1000 to 100000]");
  add_path(command, "--save-config", options.save_config, "Save the method that ran, for --config");
  add_path(command, "--plot", options.plot, "Draw the convergence, as SVG");
  command.add_flag("--history", options.history, "Print the residual of each iteration");
  command.add_flag("--profile", options.profile, "Print the time of each kernel");
  add_memory_limit(command, options.read.memory_limit);
  command.add_flag("--json", options.json, "Print JSON");
  return command;
}

CLI::App& declare(CLI::App& app, ConvertOptions& options) {
  CLI::App& command = *app.add_subcommand("convert", "Rewrite a matrix file without loss");
  add_path(command, "IN", options.in, input_help)->required();
  add_path(command, "OUT", options.out, output_help)->required();
  add_memory_limit(command, options.read.memory_limit);
  return command;
}

CLI::App& declare(CLI::App& app, GenerateOptions& options) {
  CLI::App& command = *app.add_subcommand("generate", "Write a model problem");
  add_choice(command, "KIND", options.kind, problem_kinds(), "")->required();
  add(command, "SIZE", "", options.points, parse_count, "The points along an edge")->required();
  add_path(command, "OUT", options.out, output_help)->required();
  add_memory_limit(command, options.memory_limit);
  return command;
}

CLI::App& declare(CLI::App& app, MethodsOptions& options) {
  CLI::App& command = *app.add_subcommand("methods", "List the methods and their options");
  add_path(command, "NAME", options.name, "Print this method's default configuration");
  return command;
}

/// CLI11 would answer a misspelt subcommand with "A subcommand is required".
void check_subcommand(CLI::App& app, const std::string& word) {
  std::vector<std::string> names;
  for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
  if (!word.starts_with('-')) parse_choice(word, names);
}

int dispatch(const std::vector<std::string>& args, const Console& console) {
  CLI::App app("Solves sparse linear systems.", "rowan");
  app.set_version_flag("--version", "rowan " ROWAN_VERSION);
  // On Windows, CLI11 would take a path such as /data/A.mtx for a flag.
  app.allow_windows_style_options(false);
  app.require_subcommand(0, 1);
  app.footer("Exit status: 0 done, 1 not converged, 2 bad input or usage.");

  InfoOptions info_options;
  SolveOptions solve_options;
  ConvertOptions convert_options;
  GenerateOptions generate_options;
  MethodsOptions methods_options;
  const CLI::App& info_command = declare(app, info_options);
  const CLI::App& solve_command = declare(app, solve_options);
  const CLI::App& convert_command = declare(app, convert_options);
  const CLI::App& generate_command = declare(app, generate_options);
  const CLI::App& methods_command = declare(app, methods_options);
  app.add_subcommand("executors", "List the executors, and say which work here");

  try {
    if (!args.empty()) check_subcommand(app, args.front());
    std::vector<std::string> reversed(args.rbegin(), args.rend());
    app.parse(reversed);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return app.exit(error, console.out, console.err);
    const auto given = app.get_subcommands();
    console.err << "rowan: " << error.what() << "\nTry 'rowan "
                << (given.empty() ? "" : given.front()->get_name() + " ") << "--help'.\n";
    return exit_bad_input;
  }

  if (app.get_subcommands().empty()) {
    console.err << app.help();
    return exit_bad_input;
  }
  if (solve_command.parsed()) return solve(solve_options, console) ? exit_done : exit_not_converged;
  if (info_command.parsed()) {
    info(info_options, console);
  } else if (convert_command.parsed()) {
    convert(convert_options, console);
  } else if (generate_command.parsed()) {
    generate(generate_options, console);
  } else if (methods_command.parsed()) {
    methods(methods_options, console);
  } else {
    executors(console);
  }
  return exit_done;
}

}  // namespace

int run(const std::vector<std::string>& args, std::ostream& out, std::ostream& err,
        bool err_is_terminal) {
  try {
    ProgressLine progress(err, err_is_terminal);
    const int status = dispatch(args, {out, err, progress});
    if (out.flush()) return status;
    err << "rowan: cannot write to standard output\n";
  } catch (const std::bad_alloc&) {
    err << "rowan: out of memory\n";
  } catch (const std::exception& error) {
    err << "rowan: " << error.what() << '\n';
  }
  return exit_bad_input;
}

}  // namespace rowan::cli
