// The libraries that Rowan is timed beside.
#pragma once

#include <string>

#include "benchmark/commands.hpp"

namespace rowan::bench {

class IncompleteTask;

/// A library's variants for each task; none where it does not offer the task.
struct Peer {
  std::string version{};
  /// Why it cannot take part; empty if it can.
  std::string absent{};
  Variants<ProductTask> spmv{};
  /// On the CSR arrays as they are, where `spmv` may copy them.
  Variants<ProductTask> plain_spmv{};
  Variants<ProductTask> coo_spmv{};
  Variants<ProductTask> sell_spmv{};
  Variants<ProductTask> spmm{};
  Variants<SpgemmTask> spgemm{};
  Variants<SolveTask> solve{};
  Variants<GemmTask> gemm{};
  Variants<IncompleteTask> incomplete{};
  Variants<BatchTask> batch{};

  template <class Task>
  Contender<Task> as(const std::string& name, const Variants<Task> Peer::* task) const {
    return {{name, version, absent}, this->*task};
  }
};

/// cuSPARSE, with cuBLAS for the vectors of `solve`.
Peer cusparse_peer(const Machine& machine);
Peer cublas_peer(const Machine& machine);
Peer mkl_peer(const Machine& machine);
Peer eigen_peer(const Machine& machine);
/// The BLAS that the executor `omp` calls.
Peer blas_peer(const Machine& machine);

inline constexpr const char* not_built_in = "it is not built in";
inline constexpr const char* needs_host = "it needs a host executor";
inline constexpr const char* needs_device = "it needs the executor cuda";

}  // namespace rowan::bench
