// The time to a solution of `Auto`, beside the best configuration that one could have named.
#include <cmath>
#include <utility>

#include "benchmark/commands.hpp"
#include "benchmark/expected.hpp"
#include "benchmark/solution.hpp"
#include "rowan/rowan.hpp"

namespace rowan::bench {
namespace {

/// Direct solvers are left out: on these problems their ordering alone takes longer than CG.
Variants<SolutionTask> explicit_configurations() {
  Variants<SolutionTask> all;
  const auto add = [&](const std::string& name, bool symmetric, const Method& method) {
    all.push_back({name, [=](const SolutionTask& task) {
                     if (task.symmetric != symmetric) throw Skip("it is for another symmetry");
                     return task.trial(method);
                   }});
  };
  const Stop stop{.rtol = solution_tolerance, .max_seconds = 5};
  using Named = std::pair<std::string, Method>;
  for (const auto& [name, m] :
       {Named{"none", {}}, Named{"jacobi", Jacobi{}}, Named{"block-jacobi", BlockJacobi{}},
        Named{"ssor", Ssor{}}, Named{"isai", Isai{}}, Named{"amg", Amg{}}}) {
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
            const Expected b = expected_product(a, random_vector(a.cols()).data());
            track.race({"solution", a.rows(), a.cols(), a.nonzeros()}, contenders,
                       SolutionTask(a, track.exec(), b.values.to_vector()));
          }};
}

}  // namespace rowan::bench
