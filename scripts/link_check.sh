# shellcheck shell=bash
# Runs the link check of test/link and the header check of test/headers on each toolchain.

link_check_preset() {
  local preset=$1 options=()
  say "link check: $preset"
  case $preset in
    gcc | clang) options=(-DROWAN_TOOLS=OFF -DROWAN_EXAMPLES=OFF -DROWAN_TESTS=OFF) ;;&
    gcc*) options+=(-DROWAN_MPI=AUTO) ;;
    clang)
      find_omp_for_clang
      options+=(-DROWAN_OMP=ON -DOpenMP_CXX_FLAGS=-fopenmp -DOpenMP_CXX_LIB_NAMES=omp
        "-DOpenMP_omp_LIBRARY=${omp_library:?}" "-DOpenMP_CXX_INCLUDE_DIR=${cache:?}/omp")
      ;;
    wine-*) need_wine ;;&
    wine-clang-cl*)
      need_clang_cl
      # Debian 12's ccache cannot cache what CMake passes to clang-cl, and only loses time.
      local -x CCACHE_DISABLE=1
      if [[ -f $WIN_SYSROOT/lib/libomp.lib ]]; then
        options=(-DROWAN_OMP=ON)
      else
        say "micromamba is absent, so clang-cl has no OpenMP runtime: that backend is NOT checked"
        options=(-DROWAN_OMP=OFF)
      fi
      ;;
  esac
  configure "$preset" "${options[@]}"
  build "$preset" all -- -k 0
  [[ $preset != wine-* ]] || start_wine
  run_tests "$preset" -j "$CMAKE_BUILD_PARALLEL_LEVEL"
}

# link_check [--full | <preset>...]
link_check() {
  local all=(gcc wine-clang-cl clang wine-mingw gcc-shared wine-clang-cl-dll wine-mingw-dll)
  local presets=("$@") preset
  [[ $# -gt 0 ]] || presets=(gcc wine-clang-cl)
  [[ $* != --full ]] || presets=("${all[@]}")
  for preset in "${presets[@]}"; do
    [[ " ${all[*]} " == *" $preset "* ]] || die "'$preset' is not --full or one of: ${all[*]}"
  done
  need_build_tools
  need python3 python3 clang++-19 clang-19 llvm-nm-19 llvm-19 ccache ccache
  for preset in "${presets[@]}"; do link_check_preset "$preset"; done
  say "link check passed: ${presets[*]}"
}
