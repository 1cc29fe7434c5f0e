#include "tools/solve_files.hpp"

#include <cstddef>
#include <vector>

#include "rowan/error.hpp"
#include "tools/format.hpp"
#include "tools/system.hpp"

namespace rowan::cli {

Inputs open_inputs(const SolveOptions& options) {
  Inputs inputs{MatrixFile(options.file), std::nullopt};
  const FileHeader& a = inputs.a.header();
  if (a.rows != a.cols && options.solver != "auto" && options.solver != "lsmr") {
    throw ArgumentError(options.file + ": the matrix is " + shape(a.rows, a.cols) + ", and " +
                        options.solver + " needs a square one; try --solver lsmr");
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

std::string unconverged_path(std::string path) {
  const std::size_t name = path.find_last_of("/\\") + 1;
  const std::size_t end = path.size() - (path.ends_with(".gz") ? 3 : 0);
  const std::size_t dot = path.substr(0, end).rfind('.');
  return path.insert(dot != std::string::npos && dot > name ? dot : end, ".unconverged");
}

void check_outputs(const SolveOptions& options) {
  std::vector<std::string> outputs{options.out, options.plot, options.save_config};
  if (!options.out.empty()) outputs.push_back(unconverged_path(options.out));
  check_outputs(outputs, {options.file, options.rhs, options.config});
}

}  // namespace rowan::cli
