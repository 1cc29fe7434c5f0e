# Finds one CUDA toolkit and checks that its parts belong together. Both the build and the
# installed package use it: CMake's own search takes each library from wherever it sees one first.

# Sets <out> to "major.minor" of an nvcc.
function(rowan_nvcc_version nvcc out)
  execute_process(COMMAND "${nvcc}" --version OUTPUT_VARIABLE text ERROR_VARIABLE text)
  if(NOT text MATCHES "release ([0-9]+\\.[0-9]+)")
    message(FATAL_ERROR "'${nvcc} --version' names no release. Rowan compiles CUDA with nvcc: set "
                        "CUDAToolkit_ROOT to a CUDA toolkit, or pass -DROWAN_CUDA=OFF.\n${text}")
  endif()
  set(${out} ${CMAKE_MATCH_1} PARENT_SCOPE)
endfunction()

# rowan_find_nvcc(<out> [<preferred toolkit>])
# What the user named comes first, then the preferred toolkit, then what the machine has.
function(rowan_find_nvcc out)
  set(compiler "${CMAKE_CUDA_COMPILER}")
  if(NOT compiler)
    set(compiler "$ENV{CUDACXX}")
  endif()
  if(compiler)
    get_filename_component(program "${compiler}" PROGRAM PROGRAM_ARGS unused)
    if(NOT program)
      message(FATAL_ERROR "The CUDA compiler '${compiler}' does not exist. "
                          "Correct CMAKE_CUDA_COMPILER or CUDACXX.")
    endif()
    set(compiler "${program}")
  endif()

  set(root "${CUDAToolkit_ROOT}")
  if(NOT root)
    file(TO_CMAKE_PATH "$ENV{CUDAToolkit_ROOT}" root)
  endif()
  if(root)
    find_program(rowan_nvcc nvcc PATHS "${root}" PATH_SUFFIXES bin NO_DEFAULT_PATH NO_CACHE)
    if(NOT rowan_nvcc)
      message(FATAL_ERROR "CUDAToolkit_ROOT is ${root}, which has no bin/nvcc. "
                          "Set it to the folder of a CUDA toolkit, or unset it.")
    endif()
  endif()

  if(compiler AND root)
    rowan_nvcc_version("${compiler}" compiler_version)
    rowan_nvcc_version("${rowan_nvcc}" root_version)
    if(NOT compiler_version VERSION_EQUAL root_version)
      message(FATAL_ERROR "Two CUDA toolkits are mixed: the compiler ${compiler} is "
        "${compiler_version}, but CUDAToolkit_ROOT (${root}) is ${root_version}. Set "
        "CUDAToolkit_ROOT alone, without CMAKE_CUDA_COMPILER or CUDACXX, in a new build folder.")
    endif()
  endif()
  if(compiler)
    set(${out} "${compiler}" PARENT_SCOPE)
    return()
  endif()

  file(TO_CMAKE_PATH "$ENV{CUDA_PATH}" cuda_path)
  file(GLOB versioned /usr/local/cuda-*)
  list(SORT versioned COMPARE NATURAL ORDER DESCENDING)
  find_program(rowan_nvcc nvcc HINTS ${ARGN} ${CUDA_PATH} ${cuda_path}
               PATHS /usr/local/cuda /opt/cuda ${versioned} PATH_SUFFIXES bin NO_CACHE)
  set(${out} "${rowan_nvcc}" PARENT_SCOPE)
endfunction()

# Sets <out> to the number that a header defines as <macro>, or to nothing.
function(rowan_header_number header macro out)
  set(line "")
  if(EXISTS "${header}")
    file(STRINGS "${header}" line REGEX "^# *define +${macro} +[0-9]+" LIMIT_COUNT 1)
  endif()
  string(REGEX REPLACE "^.*${macro} +([0-9]+).*$" "\\1" number "${line}")
  set(${out} "${number}" PARENT_SCOPE)
endfunction()

