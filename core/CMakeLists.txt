rowan_add_library(core SOURCES
  algebra/add.cpp
  algebra/adjoint.cpp
  algebra/assembly_map.cpp
  algebra/densify.cpp
  algebra/norm.cpp
  algebra/rearrange.cpp
  algebra/same_pattern.cpp
  algebra/scale.cpp
  algebra/select.cpp
  algebra/spgemm.cpp
  algebra/unite.cpp
  auto/auto.cpp
  auto/cost.cpp
  auto/journal.cpp
  auto/ladder.cpp
  auto/survey.cpp
  base/array.cpp
  base/context.cpp
  base/executor.cpp
  base/extension.cpp
  base/host_memory.cpp
  base/host_threads.cpp
  base/linop.cpp
  base/operands.cpp
  base/primitives.cpp
  batch/matrix.cpp
  batch/vector.cpp
  batch/solver.cpp
  cholesky/analysis.cpp
  cholesky/cholesky.cpp
  cholesky/schedule.cpp
  cholesky/supernodes.cpp
  cholesky/tree.cpp
  compose/block.cpp
  compose/chain.cpp
  config/describe.cpp
  config/json.cpp
  config/options.cpp
  config/parse.cpp
  factorization/fill.cpp
  factorization/ilu.cpp
  factorization/inverse.cpp
  factorization/substitution.cpp
  kernels/table.cpp
  lu/budget.cpp
  lu/elimination.cpp
  lu/factors.cpp
  lu/lu.cpp
  lu/plan.cpp
  lu/strategy.cpp
  lu/structure.cpp
  matrix/assembly.cpp
  matrix/bsr.cpp
  matrix/convert.cpp
  matrix/coo.cpp
  matrix/csr.cpp
  matrix/csr_check.cpp
  matrix/dense.cpp
  matrix/dense_algebra.cpp
  matrix/diagonal.cpp
  matrix/ell.cpp
  matrix/format.cpp
  matrix/gemm.cpp
  matrix/hybrid.cpp
  matrix/optimize.cpp
  matrix/pattern.cpp
  matrix/permutation.cpp
  matrix/sell.cpp
  matrix/single.cpp
  matrix/slices.cpp
  matrix/slices_check.cpp
  multigrid/aggregates.cpp
  multigrid/amg.cpp
  multigrid/classical.cpp
  multigrid/coarsest.cpp
  multigrid/cycle.cpp
  multigrid/level.cpp
  multigrid/near_null_space.cpp
  multigrid/plan.cpp
  multigrid/relaxation.cpp
  multigrid/smoothed.cpp
  multigrid/strength.cpp
  multigrid/table.cpp
  multigrid/transfer.cpp
  optimize/bands.cpp
  optimize/bundles.cpp
  optimize/choose.cpp
  optimize/jagged.cpp
  optimize/rows_apart.cpp
  optimize/tiles.cpp
  preconditioner/block_jacobi.cpp
  preconditioner/colouring.cpp
  preconditioner/custom.cpp
  preconditioner/gauss_seidel.cpp
  preconditioner/isai.cpp
  preconditioner/jacobi.cpp
  preconditioner/schwarz.cpp
  preconditioner/smoother.cpp
  problems/diffusion.cpp
  problems/elasticity.cpp
  problems/grid.cpp
  profile/history.cpp
  profile/names.cpp
  profile/profile.cpp
  reorder/hoist.cpp
  reorder/levels.cpp
  reorder/libraries.cpp
  reorder/matching.cpp
  reorder/ordering.cpp
  reorder/transform.cpp
  reorder/wrappers.cpp
  solver/across_ranks.cpp
  solver/adjoints.cpp
  solver/bicg.cpp
  solver/bicgstab.cpp
  solver/cg.cpp
  solver/chebyshev.cpp
  solver/entries.cpp
  solver/fast_copy.cpp
  solver/gmres.cpp
  solver/krylov.cpp
  solver/lsmr.cpp
  solver/method.cpp
  solver/node.cpp
  solver/null_basis.cpp
  solver/null_space.cpp
  solver/polynomial.cpp
  solver/precision.cpp
  solver/queued_engine.cpp
  solver/recurrences.cpp
  solver/refinement.cpp
  solver/replay.cpp
  solver/result.cpp
  solver/solver.cpp
  solver/spectrum.cpp
  solver/vectors.cpp
  solver/watch.cpp
)
# These only check operands and launch kernels.
rowan_optimize_less(rowan_core 1 "^(algebra|batch|compose|matrix|optimize)/" "matrix/(assembly|gemm)")
rowan_optimize_less(rowan_core 1 "^(auto|config|multigrid|preconditioner|solver)/"
                    "multigrid/coarsest|solver/(bicgstab|cg|gmres|queued_engine|watch)\\.")
rowan_optimize_less(rowan_core 2 "^(cholesky|factorization|lu|reorder)/" "lu/elimination")
rowan_optimize_less(rowan_core 1 "^profile/")
# The link check plants a fault in matrix/dense.cpp, and the others include the system's macros.
rowan_unite(rowan_core "(matrix/dense|host_memory|libraries)\\.")
rowan_optimize_less(rowan_core 1 "^lu/(factors|lu|strategy)\\.")
add_subdirectory(io)
target_link_libraries(rowan_core PRIVATE Threads::Threads)
if(ROWAN_HAVE_ZLIB)
  target_link_libraries(rowan_core PRIVATE ZLIB::ZLIB)
  target_compile_definitions(rowan_core PRIVATE ROWAN_HAVE_ZLIB)
endif()
if(ROWAN_HAVE_AMD)
  rowan_load_on_use(rowan_core reorder/libraries.cpp AMD RowanAmd::amd ${RowanAmd_LIBRARIES})
endif()
if(ROWAN_HAVE_METIS)
  rowan_load_on_use(rowan_core reorder/libraries.cpp METIS RowanMetis::metis ${RowanMetis_LIBRARIES})
endif()
if(ROWAN_HAVE_JSON)
  target_link_libraries(rowan_core PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
  set_property(SOURCE config/parse.cpp APPEND PROPERTY COMPILE_DEFINITIONS ROWAN_HAVE_JSON)
endif()
