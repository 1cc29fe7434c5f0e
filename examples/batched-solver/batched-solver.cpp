// batched-solver [executor]
// Takes an implicit step of a chain of reactions in each of 1,000 cells. All cells have the same
// species, and so one pattern; their rates differ. One cell's rates are broken.
#include <cmath>
#include <cstdio>
#include <rowan/rowan.hpp>
#include <vector>

int main(int argc, char** argv) try {
  if (argc > 2) throw rowan::ArgumentError("usage: batched-solver [executor]");
  const auto exec = argc > 1 ? rowan::executor_by_name(argv[1]) : rowan::best_executor();
  constexpr rowan::Size cells = 1000, species = 40, broken = 137;

  // Each species turns into the next, and more slowly into the one before.
  std::vector<rowan::Triplet<double>> chain;
  for (rowan::Size i = 0; i < species; ++i) {
    if (i > 0) chain.push_back({i, i - 1, -1});
    chain.push_back({i, i, (i + 1 < species ? 1 : 0) + (i > 0 ? 0.25 : 0)});
    if (i + 1 < species) chain.push_back({i, i + 1, -0.25});
  }
  const auto pattern = rowan::Csr<double>::from_triplets(exec, species, species, chain);

  // A cell's values lie as those of the pattern: row by row, with rising columns.
  std::vector<double> values;
  for (rowan::Size cell = 0; cell < cells; ++cell) {
    const double rate = cell == broken ? std::nan("") : 0.01 * static_cast<double>(cell + 1);
    for (const auto& [row, col, value] : chain)
      values.push_back(rate * value + (row == col ? 1 : 0));
  }
  const rowan::batch::Csr<double> a(pattern, cells, rowan::Array<double>::from_host(exec, values));

  const rowan::batch::Vector<double> b(cells,
                                       rowan::Dense<double>::filled(exec, cells * species, 1, 1));
  const auto x = rowan::batch::Vector<double>::zeros(exec, cells, species, 1);
  const auto result = rowan::Bicgstab{.preconditioner = rowan::Jacobi{}}.setup(a).solve(b, x);

  rowan::Size converged = 0;
  for (rowan::Size cell = 0; cell < cells; ++cell) {
    const rowan::ColumnResult outcome = result.item(cell);
    converged += outcome.converged() ? 1 : 0;
    if (cell % 333 != 0 && outcome.converged()) continue;
    std::printf("cell %3d: %s after %d iterations\n", static_cast<int>(cell),
                to_string(outcome.status()).c_str(), static_cast<int>(outcome.iterations()));
  }
  return converged == cells - 1 && !result.item(broken).converged() ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
