rowan_add_library(reference SOURCES
  algebra.cpp
  batch.cpp
  bicgstab.cpp
  bsr.cpp
  cg.cpp
  cholesky.cpp
  convert.cpp
  coo.cpp
  csr.cpp
  dense.cpp
  diagonal.cpp
  drivers.cpp
  executor.cpp
  gemm.cpp
  gmres.cpp
  halo.cpp
  hybrid.cpp
  incomplete.cpp
  jacobi.cpp
  krylov.cpp
  lu.cpp
  multigrid.cpp
  optimize.cpp
  pattern.cpp
  primitives.cpp
  recurrences.cpp
  relaxation.cpp
  sell.cpp
  slices.cpp
  spgemm.cpp
  structure.cpp
  substitution.cpp
  survey.cpp
)
rowan_optimize_less(rowan_reference 1 ".")
# The link check plants a fault in jacobi.cpp, and the executor must not see how tables are made.
rowan_unite(rowan_reference "^(executor|jacobi|multigrid)\\.")
target_link_libraries(rowan_reference PUBLIC rowan::core)
