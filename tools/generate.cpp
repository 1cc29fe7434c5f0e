// rowan generate
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <ostream>

#include "rowan/problems.hpp"
#include "tools/format.hpp"
#include "tools/output.hpp"
#include "tools/subcommands.hpp"
#include "tools/system.hpp"

namespace rowan::cli {
namespace {

template <class I>
struct Kind {
  const char* name;
  Csr<double, I> (*make)(const Executor& exec, Size points);
  Symmetry symmetry;
  int dimensions;
  /// At a point inside the grid.
  int rows_per_point;
  int entries_per_row;
};

template <class I>
constexpr std::array<Kind<I>, 5> kinds{{
    {"poisson2d", [](const Executor& exec, Size n) { return poisson2d<double, I>(exec, n); },
     Symmetry::symmetric, 2, 1, 5},
    {"poisson3d", [](const Executor& exec, Size n) { return poisson3d<double, I>(exec, n); },
     Symmetry::symmetric, 3, 1, 7},
    {"convection-diffusion2d",
     [](const Executor& exec, Size n) { return convection_diffusion2d<double, I>(exec, n); },
     Symmetry::general, 2, 1, 5},
    {"convection-diffusion3d",
     [](const Executor& exec, Size n) { return convection_diffusion3d<double, I>(exec, n); },
     Symmetry::general, 3, 1, 7},
    {"elasticity3d", [](const Executor& exec, Size n) { return elasticity3d<double, I>(exec, n); },
     Symmetry::symmetric, 3, 3, 81},
}};

/// Returns false, having done nothing, if the matrix may not fit I.
template <class I>
bool generate_with(const GenerateOptions& options, const Console& console) {
  const Kind<I>& kind = *std::find_if(kinds<I>.begin(), kinds<I>.end(),
                                      [&](const Kind<I>& k) { return options.kind == k.name; });
  const double rows =
      kind.rows_per_point * std::pow(static_cast<double>(options.points), kind.dimensions);
  const double entries = rows * kind.entries_per_row;
  if (sizeof(I) < sizeof(Size) && entries >= static_cast<double>(std::numeric_limits<I>::max()))
    return false;
  check_memory(options.kind + " " + std::to_string(options.points),
               (rows + entries) * sizeof(I) + entries * sizeof(double), options.memory_limit);

  console.progress.show("generating the matrix");
  const Csr<double, I> a = kind.make(reference_executor(), options.points);
  console.progress.show("writing the matrix");
  if (names_binary(options.out)) {
    write_binary(options.out, a);
  } else {
    write_matrix_market(options.out, a, {.symmetry = kind.symmetry});
  }
  console.progress.clear();
  console.err << "wrote " << options.out << ": " << shape(a.rows(), a.cols()) << ", "
              << counted(a.nonzeros(), "nonzero") << '\n';
  return true;
}

}  // namespace

std::vector<std::string> problem_kinds() {
  std::vector<std::string> names;
  names.reserve(kinds<std::int32_t>.size());
  for (const auto& kind : kinds<std::int32_t>) names.emplace_back(kind.name);
  return names;
}

void generate(const GenerateOptions& options, const Console& console) {
  check_output_path(options.out);
  if (!generate_with<std::int32_t>(options, console)) generate_with<std::int64_t>(options, console);
}

}  // namespace rowan::cli
