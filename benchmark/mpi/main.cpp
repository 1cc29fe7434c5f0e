// rowan-bench-mpi: a distributed matrix beside PETSc's, on the ranks that mpirun starts.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <span>
#include <sstream>
#include <string_view>

#include "benchmark/commands.hpp"
#include "benchmark/mpi/task.hpp"
#include "benchmark/parallel.hpp"
#include "benchmark/structure.hpp"
#include "rowan/error.hpp"

namespace rowan::bench {
namespace {

Options options_from(std::span<char*> words) {
  // Every rank has to make the same calls, so none may stop by its own clock.
  Options options{.repetitions = 5, .max_seconds = 1e6};
  for (std::size_t k = 0; k < words.size(); ++k) {
    const std::string_view word = words[k];
    char* end = nullptr;
    if (word == "--json") {
      options.json = true;
    } else if (word == "--scale" && k + 1 < words.size()) {
      options.scale = std::strtod(words[++k], &end);
      if (*end != 0 || !(options.scale >= 1e-6 && options.scale <= 100)) {
        throw ArgumentError("--scale takes a number from 1e-6 to 100");
      }
    } else if (word.starts_with('-')) {
      throw ArgumentError("usage: mpirun -n RANKS rowan-bench-mpi [FILE...] [--scale X] [--json]");
    } else {
      options.files.emplace_back(word);
    }
  }
  return options;
}

/// The slowest rank's time.
double clock_of_all_ranks(const Launch& launch, int count) {
  MPI_Barrier(MPI_COMM_WORLD);
  double seconds = host_clock(launch, count);
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return seconds;
}

Suite ranks_suite(int ranks) {
  Contenders<RanksTask> contenders{rowan_on_ranks(), petsc_on_ranks()};
  std::vector<Problem> problems = standard_problems();
  std::erase_if(problems, [](const Problem& problem) { return problem.group != "mesh"; });
  return {"A product, and an iteration of Jacobi-CG, on " + std::to_string(ranks) + " ranks",
          enter(contenders, {}), problems, [contenders](const Problem& problem, Track& track) {
            const Csr<double> a = problem.make(track.nonzeros());
            if (a.rows() != a.cols()) throw Skip("a distributed matrix is square");
            const auto race = [&](const char* name, int iterations) {
              const RanksTask task(track.exec(), a, iterations);
              track.race({name, a.rows(), a.cols(), a.nonzeros(), 0, iterations}, contenders, task);
            };
            race("spmv", 0);
            // Few enough that rounding has not yet led the contenders apart.
            if (is_symmetric(a))
              race("jacobi-cg", static_cast<int>(std::min(30.0, std::cbrt(a.rows()))));
          }};
}

bool run(std::span<char*> words, int rank, int ranks) {
  const HostThreads one_for_each_rank(1);
  Options options = options_from(words);
#ifdef _OPENMP
  options.executor = "omp";
#else
  options.executor = "reference";
#endif
  Machine machine = inspect_machine(options);
  machine.clock = clock_of_all_ranks;
  MPI_Bcast(&machine.cache_bytes, 1, MPI_INT64_T, 0, MPI_COMM_WORLD);
  std::ostringstream unseen;
  return run_suite("mpi", ranks_suite(ranks), machine, options, rank == 0 ? std::cout : unseen);
}

}  // namespace
}  // namespace rowan::bench

int main(int argc, char** argv) {
  int threading = 0, rank = 0, ranks = 0, status = 2;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  try {
    status = rowan::bench::run({argv + 1, argv + argc}, rank, ranks) ? 0 : 1;
  } catch (const std::exception& error) {
    if (rank == 0) std::cerr << "rowan-bench-mpi: " << error.what() << '\n';
  }
  MPI_Finalize();
  return status;
}
