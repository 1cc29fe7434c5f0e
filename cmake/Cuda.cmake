# Decides whether the CUDA backend and the vendor's libraries are built, and enables the language.

include("${CMAKE_CURRENT_LIST_DIR}/CudaArchitectures.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/RowanCudaToolkit.cmake")

rowan_option(CUDA ${ROWAN_OPTIONAL} "The CUDA backend")
rowan_option(CUDA_VENDOR AUTO "cuSPARSE, cuBLAS and cuBLASLt, with the CUDA backend")

# Sets <missing> to why nvcc cannot compile here, or to nothing. enable_language cannot be tried.
function(rowan_try_nvcc nvcc missing)
  set(${missing} "" PARENT_SCOPE)
  if(CMAKE_CUDA_COMPILER_WORKS OR EXISTS "${CMAKE_PLATFORM_INFO_DIR}/CMakeCUDACompiler.cmake")
    return()
  endif()
  if(CMAKE_GENERATOR MATCHES "Visual Studio")
    include(CheckLanguage)
    check_language(CUDA)
    if(NOT CMAKE_CUDA_COMPILER)
      set(${missing} "Visual Studio lacks the CUDA integration: install it, or pass -T cuda=FOLDER"
          PARENT_SCOPE)
    endif()
    return()
  endif()
  separate_arguments(flags NATIVE_COMMAND "${CMAKE_CUDA_FLAGS} $ENV{CUDAFLAGS}")
  if(CMAKE_CUDA_HOST_COMPILER)
    list(APPEND flags -ccbin "${CMAKE_CUDA_HOST_COMPILER}")
  endif()
  set(probe "${PROJECT_BINARY_DIR}/CMakeFiles/rowan_probe")
  file(WRITE "${probe}.cu" "#include <span>\n__global__ void probe() {}\n")
  execute_process(COMMAND "${nvcc}" -std=c++20 ${flags} -c "${probe}.cu" -o "${probe}.o"
                  RESULT_VARIABLE status OUTPUT_VARIABLE text ERROR_VARIABLE text)
  if(NOT status EQUAL 0)
    string(REGEX MATCH "[^\n;]*(error|fatal)[^\n;]*" cause "${text}")
    string(CONCAT cause "${nvcc} cannot compile C++20 with this host compiler (${cause}): "
                        "set CMAKE_CUDA_HOST_COMPILER to one that it supports")
    set(${missing} "${cause}" PARENT_SCOPE)
  endif()
endfunction()

set(rowan_missing "")
if(ROWAN_WANT_CUDA STREQUAL "AUTO" AND CMAKE_CROSSCOMPILING AND NOT CMAKE_CUDA_COMPILER)
  set(rowan_missing "a cross build needs CMAKE_CUDA_COMPILER")
elseif(ROWAN_WANT_CUDA)
  rowan_find_nvcc(ROWAN_NVCC)
  if(NOT ROWAN_NVCC)
    set(rowan_missing "nvcc was not found: install CUDA 12 or newer, or set CUDAToolkit_ROOT")
  endif()
endif()

if(ROWAN_WANT_CUDA AND NOT rowan_missing)
  rowan_nvcc_version("${ROWAN_NVCC}" ROWAN_CUDA_VERSION)
  if(ROWAN_CUDA_VERSION VERSION_LESS 12.0)
    message(FATAL_ERROR "${ROWAN_NVCC} is CUDA ${ROWAN_CUDA_VERSION}, which cannot compile C++20. "
                        "Set CUDAToolkit_ROOT to CUDA 12 or newer, or pass -DROWAN_CUDA=OFF.")
  endif()
  rowan_choose_architectures("${ROWAN_NVCC}" ${ROWAN_CUDA_VERSION} rowan_architecture_reason)
  rowan_find_cuda_runtime("${ROWAN_NVCC}" ${ROWAN_CUDA_VERSION})
  rowan_toolkit_root("${ROWAN_NVCC}" ROWAN_CUDA_ROOT)
  if(ROWAN_WANT_CUDA_VENDOR)
    rowan_find_cuda_vendor("${ROWAN_NVCC}" ${ROWAN_CUDA_VERSION} rowan_vendor_missing)
  endif()

  # Left alone, nvcc takes the g++ on the PATH, whose library may be newer than the one linked.
  if(DEFINED ENV{CUDAHOSTCXX} AND NOT CMAKE_CUDA_HOST_COMPILER)
    set(CMAKE_CUDA_HOST_COMPILER "$ENV{CUDAHOSTCXX}")
  elseif(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND NOT CMAKE_CUDA_HOST_COMPILER
         AND NOT CMAKE_CUDA_COMPILER_LOADED)
    set(CMAKE_CUDA_HOST_COMPILER "${CMAKE_CXX_COMPILER}")
  endif()
  rowan_try_nvcc("${ROWAN_NVCC}" rowan_missing)
endif()
rowan_resolve(CUDA "CUDA backend" MISSING "${rowan_missing}"
              DETAIL "${ROWAN_CUDA_VERSION}, ${ROWAN_NVCC}")

if(ROWAN_HAVE_CUDA)
  if(NOT CMAKE_GENERATOR MATCHES "Visual Studio")
    set(CMAKE_CUDA_COMPILER "${ROWAN_NVCC}" CACHE FILEPATH "The CUDA compiler")
  endif()
  # An including project's CMAKE_CXX_STANDARD reaches .cu files, and older CMakes lack this flag.
  if(CMAKE_VERSION VERSION_LESS 3.25.2)
    set(CMAKE_CUDA_STANDARD_REQUIRED OFF)
    set(CMAKE_CXX_STANDARD_REQUIRED OFF)
  endif()
  enable_language(CUDA)
  string(REGEX MATCH "^[0-9]+\\.[0-9]+" rowan_enabled_version "${CMAKE_CUDA_COMPILER_VERSION}")
  if(NOT rowan_enabled_version VERSION_EQUAL ROWAN_CUDA_VERSION)
    rowan_stop_for_mixed_cuda("${ROWAN_NVCC}" ${ROWAN_CUDA_VERSION}
      "this build folder compiles with ${rowan_enabled_version}"
      "Name one toolkit (for Visual Studio, with -T cuda=FOLDER)")
  endif()
  find_package(CUDAToolkit REQUIRED QUIET)

  list(JOIN CMAKE_CUDA_ARCHITECTURES ", " rowan_architectures)
  rowan_summarize("  architectures" "${rowan_architectures} (${rowan_architecture_reason})")
  rowan_resolve(CUDA_VENDOR "  cuSPARSE, cuBLAS" MISSING "${rowan_vendor_missing}"
                DETAIL "${CUDA_cublas_LIBRARY}")
  if(ROWAN_HAVE_CUDA_VENDOR)
    rowan_import_cuda_vendor()
  endif()
elseif(ROWAN_WANT_CUDA_VENDOR STREQUAL "ON")
  rowan_resolve(CUDA_VENDOR "  cuSPARSE, cuBLAS" MISSING "the CUDA backend is not built")
endif()
