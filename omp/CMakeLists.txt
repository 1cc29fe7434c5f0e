rowan_add_library(omp SOURCES
  algebra.cpp
  band_loops.cpp
  bands.cpp
  batch.cpp
  batch_strips.cpp
  bicgstab.cpp
  blas.cpp
  bsr.cpp
  bundles.cpp
  cg.cpp
  cholesky.cpp
  cholesky_jobs.cpp
  convert.cpp
  coo.cpp
  csr.cpp
  csr_avx2.cpp
  csr_avx512.cpp
  csr_spmm.cpp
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
  jagged.cpp
  krylov.cpp
  lu.cpp
  multigrid.cpp
  optimize.cpp
  pattern.cpp
  primitives.cpp
  relaxation.cpp
  row_schedule.cpp
  recurrences.cpp
  sell.cpp
  sell_avx2.cpp
  sell_avx512.cpp
  simd.cpp
  slices.cpp
  spgemm.cpp
  structure.cpp
  substitution.cpp
  survey.cpp
  team.cpp
  tiles.cpp
)
# Kernels that change a pattern search and scatter, and do not vectorise.
rowan_optimize_less(rowan_omp 2 "^(convert|coo|halo|hybrid|slices|structure|survey)")
# A row waits for the one before, so these do not either.
rowan_optimize_less(rowan_omp 2 "^(incomplete|row_schedule|substitution)")
# What a compiler inlines into the products should not depend on their neighbours.
# The executor must not see how tables are made.
rowan_unite(rowan_omp "^(band|batch|blas|bsr|bundles|csr|executor|gemm|jagged|multigrid|optimize|pattern|sell|spgemm|tiles)")
rowan_optimize_less(rowan_omp 2 "^lu\\.")
# These are bound by memory, and too many to be worth their vectorising.
rowan_optimize_less(rowan_omp 2 "^drivers")
target_link_libraries(rowan_omp PUBLIC rowan::core PRIVATE OpenMP::OpenMP_CXX)
if(ROWAN_HAVE_BLAS)
  rowan_load_on_use(rowan_omp blas.cpp BLAS BLAS::BLAS ${BLAS_LIBRARIES})
endif()
