// Distributed solves, against serial ones.
#include "test/mpi/world.hpp"

namespace {

int reductions = 0;

}  // namespace

// MPI's profiling interface lets a program count the library's calls.
extern "C" int MPI_Allreduce(const void* from, void* into, int count, MPI_Datatype type, MPI_Op op,
                             MPI_Comm comm) {
  ++reductions;
  return PMPI_Allreduce(from, into, count, type, op, comm);
}

namespace rowan::test {
namespace {

/// Solves, checks each column against the entries, and returns the iterations.
template <class V>
Size checked_solve(const Method& method, const mpi::Matrix<V>& a, const Entries<V>& entries,
                   Size cols = 1) {
  const auto b = dealt(a.executor(), a.partition(), random_values<V>(entries.rows * cols, 9), cols);
  const auto x = mpi::Vector<V>::zeros(a.executor(), a.partition(), cols);
  const SolveResult result = method.setup(a).solve(b, x);
  EXPECT_TRUE(result.converged()) << to_string(result.status());
  const Dense<V> all_b = collected(b), all_x = collected(x);
  for (Size j = 0; j < cols; ++j) {
    EXPECT_LE(relative_residual<V>(entries, all_b.column(j), all_x.column(j)),
              epsilon<V> > 1e-10 ? 1.1e-5 : 1.01e-8);
  }
  return result.column(0).iterations();
}

std::vector<std::pair<Method, bool>> methods_with(const Method& m) {
  return {{Cg{.preconditioner = m}, true},
          {Fcg{.preconditioner = m}, true},
          {PipelinedCg{.preconditioner = m}, true},
          {Minres{.preconditioner = m}, true},
          {Cgs{.preconditioner = m}, false},
          {Bicgstab{.preconditioner = m}, false},
          {Idr{.preconditioner = m}, false},
          {Gcr{.preconditioner = m}, false},
          {Gmres{.preconditioner = m, .restart = 20}, false},
          {Gmres{.preconditioner = m, .basis = StoredAs::float32}, false}};
}

template <class V>
class DistributedSolve : public testing::Test {};
TYPED_TEST_SUITE(DistributedSolve, ValueTypes);

TYPED_TEST(DistributedSolve, EveryMethodTakesTheSerialIterations) {
  using V = TypeParam;
  const std::vector<mpi::Partition> partitions = partitions_of(60);
  std::size_t turn = 0;
  for (const Method& preconditioner : {Method(Jacobi{}), Method()}) {
    for (const auto& [method, hermitian] : methods_with(preconditioner)) {
      SCOPED_TRACE(to_json(method));
      const Entries<V> entries = dominant<V>(60, hermitian, 2);
      for (const Executor& exec : executors()) {
        const Size cols = Size(++turn % 5 == 0 ? 3 : 1);
        const Dense<V> b = random_dense<V>(reference(), 60, cols, 9);
        const auto serial =
            double(solve(entries.on(reference()), b, method).result.column(0).iterations());
        const mpi::Matrix<V> a = dealt(exec, partitions[turn % 3], entries);
        EXPECT_NEAR(double(checked_solve(method, a, entries, cols)), serial, 2 + 0.2 * serial);
      }
    }
  }
}

TYPED_TEST(DistributedSolve, SchwarzTakesAnyLocalMethod) {
  using V = TypeParam;
  const Entries<V> symmetric = dominant<V>(90, true, 3), general = dominant<V>(90, false, 3);
  const Gmres inner{.stop = {.rtol = 0.1}};
  for (const mpi::Partition& partition : partitions_of(90)) {
    const mpi::Matrix<V> a = dealt(executors().back(), partition, symmetric);
    const mpi::Matrix<V> c = dealt(executors().back(), partition, general);
    for (const Method& m : {Method(Schwarz{}), Method(Schwarz{Cholesky{}, 2, false}), Method(Ic{}),
                            Method(Schwarz{Jacobi{}, 1}), Method(Amg{})}) {
      SCOPED_TRACE(to_json(m));
      checked_solve(Cg{.preconditioner = m}, a, symmetric, 2);
    }
    for (const Method& m : {Method(Schwarz{Lu{}, 1}), Method(Schwarz{inner}), Method(inner)}) {
      SCOPED_TRACE(to_json(m));
      checked_solve(Gmres{.preconditioner = m}, c, general);
    }
  }
}

TEST(DistributedSolve, CgMatchesTheSerialSolutionAndRepeatsItsBits) {
  const Csr<double> serial = poisson2d<double>(reference(), 20);
  const std::vector<double> rhs = random_values<double>(400, 1);
  const Cg method{.preconditioner = Jacobi{}};
  const auto [want, expected, unused] = solve(serial, column(reference(), rhs), method);
  for (const mpi::Partition& partition : partitions_of(400)) {
    const auto solver = method.setup(dealt(reference(), partition, entries_in(serial)));
    std::vector<Dense<double>> runs;
    for (int run = 0; run < 2; ++run) {
      const auto x = mpi::Vector<double>::zeros(reference(), partition, 1);
      const SolveResult result = solver.solve(dealt(reference(), partition, rhs), x);
      EXPECT_EQ(result.iterations(), expected.iterations());
      EXPECT_NEAR(result.relative_residual(), expected.relative_residual(), 1e-12);
      runs.push_back(collected(x));
    }
    EXPECT_EQ(runs[0].to_vector(), runs[1].to_vector());
    axpby(-1, want, 1, runs[0]);
    EXPECT_LT(norm(runs[0]), 1e-11 * norm(want));
  }
}

TEST(DistributedSolve, IdrSeesAResidualThatCancelsBetweenRanks) {
  Entries<double> entries{240, 240};
  for (Size i = 0; i < 240; ++i) {
    entries.list.push_back({i, i, 2.5});
    if (i > 0) entries.list.push_back({i, i - 1, -1.2});
    if (i < 239) entries.list.push_back({i, i + 1, -0.8});
  }
  const auto partition = mpi::Partition::even(MPI_COMM_WORLD, 240);
  std::vector<double> rhs(240);
  rhs[30] = 1;
  rhs[std::size_t(partition.range(world_size() - 1).first + 30)] -= world_size() > 1 ? 1 : 0;
  const auto x = mpi::Vector<double>::zeros(reference(), partition, 1);
  const SolveResult result = Idr{}
                                 .setup(dealt(reference(), partition, entries))
                                 .solve(dealt(reference(), partition, rhs), x);
  EXPECT_TRUE(result.converged());
  EXPECT_NEAR(
      double(result.iterations()),
      double(solve(entries.on(reference()), column(reference(), rhs), Idr{}).result.iterations()),
      2);
}

TEST(DistributedSolve, ReductionsAreMerged) {
  const Entries<double> entries = entries_in(poisson2d<double>(reference(), 30));
  const auto a = dealt(reference(), mpi::Partition::even(MPI_COMM_WORLD, 900), entries);
  const auto in_ten_iterations = [&](auto options) {
    options.preconditioner = Jacobi{};
    const auto count = [&](Size iterations) {
      options.stop = {.max_iterations = iterations};
      const auto solver = options.setup(a);
      const auto b = dealt(reference(), a.partition(), random_values<double>(900, 1));
      const auto x = mpi::Vector<double>::zeros(reference(), a.partition(), 1);
      const int before = reductions;
      EXPECT_EQ(solver.solve(b, x).iterations(), iterations);
      return reductions - before;
    };
    return count(24) - count(14);
  };
  EXPECT_EQ(in_ten_iterations(PipelinedCg{}), 10);
  EXPECT_EQ(in_ten_iterations(Cg{}), 20);
  EXPECT_EQ(in_ten_iterations(Gmres{}), 20);
}

TEST(DistributedSolve, OverlapSavesIterations) {
  const Entries<double> entries = entries_in(poisson2d<double>(reference(), 32));
  const auto a = dealt(reference(), mpi::Partition::even(MPI_COMM_WORLD, 1024), entries);
  const auto with = [&](Size overlap) {
    return checked_solve(Cg{.preconditioner = Schwarz{Cholesky{}, overlap, false}}, a, entries);
  };
  EXPECT_LE(with(3), world_size() == 1 ? 1 : 2 * with(0) / 3);
  EXPECT_EQ(with(INT64_MAX), 1);
}

TEST(DistributedSolve, TheCoarseCorrectionKeepsIterationsLevel) {
  // Each rank adds a square to a strip, so that without it they grow with the ranks.
  const auto iterations = [](MPI_Comm comm, bool coarse) {
    constexpr Size width = 72;
    const auto partition = mpi::Partition::from_local(comm, width * width);
    const auto [first, count] = partition.local();
    std::vector<Triplet<double>> entries;
    for (Size row = first; row < first + count; ++row) {
      double diagonal = row < width ? 1 : 0;
      for (const Size col : {row - width, row % width > 0 ? row - 1 : -1,
                             (row + 1) % width > 0 ? row + 1 : -1, row + width}) {
        if (col < 0 || col >= partition.rows()) continue;
        entries.push_back({row, col, -1});
        ++diagonal;
      }
      entries.push_back({row, row, diagonal});
    }
    const Executor& exec = executors().back();
    const auto a = mpi::Matrix<double>::from_triplets(exec, partition, entries);
    const mpi::Vector<double> b(partition,
                                random_dense<double>(exec, count, 1, std::uint64_t(first)));
    const auto x = mpi::Vector<double>::zeros(exec, partition, 1);
    const SolveResult result = Cg{.preconditioner = Schwarz{Ic{}, 0, coarse}}.setup(a).solve(b, x);
    EXPECT_TRUE(result.converged());
    return double(result.iterations());
  };
  const double alone = iterations(MPI_COMM_SELF, true);
  EXPECT_LE(alone, 35);
  EXPECT_LE(iterations(MPI_COMM_WORLD, true), 1.25 * alone);
  EXPECT_GE(iterations(MPI_COMM_WORLD, false), 2 * alone * world_size());
}

TEST(DistributedSolve, FewerRowsThanRanksAndNoneAtAll) {
  for (const Size rows : {0, 1, 2}) {
    const Entries<double> entries = dominant<double>(rows, true, 1);
    const auto a = dealt(reference(), mpi::Partition::even(MPI_COMM_WORLD, rows), entries);
    for (const Method& m : {Method(Jacobi{}), Method(Ilu{}), Method(Schwarz{.overlap = 1})}) {
      const auto b = mpi::Vector<double>::filled(reference(), a.partition(), 1, 1);
      const auto x = mpi::Vector<double>::zeros(reference(), a.partition(), 1);
      EXPECT_TRUE(Gmres{.preconditioner = m}.setup(a).solve(b, x).converged());
      if (rows == 0) continue;
      EXPECT_LE(relative_residual<double>(entries, collected(b), collected(x)), 1e-8);
    }
  }
}

}  // namespace
}  // namespace rowan::test
