# Each public header compiles alone, with more warnings than Rowan's own code gets, and beside the
# macros of <windows.h>. MinGW's <windows.h> lacks them, so they are defined here.

set(macros [[
#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))
#define small char
]])
set(languages cpp)
if(ROWAN_HAVE_CUDA)
  list(APPEND languages cu)
endif()
# nvcc takes seconds for each header, so by default it only compiles them all together.
option(ROWAN_EACH_HEADER_IN_NVCC "The header check compiles each header alone with nvcc too" OFF)
set(alone cpp)
if(ROWAN_EACH_HEADER_IN_NVCC)
  set(alone ${languages})
endif()

file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/include"
     "${PROJECT_SOURCE_DIR}/include/rowan/*.hpp")
list(REMOVE_ITEM headers rowan/eigen.hpp)  # it needs Eigen
list(APPEND headers rowan/rowan.h)
set(sources "")
set(standard "")
set(everything "")
foreach(header ${headers})
  foreach(language ${alone})
    file(CONFIGURE OUTPUT ${header}.${language} CONTENT "#include <${header}>\nvoid unused();\n")
    list(APPEND sources "${CMAKE_CURRENT_BINARY_DIR}/${header}.${language}")
  endforeach()
  file(STRINGS "${PROJECT_SOURCE_DIR}/include/${header}" lines REGEX "^#include <[a-z_]+>$")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/include/${header}")
  list(APPEND standard ${lines})
  string(APPEND everything "#include <${header}>\n")
endforeach()

# libstdc++ undefines min and max, so the standard headers go ahead of the macros.
list(REMOVE_DUPLICATES standard)
list(JOIN standard "\n" standard)
set(everything "${standard}\n${macros}${everything}")
foreach(language ${languages})
  file(CONFIGURE OUTPUT macros.${language} CONTENT "${everything}")
  list(APPEND sources "${CMAKE_CURRENT_BINARY_DIR}/macros.${language}")
endforeach()
file(CONFIGURE OUTPUT unguarded.cpp CONTENT
     "#include <limits>\n${everything}int planted = std::numeric_limits<int>::max();\n")

# A consumer's flags: none of those that Rowan's own code is compiled with.
function(rowan_add_header_check target)
  add_library(${target} OBJECT ${ARGN})
  target_link_libraries(${target} PRIVATE rowan::core)
  if(MSVC)
    set(cxx /W4 /WX)
    set(cuda -Xcompiler=/W4,/WX)
  else()
    set(cxx -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wold-style-cast -Wundef -Werror)
    set(cuda -Xcompiler=-Wall,-Wextra,-Werror)
  endif()
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${cxx}>"
                         "$<$<COMPILE_LANGUAGE:CUDA>:${cuda};-Werror=all-warnings>")
endfunction()

rowan_add_header_check(headers_alone ${sources} misuse.cpp)
add_test(NAME headers.compile_alone_and_beside_windows_macros
         COMMAND "${CMAKE_COMMAND}" --build "${PROJECT_BINARY_DIR}" --config $<CONFIG> --target headers_alone)
set_property(TEST headers.compile_alone_and_beside_windows_macros PROPERTY RESOURCE_LOCK build_folder)

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
rowan_add_header_check(headers_unguarded "${CMAKE_CURRENT_BINARY_DIR}/unguarded.cpp")
rowan_must_not_build(headers.find_an_unguarded_max "unguarded\\.cpp.*(error|C4003)" headers_unguarded)

# rowan_must_refuse(<case in misuse.cpp> <words of the message>)
function(rowan_must_refuse case words)
  rowan_add_header_check(headers_${case} misuse.cpp)
  target_compile_definitions(headers_${case} PRIVATE ${case})
  rowan_must_not_build(headers.refuse_${case} "${words}" headers_${case})
endfunction()

rowan_must_refuse(narrower_vectors "does not apply to vectors of this value type")
rowan_must_refuse(half_with_wide_indices "go with std::int32_t indices")
rowan_must_refuse(half_as_a_value "only stored and applied")
rowan_must_refuse(complex_to_real "does not convert to a real one")
rowan_must_refuse(gemm_of_integers "this needs float, double or their")
rowan_must_refuse(filling_a_const_vector "this needs float, double")
