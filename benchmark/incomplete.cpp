#include "benchmark/incomplete.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <string>
#include <utility>

#include "benchmark/expected.hpp"
#include "benchmark/peers/peers.hpp"
#include "benchmark/structure.hpp"
#include "benchmark/sweep.hpp"
#include "rowan/error.hpp"
#include "rowan/incomplete.hpp"
#include "rowan/krylov.hpp"
#include "rowan/reorder.hpp"

namespace rowan::bench {
namespace {

constexpr double solve_tolerance = 1e-8;

/// (L U)⁻¹ x for ILU(0), by the textbook's loops.
std::vector<double> plain_ilu(const Csr<double>& matrix, std::vector<double> x, bool positive) {
  const CsrArrays a = arrays_of(matrix);
  const auto n = static_cast<int>(matrix.rows());
  std::vector<double> lu = matrix.values().to_vector();
  std::vector<int> pivots(x.size()), places(x.size(), -1);
  for (int row = 0; row < n; ++row) {
    for (int k = a.offsets[row]; k < a.offsets[row + 1]; ++k) places[a.cols[k]] = k;
    pivots[row] = places[row];
    for (int k = a.offsets[row]; k < pivots[row]; ++k) {
      const int other = a.cols[k];
      lu[k] /= lu[pivots[other]];
      x[row] -= lu[k] * x[other];
      for (int j = pivots[other] + 1; j < a.offsets[other + 1]; ++j) {
        if (places[a.cols[j]] >= 0) lu[places[a.cols[j]]] -= lu[k] * lu[j];
      }
    }
    if (pivots[row] < 0 || !((positive ? lu[pivots[row]] : std::abs(lu[pivots[row]])) > 0)) {
      throw Skip("the factorization without fill breaks down");
    }
    for (int k = a.offsets[row]; k < a.offsets[row + 1]; ++k) places[a.cols[k]] = -1;
  }
  for (int row = n - 1; row >= 0; --row) {
    for (int k = pivots[row] + 1; k < a.offsets[row + 1]; ++k) x[row] -= lu[k] * x[a.cols[k]];
    x[row] /= lu[pivots[row]];
  }
  return x;
}

double relative_gap(const double* found, const double* expected, Size size) {
  double gap = 0;
  double scale = 0;
  for (Size k = 0; k < size; ++k) {
    gap += (found[k] - expected[k]) * (found[k] - expected[k]);
    scale += expected[k] * expected[k];
  }
  return std::sqrt(gap / scale);
}

class RowanPreconditioner final : public Preconditioner {
 public:
  explicit RowanPreconditioner(Solver<double> solver) : solver_(std::move(solver)) {}

  void update(const Csr<double>& a) override { solver_.update(a); }
  void apply(const Dense<const double>& b, const Dense<double>& x) override { solver_.apply(b, x); }

