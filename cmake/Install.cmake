# The installed package: headers, libraries, files for find_package and pkg-config, and CPack.

include(CMakePackageConfigHelpers)
include("${CMAKE_CURRENT_LIST_DIR}/PkgConfig.cmake")

set(rowan_package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/Rowan")
set(rowan_generated "${PROJECT_BINARY_DIR}/package")
install(DIRECTORY "${PROJECT_SOURCE_DIR}/include/rowan" TYPE INCLUDE)

# Each library is a component with a file of its own, so that a consumer of one backend needs
# nothing that another depends on.
set(ROWAN_COMPONENTS "")
set(ROWAN_COMPONENT_NEEDS "")
get_property(rowan_libraries GLOBAL PROPERTY ROWAN_LIBRARIES)
get_property(rowan_add_ons GLOBAL PROPERTY ROWAN_ADD_ONS)
set(ROWAN_USUAL_COMPONENTS "")
foreach(target ${rowan_libraries} ${rowan_add_ons})
  get_target_property(name ${target} EXPORT_NAME)
  if(target IN_LIST rowan_libraries)
    list(APPEND ROWAN_USUAL_COMPONENTS ${name})
  endif()
  install(TARGETS ${target} EXPORT rowan-${name})
  install(EXPORT rowan-${name} NAMESPACE rowan:: DESTINATION "${rowan_package_dir}")

  rowan_split_links(${target} INTERFACE_LINK_LIBRARIES own others)
  set(components "")
  foreach(library ${own})
    get_target_property(component ${library} EXPORT_NAME)
    list(APPEND components ${component})
  endforeach()
  set(searches "")
  foreach(library ${others})
    if(library MATCHES "^CUDA::(cublas|cusparse)")
      list(APPEND searches CUDA CUDA_VENDOR)
    elseif(library MATCHES "^CUDA::")
      list(APPEND searches CUDA)
    elseif(library MATCHES "^([^:]+)::")
      if(NOT ROWAN_SEARCH_${CMAKE_MATCH_1})
        message(FATAL_ERROR "${target} links ${library}, which the installed package cannot find. "
          "Declare it with rowan_dependency, or, if it is header-only, link it as BUILD_INTERFACE.")
      endif()
      list(APPEND searches "${ROWAN_SEARCH_${CMAKE_MATCH_1}}")
    endif()
  endforeach()
  list(REMOVE_DUPLICATES searches)
  list(APPEND ROWAN_COMPONENTS ${name})
  string(APPEND ROWAN_COMPONENT_NEEDS "set(_rowan_${name}_components \"${components}\")\n"
                                      "set(_rowan_${name}_searches \"${searches}\")\n")
endforeach()

configure_package_config_file("${CMAKE_CURRENT_LIST_DIR}/RowanConfig.cmake.in"
  "${rowan_generated}/RowanConfig.cmake" INSTALL_DESTINATION "${rowan_package_dir}"
  PATH_VARS CMAKE_INSTALL_INCLUDEDIR NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file("${rowan_generated}/RowanConfigVersion.cmake"
  COMPATIBILITY SameMajorVersion)
file(GLOB rowan_find_modules "${CMAKE_CURRENT_LIST_DIR}/find/*.cmake")
install(FILES "${rowan_generated}/RowanConfig.cmake" "${rowan_generated}/RowanConfigVersion.cmake"
              "${CMAKE_CURRENT_LIST_DIR}/RowanCudaToolkit.cmake" ${rowan_find_modules}
        DESTINATION "${rowan_package_dir}")

if(NOT MSVC)
  rowan_write_pkg_config("${rowan_generated}/rowan.pc")
  install(FILES "${rowan_generated}/rowan.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endif()

if(ROWAN_HAVE_MPI)
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/mpi/include/rowan" TYPE INCLUDE)
  configure_file("${CMAKE_CURRENT_LIST_DIR}/rowan-mpi.pc.in" "${rowan_generated}/rowan-mpi.pc" @ONLY)
  install(FILES "${rowan_generated}/rowan-mpi.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endif()

if(PROJECT_IS_TOP_LEVEL)
  if(WIN32)
    set(CPACK_GENERATOR ZIP)
  else()
    set(CPACK_GENERATOR TGZ)
  endif()
  set(CPACK_PACKAGE_NAME rowan)
  set(CPACK_PACKAGE_CONTACT "The Rowan project" CACHE STRING "The maintainer that a .deb names")
  set(CPACK_SOURCE_IGNORE_FILES "/\\\\.git/" "/build/")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
  # A program that links the archives needs these. CUDA comes from outside Debian's packages.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6, libstdc++6")
  if(ROWAN_HAVE_ZLIB)
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", zlib1g-dev")
  endif()
  if(ROWAN_HAVE_OMP AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libgomp1")
  elseif(ROWAN_HAVE_OMP)
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libomp-dev")
  endif()
  if(ROWAN_HAVE_BLAS AND BLAS_LIBRARIES MATCHES "openblas")
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libopenblas0-openmp | libopenblas0")
  endif()
  include(CPack)
endif()
