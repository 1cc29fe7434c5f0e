// Every built-in method, in a tree that solves Poisson's equation.
#pragma once

#include <vector>

#include "test/oracle.hpp"

namespace rowan::test {

inline std::vector<Method> every_solver() {
  std::vector<Method> all{Cg{},
                          Fcg{},
                          PipelinedCg{},
                          Minres{},
                          Bicg{},
                          Cgs{},
                          Bicgstab{},
                          Idr{},
                          Gcr{},
                          Gmres{},
                          Chebyshev{},
                          Lsmr{},
                          Cholesky{},
                          Lu{},
                          Auto{},
                          Refinement{.preconditioner = Precision{Lu{}}},
                          Matched{Reordered{Equilibrated{Gmres{.preconditioner = Ilu{}}}}}};
  const Method preconditioners[] = {Jacobi{},
                                    BlockJacobi{},
                                    GaussSeidel{},
                                    Ssor{},
                                    Isai{},
                                    Ilu{.level = 1},
                                    Ilut{},
                                    Ic{},
                                    ParIlu{},
                                    ParIc{},
                                    Schwarz{},
                                    Amg{.coarse_rows = 8},
                                    Amg{.coarsening = Coarsening::classical, .coarse_rows = 8}};
  for (const Method& m : preconditioners) all.emplace_back(Gmres{.preconditioner = m});
  return all;
}

}  // namespace rowan::test
