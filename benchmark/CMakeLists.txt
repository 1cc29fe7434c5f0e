# Everything but main(), so that the tests can enter contenders of their own.
add_library(rowan_bench_parts STATIC
  generators.cpp
  host.cpp
  machine.cpp
  measure.cpp
  parallel.cpp
  peers/cusparse.cpp
  peers/eigen.cpp
  problems.cpp
  report_json.cpp
  report_table.cpp
  results.cpp
  spmv.cpp)
rowan_configure_target(rowan_bench_parts)
target_link_libraries(rowan_bench_parts PUBLIC rowan::rowan PRIVATE nlohmann_json::nlohmann_json)
set_property(SOURCE spmv.cpp PROPERTY COMPILE_DEFINITIONS "ROWAN_VERSION=\"${PROJECT_VERSION}\"")

rowan_add_program(rowan_bench OUTPUT_NAME rowan-bench SOURCES main.cpp)
target_link_libraries(rowan_bench PRIVATE rowan_bench_parts CLI11::CLI11)

# Optimising the flags and the JSON would take longer than all the rest, and gain nothing.
set_source_files_properties(main.cpp report_json.cpp PROPERTIES
  COMPILE_OPTIONS "$<IF:$<BOOL:${MSVC}>,/Od,-O0>")

if(ROWAN_HAVE_OMP)
  target_link_libraries(rowan_bench_parts PRIVATE OpenMP::OpenMP_CXX)
endif()
if(ROWAN_HAVE_CUDA)
  target_sources(rowan_bench_parts PRIVATE cuda.cpp)
  target_compile_definitions(rowan_bench_parts PRIVATE ROWAN_BENCH_CUDA)
  target_link_libraries(rowan_bench_parts PRIVATE CUDA::cudart_static)
endif()
if(ROWAN_HAVE_CUDA_VENDOR)
  target_compile_definitions(rowan_bench_parts PRIVATE ROWAN_BENCH_CUSPARSE)
  target_link_libraries(rowan_bench_parts PRIVATE CUDA::cusparse)
endif()

# rowan_add_eigen_product(<instruction set> [<compiler flag>...])
function(rowan_add_eigen_product set)
  set(target rowan_bench_eigen_${set})
  add_library(${target} OBJECT peers/eigen_product.cpp)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_compile_features(${target} PRIVATE cxx_std_17)
  # Optimised in every build type, so that the standard library's templates are inlined.
  target_compile_options(${target} PRIVATE ${ARGN} "$<$<NOT:$<BOOL:${MSVC}>>:-O3>")
  target_compile_definitions(${target} PRIVATE
    NDEBUG EIGEN_NO_IO Eigen=Eigen_${set} ROWAN_EIGEN_PRODUCT=eigen_product_${set})
  target_link_libraries(${target} PRIVATE Eigen3::Eigen $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_CXX>)
  target_sources(rowan_bench_parts PRIVATE $<TARGET_OBJECTS:${target}>)
endfunction()

if(ROWAN_HAVE_EIGEN)
  rowan_add_eigen_product(baseline)
  set(definitions "ROWAN_BENCH_EIGEN_VERSION=\"${Eigen3_VERSION}\"")
  if(NOT MSVC AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
    rowan_add_eigen_product(avx2 -mavx2 -mfma)
    rowan_add_eigen_product(avx512 -mavx512f -mavx512dq -mavx512vl -mfma)
    list(APPEND definitions ROWAN_BENCH_EIGEN_X86)
  endif()
  set_property(SOURCE peers/eigen.cpp PROPERTY COMPILE_DEFINITIONS ${definitions})
endif()

add_subdirectory(io)
