// The task of running a fixed number of iterations of a Krylov method, from x = 0.
#pragma once

#include <memory>

#include "benchmark/contender.hpp"
#include "benchmark/textbook.hpp"
#include "rowan/csr.hpp"

namespace rowan::bench {

class SolveTask {
 public:
  /// Halves the iterations until rounding no longer shows in their residual, so that all right
  /// solvers reach the same one. Throws Skip if the method does not suit the matrix.
  SolveTask(const Csr<double>& on_host, const Csr<double>& on_executor, Krylov which,
            int most_iterations);

  Csr<double> a;
  Krylov method;
  int iterations;

  const Csr<double>& host_a() const { return host_a_; }
  const LinearSystem& system() const { return system_; }

  /// A launch that writes x.
  Trial trial(Launch launch) const;
  /// The textbook method on a library's calls.
  Trial trial(std::shared_ptr<VectorOps> ops) const;

 private:
  /// ‖b − A x‖ / ‖b‖, by a plain loop.
  double true_residual() const;

  Csr<double> host_a_;
  Array<double> host_b_;
  LinearSystem system_;
  double residual_ = 0;
};

}  // namespace rowan::bench
