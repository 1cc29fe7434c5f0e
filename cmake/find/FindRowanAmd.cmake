# SuiteSparse's AMD, as the target RowanAmd::amd. Before version 7 it installs no CMake files.

find_path(RowanAmd_INCLUDE_DIR amd.h PATH_SUFFIXES suitesparse)
find_library(RowanAmd_LIBRARY amd)
include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(RowanAmd REQUIRED_VARS RowanAmd_LIBRARY RowanAmd_INCLUDE_DIR)

if(RowanAmd_FOUND)
  set(RowanAmd_LIBRARIES "${RowanAmd_LIBRARY}")
  # An archive does not bring what it depends on.
  if(NOT RowanAmd_LIBRARY MATCHES "\\.so[.0-9]*$")
    find_library(RowanAmd_CONFIG_LIBRARY suitesparseconfig)
    if(RowanAmd_CONFIG_LIBRARY)
      list(APPEND RowanAmd_LIBRARIES "${RowanAmd_CONFIG_LIBRARY}")
    endif()
  endif()
  if(NOT TARGET RowanAmd::amd)
    add_library(RowanAmd::amd INTERFACE IMPORTED)
    target_include_directories(RowanAmd::amd INTERFACE "${RowanAmd_INCLUDE_DIR}")
    target_link_libraries(RowanAmd::amd INTERFACE ${RowanAmd_LIBRARIES})
  endif()
endif()
