# libFuzzer targets, for `./dev fuzz`. A project of its own, since it needs clang: it compiles the
# parsers with the fuzzer's instrumentation and the sanitizers, and takes the rest of the library from
# a finished build.
cmake_minimum_required(VERSION 3.22)
project(RowanFuzz LANGUAGES CXX)

get_filename_component(root "${PROJECT_SOURCE_DIR}/../.." ABSOLUTE)
set(ROWAN_BUILD "${root}/build/release" CACHE PATH "A static build of Rowan")
find_package(ZLIB REQUIRED)
find_package(Threads REQUIRED)

set(CMAKE_CXX_STANDARD 20)
include_directories("${root}" "${root}/include")
add_compile_definitions(ROWAN_HAVE_ZLIB ROWAN_HAVE_JSON)
add_compile_options(-Wall -Wextra -Werror -gline-tables-only -fno-sanitize-recover=all
                    -fsanitize=fuzzer-no-link,address,undefined)
add_link_options(-fsanitize=fuzzer-no-link,address,undefined)

file(GLOB readers CONFIGURE_DEPENDS "${root}/core/io/*.cpp")
set(others "${root}/core/config/parse.cpp" "${root}/tools/parse.cpp" "${root}/tools/format.cpp")
add_library(parsers OBJECT ${readers} ${others})
set_target_properties(parsers PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 8)
set_property(SOURCE ${others} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)

foreach(name configuration flags matrix_file seeds)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE parsers "${ROWAN_BUILD}/lib/librowan_reference.a"
    "${ROWAN_BUILD}/lib/librowan_core.a" ZLIB::ZLIB Threads::Threads ${CMAKE_DL_LIBS})
  if(NOT name STREQUAL "seeds")
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  endif()
endforeach()