# Sets <out> to the folder of an nvcc's toolkit. nvcc may be a link or a wrapper script.
function(rowan_toolkit_root nvcc out)
  get_filename_component(real "${nvcc}" REALPATH)
  get_filename_component(root "${real}/../.." ABSOLUTE)
  if(NOT EXISTS "${root}/include/cuda_runtime_api.h")
    execute_process(COMMAND "${nvcc}" -v no-such-file OUTPUT_QUIET ERROR_VARIABLE text)
    if(text MATCHES "#\\$ TOP=([^\r\n]+)")
      get_filename_component(root "${CMAKE_MATCH_1}" ABSOLUTE)
    endif()
  endif()
  set(${out} "${root}" PARENT_SCOPE)
endfunction()

# Looks for a header and a library under the given folders and nowhere else, and caches both.
# The library's variable is the one that FindCUDAToolkit reads.
function(rowan_find_cuda_part library header)
  set(target "targets/${CMAKE_SYSTEM_PROCESSOR}-linux")
  find_path(ROWAN_${library}_INCLUDE_DIR ${header} PATHS ${ARGN}
            PATH_SUFFIXES include ${target}/include NO_DEFAULT_PATH)
  find_library(CUDA_${library}_LIBRARY ${library} PATHS ${ARGN} NO_DEFAULT_PATH
               PATH_SUFFIXES lib64 lib/x64 lib/${CMAKE_LIBRARY_ARCHITECTURE} lib ${target}/lib)
  mark_as_advanced(ROWAN_${library}_INCLUDE_DIR CUDA_${library}_LIBRARY)
endfunction()

function(rowan_stop_for_mixed_cuda nvcc version part remedy)
  message(FATAL_ERROR "Two CUDA toolkits are mixed: ${nvcc} is ${version}, but ${part}. "
                      "${remedy}, and configure in a new build folder.")
endfunction()

# Checks the runtime of an nvcc's toolkit, and keeps FindCUDAToolkit to it.
function(rowan_find_cuda_runtime nvcc version)
  rowan_toolkit_root("${nvcc}" root)
  rowan_find_cuda_part(cudart_static cuda_runtime_api.h "${root}")
  if(NOT ROWAN_cudart_static_INCLUDE_DIR OR NOT CUDA_cudart_static_LIBRARY)
    message(FATAL_ERROR "The CUDA toolkit in ${root} lacks the runtime's headers or its static "
                        "library. Install the whole toolkit, or pass -DROWAN_CUDA=OFF.")
  endif()
  set(header "${ROWAN_cudart_static_INCLUDE_DIR}/cuda_runtime_api.h")
  rowan_header_number("${header}" CUDART_VERSION number)
  math(EXPR major "0${number} / 1000")
  math(EXPR minor "0${number} % 1000 / 10")
  if(NOT version VERSION_EQUAL ${major}.${minor})
    rowan_stop_for_mixed_cuda("${nvcc}" ${version} "${header} is ${major}.${minor}"
                              "Set CUDAToolkit_ROOT to one complete toolkit")
  endif()
  get_filename_component(folder "${CUDA_cudart_static_LIBRARY}" DIRECTORY)
  find_library(CUDA_CUDART NAMES cudart cudart_static PATHS "${folder}" NO_DEFAULT_PATH)
endfunction()