 private:
  Solver<double> solver_;
};

Trial rowan_incomplete(const IncompleteTask& task, bool with_amd) {
  const bool is_ilut = task.factorization == Factorization::ilut;
  Method method = task.factorization == Factorization::ic ? Method(Ic{}) : Method(Ilu{});
  if (is_ilut) method = Ilut{ilut_drop_tolerance, ilut_fill};
  if (with_amd && !is_ilut) throw Skip("only ILUT is reordered, as Eigen's is");
  if (with_amd) method = Reordered{method, Ordering::amd};
  const auto set_up = [method, &task] {
    try {
      return std::make_shared<RowanPreconditioner>(method.setup(task.a));
    } catch (const UnsupportedError& error) {
      throw Skip(error.what());
    }
  };
  return task.trial(set_up, !is_ilut);
}

/// A device's peer is so much faster that it gets larger problems.
std::vector<Problem> incomplete_problems(bool on_host) {
  std::vector<Problem> problems;
  for (const auto& [group, nonzeros] : {std::pair{"large", on_host ? 2e6 : 1e7}, {"small", 1e5}}) {
    for (const char* name : {"stencil7", "stencil27", "tetrahedra", "elasticity3d", "poisson2d"}) {
      problems.push_back(
          {name, group, [share = nonzeros * 1e-9, make = standard_problem(name).make](Size unit) {
             return make(static_cast<Size>(share * static_cast<double>(unit)));
           }});
    }
  }
  return problems;
}

}  // namespace

IncompleteTask::IncompleteTask(const Csr<double>& on_host, const Csr<double>& on_executor,
                               Factorization which)
    : host_a(on_host),
      a(on_executor),
      b(Dense<double>::uninitialized(a.executor(), a.rows(), 1)),
      x(Dense<double>::zeros(a.executor(), a.rows(), 1)),
      factorization(which),
      other_(a.clone()),
      host_b_(random_vector(a.cols())) {
  if (a.rows() != a.cols()) throw Skip("the matrix is not square");
  if (which == Factorization::ic && !is_symmetric(host_a))
    throw Skip("IC needs a symmetric matrix");
  // A solution without a mean, which any preconditioner of this kind comes near.
  for_each(a.rows(), [solution = host_b_.data()](Size k) { solution[k] -= 1; });
  host_b_ = expected_product(host_a, host_b_.data()).values;
  b = Dense<double>::from_host(a.executor(), a.rows(), 1, host_b_.to_vector());
  expected_ = plain_ilu(host_a, host_b_.to_vector(), which == Factorization::ic);
  if (!(residual_of(expected_.data()) < 1)) throw Skip("the factors without fill are unstable");
  scale(4.0, Dense<double>::wrap(a.executor(), a.nonzeros(), 1,
                                 {other_.mutable_values().data(), a.nonzeros()}));
}

double IncompleteTask::residual_of(const double* solution) const {
  return relative_gap(expected_product(host_a, solution).values.data(), host_b_.data(), a.rows());
}

void IncompleteTask::verify(bool no_fill) const {
  const std::vector<double> found = x.to_vector();
  if (!std::isfinite(std::accumulate(found.begin(), found.end(), 0.0))) {
    throw Error("wrong result: it is not finite");
  }
  const bool compares = no_fill && phase != Phase::solve;
  const double error =
      compares ? relative_gap(found.data(), expected_.data(), a.rows()) : residual_of(found.data());
  const double limit = compares                ? 1e-8
                       : phase == Phase::solve ? 1.01 * solve_tolerance
                                               : std::max(0.5, 2 * residual_of(expected_.data()));
  if (error <= limit) return;
  throw Error(
      (compares ? "wrong result: it differs from ILU(0) by " : "wrong result: the residual is ") +
      exact_text(error));
}

void IncompleteTask::solve(const std::shared_ptr<Preconditioner>& factors) const {
  const LinOp<double> op(a.executor(),
                         {a.rows(), a.rows(), [&](Dense<const double> from, Dense<double> to) {
                            factors->apply(from, to);
                          }});
  const Stop stop{.rtol = solve_tolerance};
  const Method method = factorization == Factorization::ic
                            ? Method(Cg{.stop = stop, .preconditioner = op})
                            : Method(Gmres{.stop = stop, .preconditioner = op});
  fill(0.0, x);
  if (!method.setup(a).solve(b, x).converged()) throw Skip("the iteration does not converge");
}

Trial IncompleteTask::trial(const SetUp& set_up, bool no_fill) const {
  const auto held = std::make_shared<std::shared_ptr<Preconditioner>>();
  const auto apply = [this, held] { (*held)->apply(b, x); };
  const auto check = [this, no_fill] { verify(no_fill); };
  const auto check_factors = [this, apply, check] {
    fill_with_nan(x);
    apply();
    check();
  };
  const auto spoil_x = [this] { fill_with_nan(x); };
  if (phase == Phase::solve) return {[this, set_up] { solve(set_up()); }, spoil_x, check};
  if (phase == Phase::set_up) {
    const auto launch = [held, set_up] {
      held->reset();
      *held = set_up();
    };
    return {launch, [held] { held->reset(); }, check_factors};
  }
  *held = set_up();
  if (phase == Phase::apply) return {apply, spoil_x, check};
  return {[this, held] { (*held)->update(a); }, [this, held] { (*held)->update(other_); },
          check_factors};
}

Suite incomplete_suite(const Machine& machine) {
  Contenders<IncompleteTask> contenders{
      {{"rowan", rowan_version(), "", {"cusparse", "eigen"}},
       {{"natural", [](const IncompleteTask& task) { return rowan_incomplete(task, false); }},
        {"amd", [](const IncompleteTask& task) { return rowan_incomplete(task, true); }}}},
      cusparse_peer(machine).as("cusparse", &Peer::incomplete),
      eigen_peer(machine).as("eigen", &Peer::incomplete)};
  const bool on_host = machine.exec.is_host();
  const auto run = [contenders, on_host](const Problem& problem, Track& track) {
    const Csr<double> a = problem.make(static_cast<Size>(track.options().scale * 1e9));
    const Csr<double> on_executor = a.to(track.exec());
    const auto races = [&](const std::string& name, Factorization factorization) {
      track.attempt(name, [&] {
        IncompleteTask task(a, on_executor, factorization);
        const auto race = [&](const char* what, Phase phase) {
          task.phase = phase;
          track.race({name + what, a.rows(), a.cols(), a.nonzeros()}, contenders, task);
        };
        race(" set-up", Phase::set_up);
        race(" apply", Phase::apply);
        // Eigen's factors are others than Rowan's, so what they are worth has to show too.
        if (on_host) race(" solve", Phase::solve);
        if (!on_host) race(" update", Phase::update);
      });
    };
    races("ic", Factorization::ic);
    if (!on_host) races("ilu", Factorization::ilu);
    if (on_host && problem.group != "large") races("ilut", Factorization::ilut);
  };
  return {"Incomplete factorizations, in double", enter(contenders, {}),
          incomplete_problems(on_host), run};
}

}  // namespace rowan::bench
