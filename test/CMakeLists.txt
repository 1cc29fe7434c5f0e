# One program for each layer, since each program carries every kernel.

add_library(rowan_test_support OBJECT support.cpp)
rowan_configure_target(rowan_test_support)
target_link_libraries(rowan_test_support PUBLIC rowan::rowan GTest::gtest)
target_compile_definitions(rowan_test_support PRIVATE
  "ROWAN_SHARED_DATA_DIR=\"${ROWAN_SHARED_DATA_DIR}\"")

foreach(feature OMP CUDA_VENDOR)
  if(ROWAN_HAVE_${feature})
    target_compile_definitions(rowan_test_support INTERFACE ROWAN_HAVE_${feature})
  endif()
endforeach()

# rowan_add_layer(<name> <file>...)
function(rowan_add_layer name)
  rowan_add_test(rowan-test-${name} SOURCES ${ARGN})
  target_link_libraries(rowan-test-${name} PRIVATE rowan_test_support Threads::Threads)
endfunction()

rowan_add_layer(base
  base/executor.cpp
  base/extension.cpp
  base/fourth_backend.cpp
  base/half.cpp
  base/linop.cpp
)
if(ROWAN_HAVE_OMP)
  target_sources(rowan-test-base PRIVATE base/omp.cpp)
endif()
rowan_add_layer(matrix
  matrix/assembly.cpp
  matrix/convert.cpp
  matrix/csr.cpp
  matrix/csr_spmv.cpp
  matrix/dense.cpp
)
rowan_add_layer(algebra
  algebra/add.cpp
  algebra/adjoint.cpp
  algebra/arithmetic.cpp
  algebra/assembly.cpp
  algebra/executors.cpp
  algebra/model.cpp
  algebra/primitives.cpp
  algebra/select.cpp
  algebra/spgemm.cpp
)
rowan_add_layer(padded
  matrix/ell.cpp
  matrix/hybrid.cpp
  matrix/padded.cpp
  matrix/sell.cpp
)
rowan_add_layer(formats
  matrix/bsr.cpp
  matrix/coo.cpp
  matrix/diagonal.cpp
  matrix/exact.cpp
  matrix/format_pairs.cpp
)
rowan_add_layer(optimize
  optimize/cases.cpp
  optimize/layouts.cpp
  optimize/optimize.cpp
)
rowan_add_layer(solver
  solver/engines.cpp
  solver/growth.cpp
  solver/krylov.cpp
  solver/method.cpp
  solver/rounding.cpp
  solver/stopping.cpp
  solver/time_stepping.cpp
)
rowan_add_layer(choice
  choice/auto.cpp
  choice/config.cpp
  choice/wrappers.cpp
)
if(ROWAN_HAVE_JSON)
  target_compile_definitions(rowan-test-choice PRIVATE ROWAN_TEST_JSON)
endif()
# A DLL keeps its own operator new, so there the count would prove nothing.
if(NOT (WIN32 AND BUILD_SHARED_LIBS))
  rowan_add_layer(heap solver/heap.cpp)
endif()
if(ROWAN_HAVE_CUDA)
  rowan_add_layer(cuda cuda/graphs.cpp cuda/large.cpp cuda/last_error.cpp cuda/streams.cpp)
  if(BUILD_SHARED_LIBS)
    target_link_libraries(rowan-test-cuda PRIVATE CUDA::cudart_static)
  endif()
  target_include_directories(rowan-test-cuda SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
endif()

rowan_add_layer(batch batch/operations.cpp batch/solvers.cpp)
rowan_add_layer(interfaces interfaces/c.cpp)
if(ROWAN_HAVE_JSON)
  target_compile_definitions(rowan-test-interfaces PRIVATE ROWAN_TEST_JSON)
endif()
if(ROWAN_HAVE_EIGEN AND NOT CMAKE_CROSSCOMPILING)
  target_sources(rowan-test-interfaces PRIVATE interfaces/eigen.cpp)
  target_link_libraries(rowan-test-interfaces PRIVATE Eigen3::Eigen)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # gcc 12 crashes when it checks Eigen's headers for this.
    target_compile_options(rowan-test-interfaces PRIVATE -Wno-mismatched-tags)
  endif()
endif()
rowan_add_layer(robust robust/allocations.cpp robust/threads.cpp)
find_program(ROWAN_VALGRIND valgrind)
if(ROWAN_VALGRIND AND NOT ROWAN_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  set(helgrind "${ROWAN_VALGRIND}" --quiet --tool=helgrind --error-exitcode=1
      $<TARGET_FILE:rowan-test-robust> --gtest_output= --gtest_also_run_disabled_tests)
  add_test(NAME races.none_among_solvers COMMAND ${helgrind} --gtest_filter=Threads.Solvers*)
  add_test(NAME races.a_planted_one_is_found COMMAND ${helgrind} --gtest_filter=Threads.DISABLED*)
  set_tests_properties(races.a_planted_one_is_found PROPERTIES
                       PASS_REGULAR_EXPRESSION "Possible data race")
endif()
if(ROWAN_HAVE_MPI)
  add_subdirectory(mpi)
endif()

add_subdirectory(cholesky)
add_subdirectory(dense)
add_subdirectory(incomplete)
add_subdirectory(drivers)
add_subdirectory(io)
add_subdirectory(krylov)
add_subdirectory(lu)
add_subdirectory(preconditioner)
add_subdirectory(problems)
add_subdirectory(tools)