# Finds cuBLAS, cuBLASLt and cuSPARSE for an nvcc. Sets <missing> to what is not there and the
# remedy, or to nothing. Call rowan_import_cuda_vendor once the CUDA:: targets exist.
function(rowan_find_cuda_vendor nvcc version missing)
  rowan_toolkit_root("${nvcc}" root)
  set(cublas_path "${CUBLAS_PATH}")
  if(NOT cublas_path)
    file(TO_CMAKE_PATH "$ENV{CUBLAS_PATH}" cublas_path)
  endif()
  # NVIDIA's HPC SDK keeps them in math_libs/, beside the toolkit.
  set(folders "${root}" "${root}/../../math_libs/${version}" "${root}/../../math_libs")
  set(cublas_folders ${folders})
  if(cublas_path)
    set(cublas_folders "${cublas_path}")
  endif()
  if(DEFINED CACHE{ROWAN_CUBLAS_PATH_USED} AND cublas_path
     AND NOT cublas_path STREQUAL ROWAN_CUBLAS_PATH_USED)
    foreach(library cublas cublasLt)
      unset(CUDA_${library}_LIBRARY CACHE)
      unset(ROWAN_${library}_INCLUDE_DIR CACHE)
    endforeach()
  endif()
  set(ROWAN_CUBLAS_PATH_USED "${cublas_path}" CACHE INTERNAL "")
  rowan_find_cuda_part(cublas cublas_v2.h ${cublas_folders})
  rowan_find_cuda_part(cublasLt cublasLt.h ${cublas_folders})
  rowan_find_cuda_part(cusparse cusparse.h ${folders} ${cublas_path})

  set(absent "")
  foreach(library cublas cublasLt cusparse)
    if(NOT ROWAN_${library}_INCLUDE_DIR OR NOT CUDA_${library}_LIBRARY)
      list(APPEND absent ${library})
    endif()
  endforeach()
  if(cublas_path AND absent MATCHES "cublas")
    message(FATAL_ERROR "CUBLAS_PATH is ${cublas_path}, which lacks the headers or libraries of "
      "cuBLAS and cuBLASLt. Set it to the folder that holds their include/ and lib/, or unset it.")
  endif()
  set(${missing} "" PARENT_SCOPE)
  if(absent)
    list(JOIN absent ", " absent)
    set(${missing} "${root} lacks ${absent}: install them there, or set CUBLAS_PATH" PARENT_SCOPE)
    return()
  endif()

  string(REGEX MATCH "^[0-9]+" major ${version})
  set(remedy "Set CUBLAS_PATH to libraries for CUDA ${major} or unset it")
  rowan_header_number("${ROWAN_cublas_INCLUDE_DIR}/cublas_api.h" CUBLAS_VER_MAJOR cublas_major)
  if(NOT cublas_major EQUAL major)
    rowan_stop_for_mixed_cuda("${nvcc}" ${version}
      "the cuBLAS in ${ROWAN_cublas_INCLUDE_DIR} is for CUDA ${cublas_major}" "${remedy}")
  endif()
  foreach(library cublas cublasLt)
    get_filename_component(file "${CUDA_${library}_LIBRARY}" REALPATH)
    if(file MATCHES "\\.so\\.([0-9]+)[.0-9]*$" AND NOT CMAKE_MATCH_1 EQUAL major)
      rowan_stop_for_mixed_cuda("${nvcc}" ${version} "${file} is for CUDA ${CMAKE_MATCH_1}" "${remedy}")
    endif()
  endforeach()
  # cuSPARSE has its own numbers: CUDA 12 ships 12.0 to 12.5, and CUDA 13 starts at 12.6.
  rowan_header_number("${ROWAN_cusparse_INCLUDE_DIR}/cusparse.h" CUSPARSE_VER_MAJOR first)
  rowan_header_number("${ROWAN_cusparse_INCLUDE_DIR}/cusparse.h" CUSPARSE_VER_MINOR second)
  set(cusparse ${first}.${second})
  if(cusparse VERSION_LESS 12 OR (major GREATER 12 AND cusparse VERSION_LESS 12.6)
     OR (major EQUAL 12 AND cusparse VERSION_GREATER_EQUAL 12.6))
    rowan_stop_for_mixed_cuda("${nvcc}" ${version}
      "the cuSPARSE in ${ROWAN_cusparse_INCLUDE_DIR} is ${cusparse}, from another CUDA" "${remedy}")
  endif()
endfunction()

# FindCUDAToolkit takes the libraries found above, but assumes that their headers are the toolkit's.
function(rowan_import_cuda_vendor)
  foreach(library cublas cublasLt cusparse)
    if(NOT TARGET CUDA::${library})
      add_library(CUDA::${library} UNKNOWN IMPORTED)
      set_property(TARGET CUDA::${library} PROPERTY IMPORTED_LOCATION "${CUDA_${library}_LIBRARY}")
    endif()
    target_include_directories(CUDA::${library} SYSTEM BEFORE INTERFACE
                               "${ROWAN_${library}_INCLUDE_DIR}")
  endforeach()
endfunction()
