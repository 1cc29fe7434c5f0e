// The time of a direct solve of 3-D problems, and of its phases.
#include "benchmark/cholesky.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <utility>

#include "benchmark/commands.hpp"
#include "benchmark/generators.hpp"
#include "benchmark/peers/peers.hpp"
#include "rowan/direct.hpp"
#include "rowan/error.hpp"

namespace rowan::bench {
namespace {

class RowanCholesky final : public CholeskyFactor {
 public:
  explicit RowanCholesky(const Csr<double>& a) : solver_(Cholesky{}.setup(a)) {}
  void update(const Csr<double>& a) override { solver_.update(a); }
  void apply(const Dense<double>& b, const Dense<double>& x) override { solver_.apply(b, x); }

 private:
  Solver<double> solver_;
};

Trial rowan_cholesky(const CholeskyTask& task) {
  return task.trial("rowan",
                    [](const Csr<double>& a) { return std::make_shared<RowanCholesky>(a); });
}

/// The nonzeros that the problems below are scaled against.
constexpr double cholesky_unit = 1e9;

/// Each has 40,000 to 90,000 rows.
std::vector<Problem> cholesky_problems() {
  std::vector<Problem> problems;
  for (const auto& sized : {std::pair("stencil7", 0.58e6), std::pair("stencil27", 1.15e6),
                            std::pair("elasticity3d", 3e6), std::pair("tetrahedra", 0.85e6)}) {
    problems.push_back(
        {sized.first, "solid", [sized](Size scaled_unit) {
           const double scale = static_cast<double>(scaled_unit) / cholesky_unit;
           return standard_problem(sized.first).make(static_cast<Size>(sized.second * scale));
         }});
  }
  return problems;
}

}  // namespace

CholeskyTask::CholeskyTask(const Csr<double>& on_host, const Executor& exec)
    : host_a_(on_host),
      a_(on_host.to(exec)),
      doubled_(on_host.to(exec)),
      b_(Dense<double>::zeros(exec, on_host.rows(), 1)),
      x_(Dense<double>::zeros(exec, on_host.rows(), 1)) {
  const Size count = a_.nonzeros();
  scale(2.0, Dense<double>::wrap(exec, count, 1, {doubled_.mutable_values().data(), count}));
  std::vector<double> b(static_cast<std::size_t>(a_.rows()));
  for (std::size_t i = 0; i < b.size(); ++i) b[i] = uniform(i) - 0.5;
  b_ = Dense<double>::from_host(exec, a_.rows(), 1, b);
}

Trial CholeskyTask::trial(const std::string& name, const Setup& setup) const {
  const auto spoil_x = [this] { fill(std::numeric_limits<double>::quiet_NaN(), x_); };
  const auto check = [this] { verify(); };
  std::shared_ptr<CholeskyFactor>& kept = factors_[name];
  if (phase == Phase::whole) {
    return {[this, setup, &kept] {
              kept = nullptr;
              kept = setup(a_);
              kept->apply(b_, x_);
            },
            spoil_x, check};
  }
  const std::shared_ptr<CholeskyFactor> factor = kept != nullptr ? kept : setup(a_);
  if (phase == Phase::apply) return {[this, factor] { factor->apply(b_, x_); }, spoil_x, check};
  return {[this, factor] { factor->update(a_); }, [this, factor] { factor->update(doubled_); },
          [this, factor, spoil_x] {
            spoil_x();
            factor->apply(b_, x_);
            verify();
          }};
}

/// A stable factorization leaves a residual of a few ε of the largest sum in |A| |x|.
void CholeskyTask::verify() const {
  const std::vector<double> b = b_.to_vector(), x = x_.to_vector();
  const std::int32_t* const offsets = host_a_.row_offsets().data();
  const std::int32_t* const cols = host_a_.col_indices().data();
  const double* const values = host_a_.values().data();
  double residual = 0, bound = 0;
  for (std::size_t i = 0; i < b.size(); ++i) {
    double sum = b[i], size = 0;
    for (std::int32_t k = offsets[i]; k < offsets[i + 1]; ++k) {
      sum -= values[k] * x[cols[k]];
      size += std::abs(values[k] * x[cols[k]]);
    }
    if (!std::isfinite(sum)) throw std::runtime_error("x is not finite");
    residual = std::max(residual, std::abs(sum));
    bound = std::max(bound, size);
  }
  if (residual > 1e-13 * bound) throw std::runtime_error("the backward error is above 1e-13");
}

#ifndef ROWAN_HAVE_CHOLMOD
Contender<CholeskyTask> cholmod_contender(const Machine& /*machine*/) {
  return {{"cholmod", "", not_built_in}};
}
#endif

Suite cholesky_suite(const Machine& machine) {
  Contenders<CholeskyTask> contenders{own<CholeskyTask>("rowan", {"cholmod"}, rowan_cholesky),
                                      cholmod_contender(machine)};
  return {"Sparse Cholesky from the ordering to x, its refactorization and its solve, in double",
          enter(contenders, {}), cholesky_problems(),
          [contenders](const Problem& problem, Track& track) {
            const auto a = problem.make(static_cast<Size>(track.options().scale * cholesky_unit));
            if (a.rows() != a.cols()) throw Skip("the matrix is not square");
            try {
              if (problem.group == "files") Cholesky{}.setup(a.to(track.exec()));
            } catch (const NumericalError& error) {
              throw Skip(error.what());
            }
            CholeskyTask task(a, track.exec());
            const auto race = [&](const char* name, CholeskyTask::Phase phase) {
              task.phase = phase;
              track.race({name, a.rows(), a.cols(), a.nonzeros()}, contenders, task);
            };
            race("cholesky", CholeskyTask::Phase::whole);
            race("cholesky-update", CholeskyTask::Phase::update);
            race("cholesky-apply", CholeskyTask::Phase::apply);
          }};
}

}  // namespace rowan::bench
