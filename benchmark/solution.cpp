#include "benchmark/solution.hpp"

#include <cmath>
#include <memory>
#include <string>
#include <utility>

#include "benchmark/expected.hpp"
#include "benchmark/structure.hpp"
#include "rowan/error.hpp"

namespace rowan::bench {
namespace {

std::string complexity_in(const std::string& description) {
  const std::size_t first = description.find("operator complexity");
  if (first == std::string::npos) return {};
  return ", " + description.substr(first, description.find(',', first) - first);
}

}  // namespace

SolutionTask::SolutionTask(const Csr<double>& on_host, const Executor& exec,
                           std::vector<double> right_side)
    : symmetric(is_symmetric(on_host)),
      host_a(on_host),
      a(on_host.to(exec)),
      host_b(std::move(right_side)),
      b(Dense<double>::from_host(exec, a.rows(), 1, host_b)),
      x(Dense<double>::zeros(exec, a.rows(), 1)) {}

Trial SolutionTask::trial(Launch launch) const {
  return {std::move(launch), [this] { fill_with_nan(x); }, [this] { verify(); }};
}

Trial SolutionTask::trial(const Method& method) const {
  const auto remark = std::make_shared<std::string>();
  Trial made = trial([this, method, remark] {
    try {
      const Solver<double> solver = method.setup(a);
      const Size iterations = solve(solver);
      if (!remark->empty()) return;
      *remark = std::to_string(iterations) + " iterations" + complexity_in(solver.description());
    } catch (const NumericalError& refusal) {
      throw Skip(refusal.what());
    }
  });
  made.remark = [remark] { return *remark; };
  return made;
}

Size SolutionTask::solve(const Solver<double>& solver) const {
  fill(0.0, x);
  const SolveResult result = solver.solve(b, x);
  if (!result.converged()) throw Skip("it ends as " + to_string(result.status()));
  return result.iterations();
}

void SolutionTask::verify() const {
  const std::vector<double> ax = expected_product(host_a, x.to_vector().data()).values.to_vector();
  double rr = 0;
  double bb = 0;
  for (std::size_t row = 0; row < ax.size(); ++row) {
    rr += (host_b[row] - ax[row]) * (host_b[row] - ax[row]);
    bb += host_b[row] * host_b[row];
  }
  if (rr <= 1.01 * solution_tolerance * solution_tolerance * bb) return;
  throw Error("wrong result: the relative residual is " + exact_text(std::sqrt(rr / bb)));
}

}  // namespace rowan::bench
