# Libraries that cost every program time or threads at start-up, and that few programs call.

# rowan_load_on_use(<target> <source> <name> <imported target> <file>...)
# Gives one source file of the target a library that consists of the files. A single ELF shared
# library is loaded on first use, from ROWAN_<name>_FOLDER as ROWAN_<name>_NAME, and consumers need
# not link it. Anything else is linked, and reaches them through the package and rowan.pc.
function(rowan_load_on_use target source name imported)
  set(files ${ARGN})
  list(FILTER files EXCLUDE REGEX "^-")
  list(LENGTH files count)
  set(headers "")
  if(count EQUAL 1 AND files MATCHES "\\.so[.0-9]*$" AND CMAKE_OBJDUMP)
    execute_process(COMMAND "${CMAKE_OBJDUMP}" -p "${files}" OUTPUT_VARIABLE headers ERROR_QUIET)
  endif()
  if(headers MATCHES "SONAME +([^ \n]+)")
    set(soname "${CMAKE_MATCH_1}")
    # Past Debian's alternatives, which may name another variant at run time than at build time.
    get_filename_component(folder "${files}" REALPATH)
    get_filename_component(folder "${folder}" DIRECTORY)
    set(definitions "ROWAN_${name}_NAME=\"${soname}\"" "ROWAN_${name}_FOLDER=\"${folder}\"")
    target_link_libraries(${target} PRIVATE ${CMAKE_DL_LIBS})
    # Its headers may lie apart from the toolkit's, and must then come first.
    get_property(includes TARGET ${imported} PROPERTY INTERFACE_INCLUDE_DIRECTORIES)
    list(REMOVE_ITEM includes "" ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})
    if(includes)
      list(GET includes 0 first)
      set_property(SOURCE ${source} APPEND PROPERTY INCLUDE_DIRECTORIES "${first}")
    endif()
  else()
    list(APPEND files ${name})
    list(GET files 0 file)
    get_filename_component(file "${file}" NAME)
    set(definitions "ROWAN_${name}_NAME=\"${file}\"")
    target_link_libraries(${target} PRIVATE ${imported})
  endif()
  set_property(SOURCE ${source} APPEND PROPERTY COMPILE_DEFINITIONS ${definitions})
endfunction()
