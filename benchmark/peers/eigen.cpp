// Eigen, with the instruction sets that the processor has.
#include <memory>

#include "benchmark/batch.hpp"
#include "benchmark/incomplete.hpp"
#include "benchmark/parallel.hpp"
#include "benchmark/peers/eigen_calls.hpp"
#include "benchmark/peers/peers.hpp"
#include "benchmark/product.hpp"
#include "benchmark/solution.hpp"
#include "benchmark/solve.hpp"
#include "benchmark/spgemm.hpp"
#include "rowan/error.hpp"

namespace rowan::bench {
namespace {

EigenMatrix describe(const Csr<double>& a) {
  return {static_cast<int>(a.rows()), static_cast<int>(a.cols()), static_cast<int>(a.nonzeros()),
          a.row_offsets().data(),     a.col_indices().data(),     a.values().data()};
}

Variant<ProductTask> product(const char* name, void (*multiply)(const EigenProduct&), int threads) {
  return {name, [=](const ProductTask& task) {
            const EigenProduct call{describe(task.a), static_cast<int>(task.y.cols()),
                                    task.x.data(), task.y.data(), threads};
            return task.trial([=] { multiply(call); });
          }};
}

Trial spgemm(const SpgemmTask& task) {
  return task.trial([a = describe(task.a), b = describe(task.b)]() -> SparseResult {
    EigenMatrix c{};
    const EigenOwner owner = eigen_spgemm_baseline(a, b, c);
    return {{c.row_offsets, c.col_indices, c.values},
            c.nonzeros,
            std::shared_ptr<void>(owner.object, owner.destroy)};
  });
}

Trial solver(decltype(eigen_solver_baseline)* make, const Crew& crew, const SolveTask& task) {
  crew.require_for(task.a.nonzeros());
  const EigenMethod method = task.method == Krylov::gmres       ? EigenMethod::gmres
                             : task.method == Krylov::jacobi_cg ? EigenMethod::jacobi_cg
                                                                : EigenMethod::jacobi_bicgstab;
  // Eigen's own number of threads is global. With 0 it follows OpenMP's.
  const EigenSolver made = make(describe(task.a), {method, task.iterations, gmres_restart, 0});
  const std::shared_ptr<void> object(made.owner.object, made.owner.destroy);
  return task.trial([made, object, threads = crew.threads, &system = task.system()] {
    const HostThreads setting(threads);
    made.solve(object.get(), system.b.data(), system.x.data());
  });
}

Variants<SolveTask> solvers(decltype(eigen_solver_baseline)* make, int threads) {
  Variants<SolveTask> all;
  for (const Crew& crew : crews(threads)) {
    all.push_back({crew.name, [=](const SolveTask& task) { return solver(make, crew, task); }});
  }
  return all;
}

class EigenPreconditioner final : public Preconditioner {
 public:
  EigenPreconditioner(const Csr<double>& a, EigenIncomplete method)
      : calls_(eigen_incomplete_baseline(describe(a), method, ilut_drop_tolerance, ilut_fill)),
        object_(calls_.owner.object, calls_.owner.destroy) {
    EigenPreconditioner::update(a);
  }

  void update(const Csr<double>& a) override {
    if (!calls_.factor(object_.get(), describe(a))) throw Skip("Eigen's factorization fails");
  }
  void apply(const Dense<const double>& b, const Dense<double>& x) override {
    calls_.apply(object_.get(), b.data(), x.data());
  }

 private:
  EigenFactors calls_;
  std::shared_ptr<void> object_;
};

Variant<IncompleteTask> incomplete(const char* name, Factorization task_kind,
                                   EigenIncomplete method) {
  return {name, [=](const IncompleteTask& task) {
            if (task.factorization != task_kind) throw Skip("Eigen has no such factorization");
            if (method == EigenIncomplete::cholesky_with_amd && task.a.nonzeros() > 1'000'000) {
              throw Skip("on large meshes, AMD slows every phase down");
            }
            return task.trial(
                [=, &task] { return std::make_shared<EigenPreconditioner>(task.a, method); },
                false);
          }};
}

Variant<BatchTask> batch_loop(const char* name, void (*solve)(const EigenBatch&)) {
  return {name, [=](const BatchTask& task) {
            return task.trial([=, &task] {
              for_pieces(task.count, 16, [&](Size first, Size last) {
                EigenMatrix a = describe(task.pattern);
                a.values = task.values.data() + first * a.nonzeros;
                solve({a, last - first, task.b.data() + first * a.rows,
                       task.x.data() + first * a.rows, solution_tolerance});
              });
            });
          }};
}

}  // namespace

Peer eigen_peer(const Machine& machine) {
  if (!machine.exec.is_host()) return {.absent = needs_host};
  Peer eigen{.version = ROWAN_BENCH_EIGEN_VERSION, .spgemm = {{"", spgemm}}};
  // The widest set is not always the fastest: a fused multiply-add lengthens a row's chain of sums.
  eigen.spmv.push_back(product("baseline", eigen_product_baseline, machine.threads));
  eigen.batch.push_back(batch_loop("baseline", eigen_batch_baseline));
#if defined(ROWAN_BENCH_EIGEN_X86) && defined(__GNUC__)
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    eigen.spmv.push_back(product("avx2", eigen_product_avx2, machine.threads));
    eigen.batch.push_back(batch_loop("avx2", eigen_batch_avx2));
    eigen.solve = solvers(eigen_solver_avx2, machine.threads);
  } else {
    eigen.solve.push_back(
        {"", [](const SolveTask&) -> Trial { throw Skip("it is built for AVX2"); }});
  }
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vl")) {
    eigen.spmv.push_back(product("avx512", eigen_product_avx512, machine.threads));
  }
#else
  eigen.solve = solvers(eigen_solver_baseline, machine.threads);
#endif
  eigen.spmm = eigen.spmv;
  eigen.incomplete = {incomplete("natural", Factorization::ic, EigenIncomplete::cholesky),
                      incomplete("amd", Factorization::ic, EigenIncomplete::cholesky_with_amd),
                      incomplete("lut", Factorization::ilut, EigenIncomplete::lut)};
  return eigen;
}

}  // namespace rowan::bench
