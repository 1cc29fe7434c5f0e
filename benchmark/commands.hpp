// The subcommands. Each part of one makes a Suite, in which tests can enter guests beside the usual
// contenders.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "benchmark/track.hpp"

namespace rowan::bench {

class ProductTask;
class SpgemmTask;
class GemmTask;
class SolveTask;
class BatchTask;
class FileTask;

Suite spmv_suite(const Machine& machine, const Contenders<ProductTask>& guests = {});
Suite spmm_suite(const Machine& machine, const Contenders<ProductTask>& guests = {});
Suite formats_suite(const Machine& machine, const Contenders<ProductTask>& guests = {});
Suite spgemm_suite(const Machine& machine, const Contenders<SpgemmTask>& guests = {});
Suite gemm_suite(const Machine& machine, const Contenders<GemmTask>& guests = {});
Suite solve_suite(const Machine& machine, const Contenders<SolveTask>& guests = {});
Suite auto_suite(const Machine& machine);
Suite batch_suite(const Machine& machine, const Contenders<BatchTask>& guests = {});
Suite io_suite(const Machine& machine, const Contenders<FileTask>& guests = {});

struct Part {
  /// Empty if it is its command's only one.
  std::string name;
  Suite (*suite)(const Machine&);
};

std::vector<Part> solve_parts();

struct Command {
  std::string name;
  std::string help;
  std::vector<Part> parts;
  bool takes_files = true;
};

std::vector<Command> commands();

/// Runs the problems that the options name, prints the report, and returns whether nothing failed.
bool run_suite(const std::string& name, Suite suite, const Machine& machine, const Options& options,
               std::ostream& out);

/// Likewise for a subcommand. Throws for bad usage.
bool run_command(const Command& command, Options options, std::ostream& out);

}  // namespace rowan::bench
