// mpirun rowan-bench-hypre JOB ANSWER: solves one system by CG with BoomerAMG, for rowan-bench.
#include <HYPRE.h>
#include <HYPRE_parcsr_ls.h>
#include <mpi.h>

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <numeric>
#include <vector>

#include "benchmark/peers/hypre_job.hpp"

namespace {

using rowan::bench::HypreAnswer;
using rowan::bench::HypreJob;

/// One rank's rows.
class Share {
 public:
  Share(const char* path, int rank, int ranks) : in_(path, std::ios::binary) {
    in_.exceptions(std::ios::failbit);
    job = next<HypreJob>(1, 0, 1).front();
    const auto start = [&](int k) { return job.rows / job.block * k / ranks * job.block; };
    first = static_cast<int>(start(rank));
    rows.resize(static_cast<std::size_t>(start(rank + 1) - first));
    std::iota(rows.begin(), rows.end(), first);
    const auto offsets = next<int>(job.rows + 1, first, size() + 1);
    const int entries = offsets.back() - offsets.front();
    std::vector<int> lengths(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) lengths[i] = offsets[i + 1] - offsets[i];
    const auto cols = next<int>(job.nonzeros, offsets.front(), entries);
    const auto values = next<double>(job.nonzeros, offsets.front(), entries);
    HYPRE_IJMatrix matrix = nullptr;
    HYPRE_IJMatrixCreate(MPI_COMM_WORLD, first, last(), first, last(), &matrix);
    HYPRE_IJMatrixSetObjectType(matrix, HYPRE_PARCSR);
    HYPRE_IJMatrixSetRowSizes(matrix, lengths.data());
    HYPRE_IJMatrixInitialize(matrix);
    HYPRE_IJMatrixSetValues(matrix, size(), lengths.data(), rows.data(), cols.data(),
                            values.data());
    HYPRE_IJMatrixAssemble(matrix);
    HYPRE_IJMatrixGetObject(matrix, reinterpret_cast<void**>(&a));
    b = parallel(vector_of(next<double>(job.rows, first, size())));
    if (job.nodal) add_rotations(next<double>(job.rows, first, size()));
  }

  int size() const { return static_cast<int>(rows.size()); }

  HYPRE_IJVector vector_of(const std::vector<double>& values) const {
    HYPRE_IJVector vector = nullptr;
    HYPRE_IJVectorCreate(MPI_COMM_WORLD, first, last(), &vector);
    HYPRE_IJVectorSetObjectType(vector, HYPRE_PARCSR);
    HYPRE_IJVectorInitialize(vector);
    HYPRE_IJVectorSetValues(vector, size(), rows.data(), values.data());
    HYPRE_IJVectorAssemble(vector);
    return vector;
  }

  static HYPRE_ParVector parallel(HYPRE_IJVector vector) {
    HYPRE_ParVector object = nullptr;
    HYPRE_IJVectorGetObject(vector, reinterpret_cast<void**>(&object));
    return object;
  }

  HypreJob job;
  int first = 0;
  std::vector<int> rows;
  HYPRE_ParCSRMatrix a = nullptr;
  HYPRE_ParVector b = nullptr;
  std::vector<HYPRE_ParVector> rotations;

 private:
  int last() const { return first + size() - 1; }

  /// A part of the file's next array.
  template <class T>
  std::vector<T> next(std::int64_t length, std::int64_t from, std::int64_t count) {
    constexpr auto width = static_cast<std::int64_t>(sizeof(T));
    std::vector<T> part(static_cast<std::size_t>(count));
    in_.seekg(position_ + from * width).read(reinterpret_cast<char*>(part.data()), count * width);
    position_ += length * width;
    return part;
  }

  void add_rotations(const std::vector<double>& coordinates) {
    for (std::size_t one = 0; one < 3; ++one) {
      const std::size_t other = (one + 1) % 3;
      std::vector<double> mode(rows.size());
      for (std::size_t node = 0; node < mode.size(); node += 3) {
        mode[node + one] = -coordinates[node + other];
        mode[node + other] = coordinates[node + one];
      }
      rotations.push_back(parallel(vector_of(mode)));
    }
  }

