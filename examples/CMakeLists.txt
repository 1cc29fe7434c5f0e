# rowan_run_example(<name> <test> <executor> [<argument>]): a run of an example, for CTest.
function(rowan_run_example name test executor)
  set(test example.${name}.${test})
  if(executor STREQUAL "cuda")
    add_test(NAME ${test} COMMAND "${CMAKE_COMMAND}" -DPROGRAM=$<TARGET_FILE:${name}>
             "-DARGUMENT=${ARGN}" -P "${CMAKE_CURRENT_SOURCE_DIR}/run_on_cuda.cmake")
    set_tests_properties(${test} PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped: ")
  else()
    add_test(NAME ${test} COMMAND ${name} ${executor} ${ARGN})
  endif()
  set_tests_properties(${test} PROPERTIES LABELS example ENVIRONMENT OMP_WAIT_POLICY=passive)
endfunction()

# rowan_add_example(<name> [<argument>]): builds <name>/<name>.cpp, and runs it on each executor.
function(rowan_add_example name)
  rowan_add_program(${name} SOURCES ${name}/${name}.cpp)
  foreach(executor reference omp cuda)
    if(TARGET rowan::${executor})
      rowan_run_example(${name} ${executor} ${executor} ${ARGN})
    endif()
  endforeach()
endfunction()

rowan_add_example(batched-solver)
rowan_add_example(custom-preconditioner)
rowan_add_example(dense-gemm)
rowan_add_example(heat-equation)
rowan_add_example(matrix-free)
rowan_add_example(multigrid)
rowan_add_example(preconditioned-solver)
rowan_add_example(mixed-precision-refinement)
rowan_add_example(simple-solver)
rowan_add_example(wrap-user-arrays)

if(ROWAN_HAVE_JSON)
  rowan_add_example(solver-from-json)
endif()

rowan_add_example(mixed-spmv 16)
rowan_run_example(mixed-spmv overflow reference "${CMAKE_CURRENT_SOURCE_DIR}/data/wide-range.mtx")
set_tests_properties(example.mixed-spmv.overflow PROPERTIES FAIL_REGULAR_EXPRESSION WRONG
                     PASS_REGULAR_EXPRESSION "half +does not fit.*Sell +bfloat16 +[0-9]")

# Its kernel is a loop on the host, so it takes no executor.
rowan_add_program(custom-executor SOURCES custom-executor/custom-executor.cpp)
rowan_run_example(custom-executor reference "")

if(ROWAN_HAVE_MPI)
  rowan_add_program(distributed-solver SOURCES distributed-solver/distributed-solver.cpp)
  target_link_libraries(distributed-solver PRIVATE rowan::mpi)
  rowan_run_on_ranks(example.distributed-solver 3 distributed-solver)
endif()

if(ROWAN_HAVE_CUDA)
  rowan_add_program(cuda-stream SOURCES cuda-stream/cuda-stream.cpp)
  target_link_libraries(cuda-stream PRIVATE CUDA::cudart_static)
  rowan_run_example(cuda-stream cuda cuda)
endif()
