# METIS 5, as the target RowanMetis::metis.

find_path(RowanMetis_INCLUDE_DIR metis.h)
find_library(RowanMetis_LIBRARY metis)
include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(RowanMetis REQUIRED_VARS RowanMetis_LIBRARY RowanMetis_INCLUDE_DIR)

if(RowanMetis_FOUND)
  set(RowanMetis_LIBRARIES "${RowanMetis_LIBRARY}")
  # From 5.2 on, an archive needs GKlib beside it.
  if(NOT RowanMetis_LIBRARY MATCHES "\\.so[.0-9]*$")
    find_library(RowanMetis_GKLIB_LIBRARY GKlib)
    if(RowanMetis_GKLIB_LIBRARY)
      list(APPEND RowanMetis_LIBRARIES "${RowanMetis_GKLIB_LIBRARY}")
    endif()
  endif()
  if(NOT TARGET RowanMetis::metis)
    add_library(RowanMetis::metis INTERFACE IMPORTED)
    target_include_directories(RowanMetis::metis INTERFACE "${RowanMetis_INCLUDE_DIR}")
    target_link_libraries(RowanMetis::metis INTERFACE ${RowanMetis_LIBRARIES})
  endif()
endif()
