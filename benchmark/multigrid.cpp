// CG with algebraic multigrid: the time to a solution, and that of an update.
#include "benchmark/multigrid.hpp"

#include <cmath>
#include <memory>

#include "benchmark/commands.hpp"
#include "benchmark/diffusion.hpp"
#include "benchmark/expected.hpp"
#include "rowan/rowan.hpp"

namespace rowan::bench {
namespace {

Method method_for(const MultigridTask& task) {
  Amg amg;
  if (task.coordinates) amg.coordinates = *task.coordinates;
  return Cg{.stop = {.rtol = solution_tolerance}, .preconditioner = amg};
}

/// Times an update or a set-up alone. The solver that it leaves then has to solve.
Trial preparation(const MultigridTask& task, bool is_update) {
  const Method method = method_for(task);
  const auto solver = std::make_shared<std::optional<Solver<double>>>(method.setup(task.a));
  Trial trial = task.trial([&task, method, solver, is_update] {
    if (is_update) return solver->value().update(task.a);
    solver->reset();
    *solver = method.setup(task.a);
  });
  // Other values, so that an update that did nothing would fail.
  trial.spoil = [&task, solver] {
    const Csr<double> other = task.a.to(task.a.executor());
    scale_rows<double>(Dense<double>::filled(other.executor(), other.rows(), 1, 2), other);
    solver->value().update(other);
  };
  trial.verify = [&task, solver] {
    task.solve(solver->value());
    task.verify();
  };
  return trial;
}

std::vector<Problem> multigrid_problems() {
  const auto on_cube = [](const char* name, Csr<double> (*make)(Size)) {
    return Problem{
        name, "large", [make](Size nonzeros) {
          return make(static_cast<Size>(std::ceil(std::cbrt(static_cast<double>(nonzeros) / 7))));
        }};
  };
  const auto standard = [](const char* name) {
    return Problem{name, "large", standard_problem(name).make};
  };
  return {standard("poisson3d"), on_cube("anisotropic", anisotropic_diffusion),
          on_cube("jumping", jumping_diffusion), standard("tetrahedra"), standard("elasticity3d")};
}

}  // namespace

#ifndef ROWAN_HAVE_HYPRE
Contender<MultigridTask> hypre_contender(const Machine& /*machine*/) {
  return {{"hypre", "", "it is not built in"}};
}
#endif

Suite multigrid_suite(const Machine& machine) {
  using Task = MultigridTask;
  const Contenders<Task> solving{
      own<Task>("rowan", {"hypre"}, [](const Task& task) { return task.trial(method_for(task)); }),
      hypre_contender(machine)};
  const Contenders<Task> preparing{
      own<Task>("rowan-update", {"rowan-set-up"},
                [](const Task& task) { return preparation(task, true); }),
      own<Task>("rowan-set-up", {}, [](const Task& task) { return preparation(task, false); })};
  Contenders<Task> all = solving;
  return {"Set-up and solve to 1e-8 by CG with algebraic multigrid, and its update",
          enter(all, preparing), multigrid_problems(),
          [solving, preparing](const Problem& problem, Track& track) {
            // Those of Poisson's problem at 128^3 and 256^3.
            const double nonzeros = track.exec().is_host() ? 14.5e6 : 117e6;
            const Csr<double> a = problem.make(static_cast<Size>(track.options().scale * nonzeros));
            if (a.rows() != a.cols()) throw Skip("the matrix is not square");
            Task task{{a, track.exec(), random_vector(a.rows()).to_vector()}, {}};
            if (!task.symmetric) throw Skip("the matrix is not symmetric");
            if (problem.group != "files" && problem.name == "elasticity3d") {
              const Size points = std::llround(std::cbrt(static_cast<double>(a.rows()) / 3));
              task.coordinates = elasticity3d_coordinates<double>(reference_executor(), points);
            }
            track.race({"amg", a.rows(), a.cols(), a.nonzeros()}, solving, task);
            track.race({"amg-update", a.rows(), a.cols(), a.nonzeros()}, preparing, task);
          }};
}

}  // namespace rowan::bench
