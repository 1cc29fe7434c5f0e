// The tasks of setting up, updating and applying an incomplete factorization, and solving with it.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "benchmark/commands.hpp"
#include "rowan/csr.hpp"

namespace rowan::bench {

enum class Factorization { ilu, ic, ilut };
enum class Phase { set_up, update, apply, solve };

/// ILUT's options, for all contenders.
inline constexpr double ilut_drop_tolerance = 1e-4;
inline constexpr int ilut_fill = 10;

/// A contender's factors. Vectors lie in the executor's memory.
class Preconditioner {
 public:
  virtual ~Preconditioner() = default;

  /// New values on the same pattern.
  virtual void update(const Csr<double>& a) = 0;
  virtual void apply(const Dense<const double>& b, const Dense<double>& x) = 0;
};

class IncompleteTask {
 public:
  using SetUp = std::function<std::shared_ptr<Preconditioner>()>;

  /// Throws Skip unless ILU(0) of the matrix exists, and for `ic` is IC(0).
  IncompleteTask(const Csr<double>& on_host, const Csr<double>& on_executor, Factorization which);

  Csr<double> host_a;
  Csr<double> a;
  Dense<double> b;
  Dense<double> x;
  Factorization factorization;
  Phase phase = Phase::set_up;
  /// What a peer prepares once for all phases, outside their timing.
  mutable std::shared_ptr<void> peer_data{};

  /// With `no_fill`, the factors must be those of ILU(0). Others must reduce a residual.
  Trial trial(const SetUp& set_up, bool no_fill) const;

 private:
  void solve(const std::shared_ptr<Preconditioner>& factors) const;
  /// ‖b − A x‖ / ‖b‖, by a plain loop.
  double residual_of(const double* solution) const;
  void verify(bool no_fill) const;

  /// 4 A, whose factors fail the checks.
  Csr<double> other_;
  Array<double> host_b_;
  /// What ILU(0) makes of b.
  std::vector<double> expected_;
};

Suite incomplete_suite(const Machine& machine);

}  // namespace rowan::bench
