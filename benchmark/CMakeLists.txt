# Everything but main(), so that the tests can enter contenders of their own.
add_library(rowan_bench_parts STATIC
  auto.cpp
  batch.cpp
  cholesky.cpp
  commands.cpp
  diffusion.cpp
  expected.cpp
  formats.cpp
  gemm.cpp
  generators.cpp
  host.cpp
  incomplete.cpp
  io.cpp
  lu.cpp
  machine.cpp
  measure.cpp
  multigrid.cpp
  parallel.cpp
  peers/absent.cpp
  problems.cpp
  product.cpp
  report_json.cpp
  report_table.cpp
  results.cpp
  solution.cpp
  solve.cpp
  solve_parts.cpp
  solve_task.cpp
  spgemm.cpp
  spgemm_task.cpp
  spmm.cpp
  spmv.cpp
  structure.cpp
  textbook.cpp
  track.cpp)
rowan_configure_target(rowan_bench_parts)
rowan_unite(rowan_bench_parts "peers/")
target_link_libraries(rowan_bench_parts PUBLIC rowan::rowan PRIVATE nlohmann_json::nlohmann_json)
set_property(SOURCE track.cpp PROPERTY COMPILE_DEFINITIONS "ROWAN_VERSION=\"${PROJECT_VERSION}\"")

rowan_add_program(rowan_bench OUTPUT_NAME rowan-bench SOURCES main.cpp)
target_link_libraries(rowan_bench PRIVATE rowan_bench_parts CLI11::CLI11)

# These have no loop over a matrix, and optimising them would take longer than all the rest.
set_source_files_properties(
  auto.cpp commands.cpp formats.cpp io.cpp machine.cpp main.cpp multigrid.cpp peers/absent.cpp
  problems.cpp report_json.cpp report_table.cpp results.cpp solve.cpp solve_parts.cpp spgemm.cpp spmm.cpp spmv.cpp
  PROPERTIES COMPILE_OPTIONS "$<IF:$<BOOL:${MSVC}>,/Od,-O0>")
set_property(SOURCE lu.cpp PROPERTY COMPILE_OPTIONS "$<IF:$<BOOL:${MSVC}>,/Od,-O0>")

if(ROWAN_HAVE_OMP)
  target_link_libraries(rowan_bench_parts PRIVATE OpenMP::OpenMP_CXX)
endif()
if(ROWAN_HAVE_CUDA)
  target_sources(rowan_bench_parts PRIVATE cuda.cpp elements.cu)
  target_compile_definitions(rowan_bench_parts PRIVATE ROWAN_BENCH_CUDA)
  target_link_libraries(rowan_bench_parts PRIVATE CUDA::cudart_static)
endif()

include(peers/Peers.cmake)
add_subdirectory(io)
add_subdirectory(iterations)
if(ROWAN_HAVE_MPI)
  add_subdirectory(mpi)
endif()
