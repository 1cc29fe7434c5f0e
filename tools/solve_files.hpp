// The files that `rowan solve` reads and writes.
#pragma once

#include <optional>
#include <string>

#include "rowan/io.hpp"
#include "tools/subcommands.hpp"

namespace rowan::cli {

/// The open files, whose headers fit together.
struct Inputs {
  MatrixFile a;
  std::optional<MatrixFile> b;

  Size columns() const { return b ? b->header().cols : 1; }
  bool complex() const {
    return a.header().field == Field::complex || (b && b->header().field == Field::complex);
  }
};

Inputs open_inputs(const SolveOptions& options);

/// x.mtx.gz becomes x.unconverged.mtx.gz.
std::string unconverged_path(std::string path);

/// Throws ArgumentError for an output that cannot be written, or is an input or another output.
void check_outputs(const SolveOptions& options);

}  // namespace rowan::cli
