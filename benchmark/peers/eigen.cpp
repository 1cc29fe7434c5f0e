// Eigen's row-major product with OpenMP, built for each instruction set that the processor has.
#include "benchmark/contender.hpp"

#ifdef ROWAN_BENCH_EIGEN_VERSION

#include "benchmark/peers/eigen_product.hpp"

namespace rowan::bench {
namespace {

Variant variant(const char* name, void (*multiply)(const EigenProduct&), int threads) {
  return {name, [multiply, threads](const Operands& operands) -> Launch {
            const Csr<double>& a = operands.a;
            const EigenProduct product{.rows = static_cast<int>(a.rows()),
                                       .cols = static_cast<int>(a.cols()),
                                       .nonzeros = static_cast<int>(a.nonzeros()),
                                       .row_offsets = a.row_offsets().data(),
                                       .col_indices = a.col_indices().data(),
                                       .values = a.values().data(),
                                       .x = operands.x.data(),
                                       .y = operands.y.data(),
                                       .threads = threads};
            return [multiply, product, operands] { multiply(product); };
          }};
}

}  // namespace

Contender eigen_contender(const Machine& machine) {
  if (!machine.exec.is_host()) return {.name = "eigen", .absent = "it needs a host executor"};
  Contender eigen{.name = "eigen", .version = ROWAN_BENCH_EIGEN_VERSION};
  // The widest set is not always the fastest: a fused multiply-add lengthens a row's chain of sums.
  eigen.variants.push_back(variant("baseline", eigen_product_baseline, machine.threads));
#if defined(ROWAN_BENCH_EIGEN_X86) && defined(__GNUC__)
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    eigen.variants.push_back(variant("avx2", eigen_product_avx2, machine.threads));
  }
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vl")) {
    eigen.variants.push_back(variant("avx512", eigen_product_avx512, machine.threads));
  }
#endif
  return eigen;
}

}  // namespace rowan::bench

#else

rowan::bench::Contender rowan::bench::eigen_contender(const Machine& /*machine*/) {
  return {.name = "eigen", .absent = "it is not built in"};
}

#endif
