#include "benchmark/mpi/task.hpp"

#include <array>
#include <cmath>
#include <cstddef>
#include <utility>

#include "benchmark/expected.hpp"
#include "benchmark/structure.hpp"
#include "benchmark/sweep.hpp"
#include "rowan/error.hpp"
#include "rowan/krylov.hpp"
#include "rowan/preconditioner.hpp"

namespace rowan::bench {
namespace {

/// Where rows come in threes, no three are parted, so that a format of blocks can be used.
mpi::Partition partition_of(Size rows) {
  const Size block = rows % 3 == 0 ? 3 : 1;
  const Size own = mpi::Partition::even(MPI_COMM_WORLD, rows / block).local().count;
  return mpi::Partition::from_local(MPI_COMM_WORLD, block * own);
}

/// The textbook's iteration, in plain loops.
std::vector<double> plain_jacobi_cg(const Csr<double>& a, std::vector<double> r, int iterations) {
  const std::vector<double> factors = inverse_diagonal(a).to_vector();
  std::vector<double> x(r.size()), p(r.size());
  double last = 1;
  for (int step = 0; step < iterations; ++step) {
    double rho = 0, curvature = 0;
    for (std::size_t i = 0; i < r.size(); ++i) rho += r[i] * factors[i] * r[i];
    for (std::size_t i = 0; i < r.size(); ++i) p[i] = factors[i] * r[i] + rho / last * p[i];
    const std::vector<double> q = expected_product(a, p.data()).values.to_vector();
    for (std::size_t i = 0; i < r.size(); ++i) curvature += p[i] * q[i];
    for (std::size_t i = 0; i < r.size(); ++i) {
      x[i] += rho / curvature * p[i];
      r[i] -= rho / curvature * q[i];
    }
    last = rho;
  }
  return x;
}

Trial rowan_trial(const RanksTask& task) {
  const auto [first, count] = task.partition.local();
  const CsrArrays whole = arrays_of(task.whole);
  std::vector<Triplet<double>> entries;
  for (Size row = first; row < first + count; ++row) {
    for (int k = whole.offsets[row]; k < whole.offsets[row + 1]; ++k) {
      entries.push_back({row, whole.cols[k], whole.values[k]});
    }
  }
  const auto a = mpi::Matrix<double>::from_triplets(task.exec, task.partition, entries);
  const mpi::Vector<double> in(task.partition, task.in), out(task.partition, task.out);
  if (task.iterations == 0) return task.trial([=] { a.apply(in, out); });
  const auto solver = Cg{{.rtol = 0, .max_iterations = task.iterations}, Jacobi{}}.setup(a);
  return task.trial([=] {
    fill(0.0, out.local());
    static_cast<void>(solver.solve(in, out));
  });
}

}  // namespace

RanksTask::RanksTask(const Executor& executor, const Csr<double>& matrix, int steps)
    : exec(executor),
      whole(matrix),
      iterations(steps),
      partition(partition_of(whole.rows())),
      in(Dense<double>::zeros(exec, partition.local().count, 1)),
      out(in.clone()) {
  const std::vector<double> given = random_vector(whole.rows()).to_vector();
  const std::vector<double> right = iterations > 0
                                        ? plain_jacobi_cg(whole, given, iterations)
                                        : expected_product(whole, given.data()).values.to_vector();
  const auto [first, count] = partition.local();
  copy(Dense<const double>::wrap(exec, count, 1, {given.data() + first, count}), in);
  expected_.assign(right.begin() + first, right.begin() + first + count);
}

Trial RanksTask::trial(Launch launch) const {
  const auto verify = [this] {
    std::array<double, 2> sums{};
    for (std::size_t i = 0; i < expected_.size(); ++i) {
      sums[0] += std::pow(out.data()[i] - expected_[i], 2);
      sums[1] += std::pow(expected_[i], 2);
    }
    MPI_Allreduce(MPI_IN_PLACE, sums.data(), 2, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    const double error = std::sqrt(sums[0] / sums[1]);
    if (error <= (iterations > 0 ? 1e-6 : 1e-12)) return;
    throw Error("wrong result: its relative error is " + exact_text(error));
  };
  return {std::move(launch), [this] { fill_with_nan(out); }, verify};
}

Contender<RanksTask> rowan_on_ranks() { return own<RanksTask>("rowan", {"petsc"}, rowan_trial); }

#ifndef ROWAN_HAVE_PETSC
Contender<RanksTask> petsc_on_ranks() { return {{"petsc", "", "it is not built in"}}; }
#endif

}  // namespace rowan::bench
