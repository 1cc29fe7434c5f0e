# The three kinds of target: a library, a program and a test.

get_filename_component(rowan_default "${PROJECT_SOURCE_DIR}/../shared" ABSOLUTE)
set(ROWAN_SHARED_DATA_DIR "${rowan_default}" CACHE PATH "The folder with the tests' matrices/ and formats/")

# What every target that Rowan compiles has in common. None of it reaches a consumer.
function(rowan_configure_target target)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}")
  set_target_properties(${target} PROPERTIES
    CXX_EXTENSIONS OFF
    CXX_SCAN_FOR_MODULES OFF
    # The runtime is linked as CUDA::cudart_static, so that a consumer needs no CUDA language.
    CUDA_RUNTIME_LIBRARY None
    # Installed files find the CUDA libraries where the build found them.
    INSTALL_RPATH_USE_LINK_PATH ON)
  if(BUILD_SHARED_LIBS AND NOT DEFINED CMAKE_INSTALL_RPATH)
    file(RELATIVE_PATH up "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
    set_property(TARGET ${target} PROPERTY INSTALL_RPATH "$ORIGIN" "$ORIGIN/${up}")
  endif()
  if(PROJECT_IS_TOP_LEVEL)
    set_target_properties(${target} PROPERTIES
      ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib"
      LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib"
      RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  endif()

  if(MSVC)
    set(host /W3 /bigobj /utf-8 /Zc:__cplusplus)
    set(cxx /permissive-)
    if(CMAKE_CXX_COMPILER_ID STREQUAL "MSVC")
      list(APPEND host /Zc:preprocessor)
    else()
      list(APPEND cxx -Wmismatched-tags)
    endif()
    set(werror /WX)
    target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
  else()
    set(host -Wall -Wextra)
    # The Microsoft ABI mangles `class` and `struct` differently.
    set(cxx -Wpedantic -Wmismatched-tags)
    set(werror -Werror)
  endif()
  set(cuda "")
  if(ROWAN_WERROR)
    list(APPEND host ${werror})
    list(APPEND cuda -Werror=all-warnings)
  endif()
  if(ROWAN_SANITIZE)
    list(APPEND cxx -fsanitize=${ROWAN_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_link_options(${target} PUBLIC -fsanitize=${ROWAN_SANITIZE})
  endif()
  list(APPEND cxx ${host})
  list(TRANSFORM host PREPEND -Xcompiler=)
  list(APPEND cuda ${host})
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:${cxx}>" "$<$<COMPILE_LANGUAGE:CUDA>:${cuda}>")
endfunction()

# rowan_add_library(<name> [ADD_ON] SOURCES <file>...)
# Makes rowan_<name> (or just rowan), known to consumers as rowan::<name>. They get an add-on, and
# need what it depends on, only if they name it.
function(rowan_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "ADD_ON" "" "SOURCES")
  set(target rowan_${name})
  if(name STREQUAL "rowan")
    set(target rowan)
  endif()
  add_library(${target} ${arg_SOURCES})
  add_library(rowan::${name} ALIAS ${target})
  rowan_configure_target(${target})
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name}
    POSITION_INDEPENDENT_CODE ON
    CXX_VISIBILITY_PRESET hidden
    CUDA_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON
    # Compatibility is promised for source only, so each release has its own binary name.
    VERSION ${PROJECT_VERSION})
  target_include_directories(${target} PUBLIC
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
    "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
  target_compile_features(${target} PUBLIC cxx_std_20)
  # cxx_std_20 does not reach .cu files, and CMake before 3.25.2 does not know nvcc's flag.
  target_compile_options(${target} PUBLIC "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:-std=c++20>")
  if(BUILD_SHARED_LIBS)
    target_compile_definitions(${target} PRIVATE ROWAN_BUILDING_SHARED)
    if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT ROWAN_SANITIZE)
      # As on Windows, a symbol that is not exported fails here, and not in a user's program.
      target_link_options(${target} PRIVATE LINKER:--no-undefined)
    endif()
  endif()
  if(arg_ADD_ON)
    set_property(GLOBAL APPEND PROPERTY ROWAN_ADD_ONS ${target})
  else()
    set_property(GLOBAL APPEND PROPERTY ROWAN_LIBRARIES ${target})
  endif()
endfunction()

# rowan_optimize_less(<target> <level> <pattern> [<exception>])
# Lowers a release build's -O3 for the sources that match, where it costs build time and gains nothing.
function(rowan_optimize_less target level pattern)
  get_target_property(files ${target} SOURCES)
  list(FILTER files INCLUDE REGEX "${pattern}")
  if(ARGN)
    list(FILTER files EXCLUDE REGEX "${ARGN}")
  endif()
  if(NOT MSVC)
    set_property(SOURCE ${files} APPEND PROPERTY COMPILE_OPTIONS "$<$<CONFIG:Release>:-O${level}>")
  endif()
endfunction()

# Splits a target's LINK_LIBRARIES or INTERFACE_LINK_LIBRARIES into Rowan's libraries and the rest.
function(rowan_split_links target property own_out others_out)
  get_property(libraries GLOBAL PROPERTY ROWAN_LIBRARIES)
  get_property(items TARGET ${target} PROPERTY ${property})
  set(own "")
  set(others "")
  foreach(item ${items})
    string(REGEX REPLACE "^\\$<LINK_ONLY:(.*)>$" "\\1" item "${item}")
    if(TARGET "${item}")
      get_property(original TARGET ${item} PROPERTY ALIASED_TARGET)
      if(original)
        set(item ${original})
      endif()
    endif()
    if(item IN_LIST libraries)
      list(APPEND own ${item})
    elseif(NOT item MATCHES "^(\\$<|::@)")
      list(APPEND others "${item}")
    endif()
  endforeach()
  set(${own_out} "${own}" PARENT_SCOPE)
  set(${others_out} "${others}" PARENT_SCOPE)
endfunction()

# rowan_add_program(<target> [INSTALL] [OUTPUT_NAME <name>] SOURCES <file>...)
function(rowan_add_program target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "INSTALL" "OUTPUT_NAME" "SOURCES")
  add_executable(${target} ${arg_SOURCES})
  rowan_configure_target(${target})
  target_link_libraries(${target} PRIVATE rowan::rowan)
  if(arg_OUTPUT_NAME)
    # On Windows, rowan.exe must not take the library's rowan.lib and rowan.pdb.
    set_target_properties(${target} PROPERTIES
      RUNTIME_OUTPUT_NAME ${arg_OUTPUT_NAME} PDB_NAME ${target})
  endif()
  if(arg_INSTALL AND ROWAN_INSTALL)
    install(TARGETS ${target})
  endif()
endfunction()

# The time goes into compiling a test's own code, not into running it.
function(rowan_compile_quickly target)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:$<IF:$<BOOL:${MSVC}>,/Od,-O0>>")
  if(ROWAN_SANITIZE)
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-sanitize=undefined>)
  endif()
  rowan_unite(${target})
endfunction()

# rowan_add_test(<target> SOURCES <file>...)
# A GoogleTest program, which is one test to CTest: starting a GPU or Wine for each case is slow.
function(rowan_add_test target)
  rowan_add_program(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE GTest::gtest_main)
  if(TARGET GTest::gmock)
    target_link_libraries(${target} PRIVATE GTest::gmock)
  endif()
  target_compile_definitions(${target} PRIVATE "ROWAN_SHARED_DATA_DIR=\"${ROWAN_SHARED_DATA_DIR}\"")
  rowan_compile_quickly(${target})
  add_test(NAME ${target} COMMAND ${target})
  set_tests_properties(${target} PROPERTIES TIMEOUT 900 LABELS unit
    # Tests run side by side, and a thread that spins takes the core that its partner needs.
    ENVIRONMENT OMP_WAIT_POLICY=passive)
endfunction()
