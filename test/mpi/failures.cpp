// What goes wrong on one rank ends the call on all of them, and leaves the objects usable.
#include <stdexcept>

#include "test/mpi/world.hpp"

namespace rowan::test {
namespace {

class OneRankFails : public testing::Test {
 protected:
  using Vector = mpi::Vector<double>;

  Vector filled(double value, Size cols = 1) const {
    return Vector::filled(reference(), partition, cols, value);
  }

  SolveResult solve_with(const Method& method) const { return method.setup(a).solve(b, filled(0)); }

  void TearDown() override { EXPECT_TRUE(solve_with(Cg{}).converged()); }

  const std::string last = "rank " + std::to_string(world_size() - 1);
  Entries<double> entries = entries_in(poisson2d<double>(reference(), 6));
  mpi::Partition partition = mpi::Partition::even(MPI_COMM_WORLD, 36);
  mpi::Matrix<double> a = dealt(reference(), partition, entries);
  Vector b = dealt(reference(), partition, random_values<double>(36, 1));
};

TEST_F(OneRankFails, InItsArguments) {
  const std::vector<Triplet<double>> outside{{0, is_last_rank() ? 36 : 0, 1}};
  EXPECT_TRUE(throws<ArgumentError>(
      [&] { mpi::Matrix<double>::from_triplets(reference(), partition, outside); },
      {last, "(0, 36)"}));
  EXPECT_TRUE(throws<ArgumentError>(
      [] { mpi::Partition::from_local(MPI_COMM_WORLD, is_last_rank() ? -1 : 1); }, {last}));
  const Size rows = partition.local().count + (is_last_rank() ? 1 : 0);
  EXPECT_TRUE(throws<DimensionError>(
      [&] { Vector(partition, Dense<double>::zeros(reference(), rows, 1)); }, {last}));
  const Vector y = filled(0);
  EXPECT_TRUE(
      throws<ArgumentError>([&] { a.apply(is_last_rank() ? y : b, y); }, {last, "overlap"}));
  const Vector shorter = Vector::zeros(reference(), mpi::Partition::even(MPI_COMM_WORLD, 35), 1);
  EXPECT_TRUE(
      throws<DimensionError>([&] { a.apply(is_last_rank() ? shorter : b, y); }, {"partition"}));
  EXPECT_TRUE(throws<UnsupportedError>(
      [&] { (is_last_rank() ? Method(Lu{}) : Method(Cg{})).setup(a); }, {last, "not lu"}));
  EXPECT_TRUE(throws<ArgumentError>([] { mpi::Partition::even(MPI_COMM_NULL, 1); }));
}

TEST_F(OneRankFails, ToAgreeWithTheOthers) {
  if (world_size() == 1) GTEST_SKIP() << "it takes two to differ";
  const Size differs = is_last_rank() ? 2 : 1;
  EXPECT_TRUE(throws<ArgumentError>([&] { mpi::Partition::even(MPI_COMM_WORLD, differs); }));
  EXPECT_TRUE(throws<DimensionError>([&] { filled(0, differs); }, {"columns"}));
  const Vector x[] = {filled(1), filled(1, 2)}, y[] = {filled(0), filled(0, 2)};
  EXPECT_TRUE(
      throws<DimensionError>([&] { a.apply(x[differs - 1], y[differs - 1]); }, {"columns"}));
  EXPECT_TRUE(throws<ArgumentError>([&] { Gmres{.restart = differs}.setup(a); }, {"differ"}));
  EXPECT_TRUE(throws<ArgumentError>(
      [&] { Cg{.preconditioner = Schwarz{.overlap = differs}}.setup(a); }, {"differ"}));
  const Minres on_some{.preconditioner = is_last_rank() ? Method(Jacobi{}) : Method()};
  EXPECT_TRUE(throws<ArgumentError>([&] { on_some.setup(a); }, {"differ", "preconditioner"}));
}

TEST_F(OneRankFails, ToSetUpItsPreconditioner) {
  entries.list.push_back({35, 35, -4});
  const mpi::Matrix<double> singular = dealt(reference(), partition, entries);
  for (const Method& m : {Method(Jacobi{}), Method(Schwarz{Jacobi{}}), Method(Schwarz{Lu{}})}) {
    EXPECT_TRUE(throws<NumericalError>([&] { Gmres{.preconditioner = m}.setup(singular); },
                                       {last, "diagonal"}));
  }
  EXPECT_TRUE(
      throws<NumericalError>([&] { Gmres{.preconditioner = Schwarz{Lu{}}}.setup(singular); },
                             {"coarse_correction = false"}));
}

TEST_F(OneRankFails, InTheMiddleOfASolve) {
  int calls = 0;
  const auto fail_later = [&] {
    if (is_last_rank() && ++calls % 3 == 0) throw std::domain_error("the user's own");
  };
  const Method local = custom<double>("failing", [&](const LinOp<double>& block) {
    const auto apply = [&](Dense<const double> x, Dense<double> y) {
      fail_later();
      copy(x, y);
    };
    return LinOp<double>(block.executor(), {block.rows(), block.cols(), apply});
  });
  const Callback callback = [&](const Progress& /*progress*/) {
    fail_later();
    return true;
  };
  for (const Method& method :
       {Method(Cg{.preconditioner = local}), Method(Bicgstab{.callback = callback}),
        Method(Gmres{.preconditioner = Schwarz{local, 1}})}) {
    const auto run = [&] { static_cast<void>(solve_with(method)); };
    EXPECT_TRUE(is_last_rank() ? throws<std::domain_error>(run)
                               : throws<Error>(run, {last, "the user's own"}));
  }
}

TEST_F(OneRankFails, ToWaitAnyLonger) {
  const Callback stop = [](const Progress& progress) { return progress.iterations < 3; };
  const SolveResult result = solve_with(Cg{.callback = is_last_rank() ? stop : nullptr});
  EXPECT_EQ(result.status(), Status::cancelled);
  EXPECT_EQ(result.iterations(), 3);
  EXPECT_EQ(solve_with(Cg{.stop = {.max_seconds = 0}}).status(), Status::time_limit);
}

TEST_F(OneRankFails, WithANaN) {
  const Vector poisoned = filled(is_last_rank() ? NAN : 1);
  EXPECT_EQ(Gmres{}.setup(a).solve(poisoned, filled(0)).status(), Status::not_finite);
}

TEST_F(OneRankFails, AtEachAllocationInTurn) {
  const Executor exec = Heap::executor();
  const Method method =
      Gmres{.stop = {.max_iterations = 2}, .preconditioner = Schwarz{.overlap = 1}};
  const std::vector<Triplet<double>> mine =
      world_rank() == 0 ? entries.list : std::vector<Triplet<double>>();
  int failures = 0;
  // With several ranks each try takes longer, and fewer show the same.
  for (Size turn = 1;; turn += Size{world_size()} * world_size()) {
    int outcome[] = {0, 0};
    Heap::countdown = is_last_rank() ? turn : 0;
    try {
      const auto own = mpi::Matrix<double>::from_triplets(exec, partition, mine);
      static_cast<void>(method.setup(own).solve(b, Vector::zeros(exec, partition, 1)));
    } catch (const AllocationError&) {
      outcome[0] = 1;
    }
    outcome[1] = std::exchange(Heap::countdown, 0) > 0 ? 1 : 0;
    MPI_Allreduce(MPI_IN_PLACE, outcome, 2, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (outcome[1] > 0) break;
    // The standard library does without some of its buffers.
    EXPECT_TRUE(outcome[0] == world_size() || outcome[0] == 0) << turn;
    failures += outcome[0] > 0 ? 1 : 0;
  }
  EXPECT_GT(failures, 30);
}

}  // namespace
}  // namespace rowan::test
