# The link check. docs/linking.md says what it proves.

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
find_program(ROWAN_CLANG NAMES clang++-19 clang++ REQUIRED DOC "Reads the public headers")
find_program(ROWAN_LLVM_NM NAMES llvm-nm-19 llvm-nm REQUIRED DOC "Reads ELF and COFF symbols")
set(here "${CMAKE_CURRENT_SOURCE_DIR}")
set(generated "${CMAKE_CURRENT_BINARY_DIR}")

# rowan_add_references(<target> <option of generate.py>... HEADERS <header>...)
function(rowan_add_references target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "HEADERS")
  add_custom_command(OUTPUT ${target}.cpp VERBATIM
    COMMAND "${Python3_EXECUTABLE}" "${here}/generate.py" --clang "${ROWAN_CLANG}"
            --include "${PROJECT_SOURCE_DIR}/include" --output ${target}.cpp
            ${arg_UNPARSED_ARGUMENTS} --headers ${arg_HEADERS}
    DEPENDS generate.py declarations.py ${arg_HEADERS})
  rowan_add_objects(${target} "${generated}/${target}.cpp")
endfunction()

function(rowan_add_objects target)
  add_library(${target} OBJECT ${ARGN})
  rowan_configure_target(${target})
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/include")
  target_compile_features(${target} PRIVATE cxx_std_20)
endfunction()

# rowan_add_link(<target> <object file>...): a program that has nothing but what it is given.
function(rowan_add_link target)
  add_executable(${target} $<TARGET_OBJECTS:link_main> ${ARGN})
  rowan_configure_target(${target})
  set_property(TARGET ${target} PROPERTY LINKER_LANGUAGE CXX)
  if(MSVC)
    # A reference from code that is dropped as unused must still count.
    target_link_options(${target} PRIVATE /OPT:NOREF)
  endif()
endfunction()

# rowan_must_fail(<test> <pattern> <command>...)
function(rowan_must_fail name pattern)
  add_test(NAME ${name} COMMAND "${Python3_EXECUTABLE}" "${PROJECT_SOURCE_DIR}/test/link/must_fail.py"
                                "${pattern}" ${ARGN})
endfunction()

function(rowan_must_not_build name pattern target)
  set_property(TARGET ${target} PROPERTY EXCLUDE_FROM_ALL ON)
  set_property(TARGET ${target} PROPERTY EXCLUDE_FROM_DEFAULT_BUILD ON)
  rowan_must_fail(${name} "${pattern}"
                  "${CMAKE_COMMAND}" --build "${PROJECT_BINARY_DIR}" --config $<CONFIG> --target ${target})
  set_property(TEST ${name} PROPERTY RESOURCE_LOCK build_folder)
endfunction()

get_property(libraries GLOBAL PROPERTY ROWAN_LIBRARIES)
list(REVERSE libraries)
set(files "")
set(third_party "")
set(contexts "")
set(backends "")
foreach(library ${libraries})
  list(APPEND files $<TARGET_LINKER_FILE:${library}>)
  rowan_split_links(${library} INTERFACE_LINK_LIBRARIES unused others)
  list(APPEND third_party ${others})
  get_target_property(name ${library} EXPORT_NAME)
  if(EXISTS "${PROJECT_SOURCE_DIR}/${name}/context.hpp")
    string(APPEND contexts "namespace ${name} { class Context; }\n")
    list(APPEND backends ${name}::Context)
  endif()
endforeach()
list(JOIN backends ", " backends)
file(CONFIGURE OUTPUT backends.hpp @ONLY CONTENT [[
#include "core/kernels/list.hpp"
namespace rowan::detail {
@contexts@using Backends = List<@backends@>;
}
]])

set(absent "")
foreach(backend omp cuda)
  if(NOT TARGET rowan_${backend})
    list(APPEND absent ${backend}_executor)
  elseif(NOT backends MATCHES "${backend}::")
    message(FATAL_ERROR "The link check expects ${backend}'s Context in ${backend}/context.hpp.")
  endif()
endforeach()

file(GLOB_RECURSE headers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/include/rowan/*.hpp")
list(FILTER headers EXCLUDE REGEX "/eigen\\.hpp$")  # it defines all that it declares
rowan_add_references(link_references --absent ${absent} HEADERS ${headers})
rowan_add_objects(link_main main.cpp)
set(references $<TARGET_OBJECTS:link_references>)
set(symbols "${Python3_EXECUTABLE}" "${here}/symbols.py" --nm "${ROWAN_LLVM_NM}"
            --source "${generated}/link_references.cpp" --references ${references})

if(BUILD_SHARED_LIBS)
  # The tables stay inside their backend, whose own link proves them.
  rowan_add_link(link_everything ${references})
  target_link_libraries(link_everything PRIVATE ${libraries})
else()
  rowan_add_objects(link_tables tables.cpp)
  target_include_directories(link_tables PRIVATE "${generated}")
  list(APPEND references $<TARGET_OBJECTS:link_tables>)
  list(APPEND symbols --tables $<TARGET_OBJECTS:link_tables>)

  # Given files and not targets, CMake names each archive once and in this order.
  rowan_add_link(link_everything ${references})
  target_link_libraries(link_everything PRIVATE ${files} ${third_party})
  add_dependencies(link_everything ${libraries})
  include(negative.cmake)
endif()
if(TARGET rowan_mpi)
  set(mpi_include "${PROJECT_SOURCE_DIR}/mpi/include")
  set(folders "${mpi_include}" ${MPI_CXX_INCLUDE_DIRS})
  list(TRANSFORM folders PREPEND --include=)
  rowan_add_references(link_mpi_references ${folders} --absent ${absent}
                       HEADERS ${headers} "${mpi_include}/rowan/mpi.hpp")
  target_link_libraries(link_mpi_references PRIVATE rowan::mpi)
  rowan_add_link(link_mpi $<TARGET_OBJECTS:link_mpi_references>)
  target_link_libraries(link_mpi PRIVATE rowan::mpi rowan::rowan)
endif()
add_test(NAME link.every_declaration_links COMMAND link_everything)
add_test(NAME link.symbols_are_defined_once_and_layered COMMAND ${symbols} --libraries ${files})
