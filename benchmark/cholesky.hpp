// The tasks of a sparse Cholesky solver.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "benchmark/contender.hpp"
#include "benchmark/machine.hpp"
#include "rowan/csr.hpp"

namespace rowan::bench {

/// A library's factor of one matrix.
class CholeskyFactor {
 public:
  virtual ~CholeskyFactor() = default;
  /// Factorizes new values on the same pattern.
  virtual void update(const Csr<double>& a) = 0;
  /// One pair of substitutions, without refinement.
  virtual void apply(const Dense<double>& b, const Dense<double>& x) = 0;
};

class CholeskyTask {
 public:
  /// `whole` is the ordering, the analysis, the factorization and one `apply`.
  enum class Phase { whole, update, apply };
  using Setup = std::function<std::shared_ptr<CholeskyFactor>(const Csr<double>&)>;

  CholeskyTask(const Csr<double>& on_host, const Executor& exec);

  Phase phase = Phase::whole;

  /// The later phases go on with the factor that `whole` has left under the same name.
  Trial trial(const std::string& name, const Setup& setup) const;

 private:
  void verify() const;

  Csr<double> host_a_;
  Csr<double> a_;
  /// The same pattern with other values.
  Csr<double> doubled_;
  Dense<double> b_;
  Dense<double> x_;
  mutable std::map<std::string, std::shared_ptr<CholeskyFactor>> factors_;
};

/// CHOLMOD's supernodal solver.
Contender<CholeskyTask> cholmod_contender(const Machine& machine);

}  // namespace rowan::bench
