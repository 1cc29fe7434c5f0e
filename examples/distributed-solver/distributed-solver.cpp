// mpirun -n RANKS distributed-solver [executor [points]]
// Solves Poisson's equation in a cube. Each rank assembles the links between its own points and
// their next neighbours, and so also adds to other ranks' rows.
#include <cstdio>
#include <rowan/mpi.hpp>
#include <rowan/rowan.hpp>
#include <string>
#include <vector>

namespace {

bool solve(const rowan::Executor& exec, rowan::Size points) {
  const auto partition = rowan::mpi::Partition::even(MPI_COMM_WORLD, points * points * points);
  const auto [first, count] = partition.local();
  std::vector<rowan::Triplet<double>> entries;
  for (rowan::Size row = first; row < first + count; ++row) {
    entries.push_back({row, row, 6});
    for (const rowan::Size step : {rowan::Size{1}, points, points * points}) {
      if (row / step % points == points - 1) continue;
      entries.push_back({row, row + step, -1});
      entries.push_back({row + step, row, -1});
    }
  }
  const auto a = rowan::mpi::Matrix<double>::from_triplets(exec, partition, entries);
  const auto b = rowan::mpi::Vector<double>::filled(exec, partition, 1, 1);

  const auto converges = [&](const char* name, const rowan::Method& preconditioner) {
    const auto x = rowan::mpi::Vector<double>::zeros(exec, partition, 1);
    const auto result = rowan::Cg{.preconditioner = preconditioner}.setup(a).solve(b, x);
    if (partition.rank() == 0) {
      std::printf("%-26s %s after %d iterations\n", name, to_string(result.status()).c_str(),
                  static_cast<int>(result.iterations()));
    }
    return result.converged();
  };
  return converges("Jacobi", rowan::Jacobi{}) &&
         converges("Schwarz, one level", rowan::Schwarz{.coarse_correction = false}) &&
         converges("Schwarz", rowan::Schwarz{});
}

}  // namespace

int main(int argc, char** argv) {
  int threading = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
  int status = 2;
  try {
    const auto exec = argc > 1 ? rowan::executor_by_name(argv[1]) : rowan::best_executor();
    status = solve(exec, argc > 2 ? std::stoi(argv[2]) : 24) ? 0 : 1;
  } catch (const std::exception& error) {
    // What a collective call throws on one rank, it throws on all.
    std::fprintf(stderr, "%s\n", error.what());
  }
  MPI_Finalize();
  return status;
}
