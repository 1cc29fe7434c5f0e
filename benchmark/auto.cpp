// The time to a solution of `Auto`, beside the best configuration that one could have named.
#include <cmath>
#include <utility>

#include "benchmark/commands.hpp"
#include "benchmark/expected.hpp"
#include "benchmark/structure.hpp"
#include "rowan/rowan.hpp"

namespace rowan::bench {
namespace {

constexpr double auto_tolerance = 1e-8;

/// A x = b for a random x, from set-up to the true residual.
class SolutionTask {
 public:
  SolutionTask(const Csr<double>& on_host, const Executor& exec)
      : symmetric(is_symmetric(on_host)),
        host_a_(on_host),
        a_(on_host.to(exec)),
        host_b_(expected_product(on_host, random_vector(on_host.cols()).data()).values.to_vector()),
        b_(Dense<double>::from_host(exec, a_.rows(), 1, host_b_)),
        x_(Dense<double>::zeros(exec, a_.rows(), 1)) {}

  bool symmetric;

  Trial trial(const Method& method) const {
    const auto launch = [this, method] {
      fill(0.0, x_);
      try {
        const SolveResult result = method.setup(a_).solve(b_, x_);
        if (!result.converged()) throw Skip("it ends as " + to_string(result.status()));
      } catch (const NumericalError& refusal) {
        throw Skip(refusal.what());
      }
    };
    return {launch, [this] { fill_with_nan(x_); }, [this] { verify(); }};
  }

 private:
  void verify() const {
    const std::vector<double> ax =
        expected_product(host_a_, x_.to_vector().data()).values.to_vector();
    double rr = 0;
    double bb = 0;
    for (std::size_t row = 0; row < ax.size(); ++row) {
      rr += (host_b_[row] - ax[row]) * (host_b_[row] - ax[row]);
      bb += host_b_[row] * host_b_[row];
    }
    if (rr <= 1.01 * auto_tolerance * auto_tolerance * bb) return;
    throw Error("wrong result: the relative residual is " + exact_text(std::sqrt(rr / bb)));
  }

  Csr<double> host_a_, a_;
  std::vector<double> host_b_;
  Dense<double> b_, x_;
};

/// Direct solvers are left out: on these problems their ordering alone takes longer than CG.
Variants<SolutionTask> explicit_configurations() {
  Variants<SolutionTask> all;
  const auto add = [&](const std::string& name, bool symmetric, const Method& method) {
    all.push_back({name, [=](const SolutionTask& task) {
                     if (task.symmetric != symmetric) throw Skip("it is for another symmetry");
                     return task.trial(method);
                   }});
  };
  const Stop stop{.rtol = auto_tolerance, .max_seconds = 5};
  using Named = std::pair<std::string, Method>;
  for (const auto& [name, m] :
       {Named{"none", {}}, Named{"jacobi", Jacobi{}}, Named{"block-jacobi", BlockJacobi{}},
        Named{"ssor", Ssor{}}, Named{"isai", Isai{}}}) {
    add("cg " + name, true, Cg{stop, m});
    add("bicgstab " + name, false, Bicgstab{stop, m});
  }
  add("cg ic", true, Cg{stop, Ic{}});
  add("cg ic(1)", true, Cg{stop, Ic{.level = 1}});
  add("bicgstab ilu", false, Bicgstab{stop, Ilu{}});
  add("bicgstab ilu(1)", false, Bicgstab{stop, Ilu{.level = 1}});
  add("gmres ilu", false, Gmres{stop, Ilu{}});
  add("idr jacobi", false, Idr{stop, Jacobi{}});
  return all;
}

Csr<double> convection_problem(Size nonzeros) {
  const auto points = static_cast<Size>(std::ceil(std::cbrt(static_cast<double>(nonzeros) / 7)));
  return convection_diffusion3d<double>(reference_executor(), points);
}

}  // namespace

Suite auto_suite(const Machine& /*machine*/) {
  Contenders<SolutionTask> contenders{
      own<SolutionTask>("rowan-auto", {"explicit"},
                        [](const SolutionTask& task) { return task.trial(Auto{}); }),
      {{"explicit", rowan_version()}, explicit_configurations()}};
  return {"Set-up and solve to 1e-8, by Auto and by the best explicit configuration",
          enter(contenders, {}),
          {{"poisson3d", "large", standard_problem("poisson3d").make},
           {"elasticity3d", "large", standard_problem("elasticity3d").make},
           {"convection-diffusion3d", "large", convection_problem}},
          [contenders](const Problem& problem, Track& track) {
            constexpr double nonzeros = 15e6;
            const Csr<double> a = problem.make(static_cast<Size>(track.options().scale * nonzeros));
            if (a.rows() != a.cols()) throw Skip("the matrix is not square");
            track.race({"solution", a.rows(), a.cols(), a.nonzeros()}, contenders,
                       SolutionTask(a, track.exec()));
          }};
}

}  // namespace rowan::bench
