// PETSc, in each of its formats that suits the matrix. It works on the task's own vectors.
#include <petscksp.h>

#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include "benchmark/mpi/task.hpp"
#include "benchmark/structure.hpp"
#include "benchmark/sweep.hpp"
#include "rowan/error.hpp"

namespace rowan::bench {
namespace {

static_assert(std::is_same_v<PetscScalar, double> && std::is_same_v<PetscInt, int>,
              "the benchmark needs a PETSc with real doubles and 32-bit indices");

void check(PetscErrorCode code) {
  if (code != 0) throw Error("PETSc fails with the code " + std::to_string(code));
}

struct PetscObjects {
  PetscObjects() = default;
  PetscObjects(const PetscObjects&) = delete;
  PetscObjects& operator=(const PetscObjects&) = delete;
  ~PetscObjects() {
    KSPDestroy(&solver);
    VecDestroy(&in);
    VecDestroy(&out);
    MatDestroy(&a);
    MatDestroy(&plain);
  }

  Mat a = nullptr, plain = nullptr;
  Vec in = nullptr, out = nullptr;
  KSP solver = nullptr;
};

void make_matrix(const RanksTask& task, MatType type, int block, Mat& a) {
  const bool one_triangle = std::string(type) == MATSBAIJ;
  if (one_triangle && !is_symmetric(task.whole)) throw Skip("the matrix is not symmetric");
  if (block > 1 && count_blocks(task.whole, block) * block * block > task.whole.nonzeros()) {
    throw Skip("the matrix has no dense blocks");
  }
  const auto [first, count] = task.partition.local();
  const CsrArrays whole = arrays_of(task.whole);
  // Of each row of blocks: those in the rank's own columns and in others', all and above the
  // diagonal.
  std::vector<int> lengths[2][2];
  for (Size row = first; row < first + count; row += block) {
    int found[2][2] = {};
    for (int k = whole.offsets[row]; k < whole.offsets[row + 1]; k += block) {
      const int side = whole.cols[k] >= first && whole.cols[k] < first + count ? 0 : 1;
      ++found[side][0];
      found[side][1] += whole.cols[k] >= row ? 1 : 0;
    }
    for (int k = 0; k < 4; ++k) lengths[k / 2][k % 2].push_back(found[k / 2][k % 2]);
  }
  const auto rows = static_cast<int>(count);
  check(MatCreate(MPI_COMM_WORLD, &a));
  check(MatSetSizes(a, rows, rows, PETSC_DETERMINE, PETSC_DETERMINE));
  check(MatSetType(a, type));
  check(MatXAIJSetPreallocation(a, block, lengths[0][0].data(), lengths[1][0].data(),
                                lengths[0][1].data(), lengths[1][1].data()));
  check(MatSeqSELLSetPreallocation(a, 0, lengths[0][0].data()));
  check(MatMPISELLSetPreallocation(a, 0, lengths[0][0].data(), 0, lengths[1][0].data()));
  if (one_triangle) check(MatSetOption(a, MAT_IGNORE_LOWER_TRIANGULAR, PETSC_TRUE));
  for (auto row = static_cast<int>(first); row < first + count; ++row) {
    const int begin = whole.offsets[row];
    check(MatSetValues(a, 1, &row, whole.offsets[row + 1] - begin, whole.cols + begin,
                       whole.values + begin, INSERT_VALUES));
  }
  check(MatAssemblyBegin(a, MAT_FINAL_ASSEMBLY));
  check(MatAssemblyEnd(a, MAT_FINAL_ASSEMBLY));
}

Trial petsc_trial(const RanksTask& task, MatType type, int block) {
  const auto own = std::make_shared<PetscObjects>();
  make_matrix(task, type, block, own->a);
  const auto rows = static_cast<int>(task.in.rows());
  check(VecCreateMPIWithArray(MPI_COMM_WORLD, block, rows, PETSC_DETERMINE, task.in.data(),
                              &own->in));
  check(VecCreateMPIWithArray(MPI_COMM_WORLD, block, rows, PETSC_DETERMINE, task.out.data(),
                              &own->out));
  if (task.iterations == 0) return task.trial([own] { check(MatMult(own->a, own->in, own->out)); });

  PC preconditioner = nullptr;
  check(KSPCreate(MPI_COMM_WORLD, &own->solver));
  // Not every format gives Jacobi its diagonal.
  make_matrix(task, MATAIJ, 1, own->plain);
  check(KSPSetOperators(own->solver, own->a, own->plain));
  check(KSPSetType(own->solver, KSPCG));
  // It then takes no norm besides the two inner products.
  check(KSPSetNormType(own->solver, KSP_NORM_NATURAL));
  check(KSPSetTolerances(own->solver, 0, 0, 1e300, task.iterations));
  check(KSPGetPC(own->solver, &preconditioner));
  check(PCSetType(preconditioner, PCJACOBI));
  check(KSPSetUp(own->solver));
  return task.trial([own] { check(KSPSolve(own->solver, own->in, own->out)); });
}

}  // namespace

Contender<RanksTask> petsc_on_ranks() {
  check(PetscInitializeNoArguments());
  const auto version = std::to_string(PETSC_VERSION_MAJOR) + "." +
                       std::to_string(PETSC_VERSION_MINOR) + "." +
                       std::to_string(PETSC_VERSION_SUBMINOR);
  const auto variant = [](const char* name, MatType type, int block) -> Variant<RanksTask> {
    return {name, [=](const RanksTask& task) { return petsc_trial(task, type, block); }};
  };
  return {{"petsc", version},
          {variant("aij", MATAIJ, 1), variant("sell", MATSELL, 1), variant("sbaij", MATSBAIJ, 1),
           variant("baij 3", MATBAIJ, 3), variant("sbaij 3", MATSBAIJ, 3)}};
}

}  // namespace rowan::bench
