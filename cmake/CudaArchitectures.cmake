# Chooses and checks the GPU architectures. It runs before CUDA is enabled, because CMake's own
# compiler test fails on a wrong one with a page of output and no remedy.

# Sets <out> to the architectures of the GPUs in this machine.
function(rowan_present_architectures out)
  set(present "")
  if(NOT CMAKE_CROSSCOMPILING)
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                    OUTPUT_VARIABLE text RESULT_VARIABLE status ERROR_QUIET TIMEOUT 30)
    if(status EQUAL 0)
      string(REGEX MATCHALL "[0-9]+\\.[0-9]" present "${text}")
      string(REPLACE "." "" present "${present}")
      list(REMOVE_DUPLICATES present)
    endif()
  endif()
  set(${out} "${present}" PARENT_SCOPE)
endfunction()

# Sets CMAKE_CUDA_ARCHITECTURES, and <reason> to where it came from.
function(rowan_choose_architectures nvcc version reason)
  execute_process(COMMAND "${nvcc}" --list-gpu-arch OUTPUT_VARIABLE text)
  string(REGEX MATCHALL "[0-9]+" supported "${text}")
  list(SORT supported COMPARE NATURAL)
  list(GET supported 0 oldest)
  list(JOIN supported ", " choices)

  set(chosen "${CMAKE_CUDA_ARCHITECTURES}")
  if(chosen STREQUAL "")
    set(chosen "$ENV{CUDAARCHS}")
  endif()
  set(why "as asked")
  if(chosen STREQUAL "" OR chosen STREQUAL "native")
    rowan_present_architectures(present)
    if(chosen STREQUAL "native" AND NOT present)
      message(FATAL_ERROR "CMAKE_CUDA_ARCHITECTURES is 'native', but no GPU answers. "
                          "Unset it, or set it to some of: ${choices}.")
    endif()
    set(chosen "")
    set(why "the GPU present")
    foreach(gpu ${present})
      if(gpu LESS oldest)
        message(FATAL_ERROR "This machine's GPU has architecture ${gpu}, and CUDA ${version} starts "
          "at ${oldest}. Set CUDAToolkit_ROOT to a CUDA 12 toolkit, set CMAKE_CUDA_ARCHITECTURES "
          "to build for another GPU, or pass -DROWAN_CUDA=OFF.")
      endif()
      # For a GPU that the toolkit does not know, the driver compiles the nearest older PTX.
      foreach(candidate ${supported})
        if(candidate EQUAL gpu)
          set(best ${gpu})
        elseif(candidate LESS gpu)
          set(best ${candidate}-virtual)
        endif()
      endforeach()
      list(APPEND chosen ${best})
    endforeach()
    if(NOT present)
      set(chosen ${oldest})
      set(why "no GPU found, so the oldest, with PTX for every newer one")
    endif()
  elseif(chosen AND NOT chosen MATCHES "^all(-major)?$")
    foreach(entry ${chosen})
      if(NOT entry MATCHES "^([0-9]+)[af]?(-real|-virtual)?$" OR NOT CMAKE_MATCH_1 IN_LIST supported)
        message(FATAL_ERROR "CUDA ${version} cannot compile for architecture '${entry}'. Set "
          "CMAKE_CUDA_ARCHITECTURES to some of: ${choices}. For another GPU, set CUDAToolkit_ROOT to "
          "a toolkit that has it: CUDA 12 covers 50 to 90.")
      endif()
    endforeach()
  endif()
  set(CMAKE_CUDA_ARCHITECTURES "${chosen}" PARENT_SCOPE)
  set(${reason} "${why}" PARENT_SCOPE)
endfunction()
