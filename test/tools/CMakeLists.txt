if(TARGET rowan_cli)
  rowan_add_test(rowan-test-command SOURCES files.cpp harness.cpp matrices.cpp solve.cpp usage.cpp)
  target_link_libraries(rowan-test-command PRIVATE
    rowan_test_support rowan_cli_parts nlohmann_json::nlohmann_json)
  if(ROWAN_HAVE_ZLIB)
    target_compile_definitions(rowan-test-command PRIVATE ROWAN_TEST_ZLIB)
  endif()

  set(sample "${PROJECT_SOURCE_DIR}/examples/data/sample.mtx")
  add_test(NAME command_solves_the_sample COMMAND rowan_cli solve "${sample}")
  add_test(NAME command_fails_without_convergence
           COMMAND rowan_cli solve "${sample}" --max-iterations 3)
  set_tests_properties(command_fails_without_convergence PROPERTIES WILL_FAIL ON)
  add_test(NAME command_prints_its_version COMMAND rowan_cli --version)
  set_tests_properties(command_prints_its_version PROPERTIES
    PASS_REGULAR_EXPRESSION "rowan ${PROJECT_VERSION}")
endif()

if(TARGET rowan_bench)
  rowan_add_test(rowan-test-bench SOURCES bench.cpp bench_cheats.cpp)
  target_link_libraries(rowan-test-bench PRIVATE
    rowan_test_support rowan_bench_parts nlohmann_json::nlohmann_json)
  add_test(NAME bench_runs COMMAND rowan_bench spmv --scale 0.001 --repetitions 2 --batch-seconds 1e-4)
  find_package(Python3 3.10 QUIET COMPONENTS Interpreter)
  if(Python3_FOUND AND NOT CMAKE_CROSSCOMPILING)
    add_test(NAME bench_plot COMMAND Python3::Interpreter
             "${CMAKE_CURRENT_SOURCE_DIR}/bench_plot.py" $<TARGET_FILE:rowan_bench>)
  endif()
  foreach(part batch_avx2 lu_avx2 product_avx2 product_avx512 solver_avx2)
    if(TARGET rowan_bench_eigen_${part} AND CMAKE_NM AND NOT WIN32)
      add_test(NAME bench_isolation_${part}
               COMMAND "${CMAKE_COMMAND}" "-DNM=${CMAKE_NM}" -DPART=${part}
                       "-DOBJECT=$<TARGET_OBJECTS:rowan_bench_eigen_${part}>"
                       -P "${CMAKE_CURRENT_SOURCE_DIR}/isolation.cmake")
    endif()
  endforeach()
endif()
