// The subcommands and their options. Each throws a rowan::Error for bad input.
#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "rowan/io.hpp"
#include "tools/progress.hpp"

namespace rowan::cli {

struct Console {
  std::ostream& out;
  std::ostream& err;
  /// Clear it before writing to either stream.
  ProgressLine& progress;
};

struct InfoOptions {
  std::string file;
  /// Empty unless it is given.
  std::string plot;
  ReadOptions read;
  bool json = false;
};

void info(const InfoOptions& options, const Console& console);

struct SolveOptions {
  std::string file;
  /// These six are empty unless they are given.
  std::string rhs;
  std::string out;
  std::string executor;
  std::string config;
  std::string save_config;
  std::string plot;
  std::string solver = "auto";
  std::string preconditioner = "auto";
  /// Each KEY=VALUE.
  std::vector<std::string> settings;
  std::optional<double> rtol;
  std::optional<Size> max_iterations;
  ReadOptions read;
  bool history = false;
  bool profile = false;
  bool json = false;
};

/// Returns whether every right-hand side was solved.
bool solve(const SolveOptions& options, const Console& console);

struct ConvertOptions {
  std::string in;
  std::string out;
  ReadOptions read;
};

void convert(const ConvertOptions& options, const Console& console);

struct GenerateOptions {
  std::string kind;
  Size points = 0;
  std::string out;
  /// 0 means the machine's memory.
  Size memory_limit = 0;
};

std::vector<std::string> problem_kinds();
void generate(const GenerateOptions& options, const Console& console);

struct MethodsOptions {
  /// Empty for all.
  std::string name;
};

void methods(const MethodsOptions& options, const Console& console);

void executors(const Console& console);

}  // namespace rowan::cli
