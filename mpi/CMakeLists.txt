rowan_add_library(mpi ADD_ON SOURCES
  coarse_level.cpp
  coarsening.cpp
  communicator.cpp
  entries.cpp
  failure.cpp
  halo.cpp
  matrix.cpp
  partition.cpp
  product.cpp
  schwarz.cpp
  solver.cpp
  vector.cpp
)
target_include_directories(rowan_mpi PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_link_libraries(rowan_mpi PUBLIC rowan::core MPI::MPI_CXX)
rowan_optimize_less(rowan_mpi 1 ".")
rowan_unite(rowan_mpi)

# rowan_run_on_ranks(<test> <ranks> <target> [<argument>...]): a run under mpirun, for CTest.
function(rowan_run_on_ranks name ranks target)
  add_test(NAME ${name} COMMAND "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} ${ranks}
           ${MPIEXEC_PREFLAGS} $<TARGET_FILE:${target}> ${ARGN})
  # Open MPI's settings for a container: the tests may have more ranks than it has cores, stay on this
  # machine, and may run as root.
  set(environment OMP_NUM_THREADS=1 OMP_WAIT_POLICY=passive
      OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
      OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1
      OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_btl_vader_single_copy_mechanism=none
      OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1)
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 LABELS mpi PROCESSORS ${ranks}
                       ENVIRONMENT "${environment}")
endfunction()