  std::ifstream in_;
  std::int64_t position_ = 0;
};

/// HMIS, extended+i interpolation with 4 weights, and l1 Gauss-Seidel forward and backward.
HYPRE_Solver boomer_for(Share& share) {
  const HypreJob& job = share.job;
  HYPRE_Solver amg = nullptr;
  HYPRE_BoomerAMGCreate(&amg);
  HYPRE_BoomerAMGSetMaxIter(amg, 1);
  HYPRE_BoomerAMGSetTol(amg, 0);
  HYPRE_BoomerAMGSetCoarsenType(amg, 10);
  HYPRE_BoomerAMGSetInterpType(amg, 6);
  HYPRE_BoomerAMGSetPMaxElmts(amg, 4);
  HYPRE_BoomerAMGSetCycleRelaxType(amg, 13, 1);
  HYPRE_BoomerAMGSetCycleRelaxType(amg, 14, 2);
  HYPRE_BoomerAMGSetStrongThreshold(amg, job.threshold);
  HYPRE_BoomerAMGSetAggNumLevels(amg, job.aggressive_levels);
  HYPRE_BoomerAMGSetNumFunctions(amg, job.block);
  if (job.nodal) {
    HYPRE_BoomerAMGSetNodal(amg, 4);
    HYPRE_BoomerAMGSetNodalDiag(amg, 1);
    HYPRE_BoomerAMGSetCycleRelaxType(amg, 8, 3);
    HYPRE_BoomerAMGSetInterpVecVariant(amg, 2);
    HYPRE_BoomerAMGSetInterpVecQMax(amg, 4);
    HYPRE_BoomerAMGSetInterpVectors(amg, 3, share.rotations.data());
  }
  return amg;
}

/// Returns the seconds of the slowest rank.
double solve(Share& share, HYPRE_ParVector x, int& iterations) {
  HYPRE_ParVectorSetConstantValues(x, 0);
  MPI_Barrier(MPI_COMM_WORLD);
  double seconds = -MPI_Wtime();
  HYPRE_Solver amg = boomer_for(share), cg = nullptr;
  HYPRE_ParCSRPCGCreate(MPI_COMM_WORLD, &cg);
  HYPRE_ParCSRPCGSetTol(cg, share.job.tolerance);
  HYPRE_ParCSRPCGSetTwoNorm(cg, 1);
  HYPRE_ParCSRPCGSetPrecond(cg, HYPRE_BoomerAMGSolve, HYPRE_BoomerAMGSetup, amg);
  HYPRE_ParCSRPCGSetup(cg, share.a, share.b, x);
  HYPRE_ParCSRPCGSolve(cg, share.a, share.b, x);
  seconds += MPI_Wtime();
  HYPRE_ParCSRPCGGetNumIterations(cg, &iterations);
  HYPRE_ParCSRPCGDestroy(cg);
  HYPRE_BoomerAMGDestroy(amg);
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return seconds;
}

void run(const char* job_path, const char* answer_path) {
  int rank = 0, ranks = 1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  Share share(job_path, rank, ranks);
  std::vector<double> values(share.rows.size()), times;
  HYPRE_IJVector x = share.vector_of(values);
  HypreAnswer answer;
  // The first run is not counted, as for every contender.
  solve(share, Share::parallel(x), answer.iterations);
  do {
    times.push_back(solve(share, Share::parallel(x), answer.iterations));
  } while (std::ssize(times) < share.job.repetitions &&
           std::accumulate(times.begin(), times.end(), 0.0) < share.job.max_seconds);
  std::sort(times.begin(), times.end());
  answer = {times[(times.size() - 1) / 2], times.front(), times.back(),
            static_cast<int>(times.size()), answer.iterations};
  HYPRE_IJVectorGetValues(x, share.size(), share.rows.data(), values.data());
  for (int turn = 0; turn < ranks; ++turn) {
    if (turn == rank) {
      std::ofstream out(answer_path, std::ios::binary | std::ios::app);
      if (rank == 0) out.write(reinterpret_cast<const char*>(&answer), sizeof(answer));
      out.write(reinterpret_cast<const char*>(values.data()),
                static_cast<std::streamsize>(values.size() * sizeof(double)));
    }
    MPI_Barrier(MPI_COMM_WORLD);
  }
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) {
    std::fputs("rowan-bench starts this program; see docs/benchmarks.md\n", stderr);
    return 2;
  }
  MPI_Init(nullptr, nullptr);
  HYPRE_Init();
  run(argv[1], argv[2]);
  HYPRE_Finalize();
  return MPI_Finalize();
} catch (const std::exception& error) {
  std::fprintf(stderr, "rowan-bench-hypre: %s\n", error.what());
  return MPI_Abort(MPI_COMM_WORLD, 1);
}
