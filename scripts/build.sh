# shellcheck shell=bash
# Configures, builds and tests a preset. Results go to build/results as JUnit files.

export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}

# configure <preset> [<CMake option>...]
configure() {
  local extra=()
  read -ra extra <<< "${ROWAN_CMAKE_ARGS:-}"
  if have ccache; then
    export CMAKE_CXX_COMPILER_LAUNCHER=ccache CMAKE_CUDA_COMPILER_LAUNCHER=ccache
    # With relative paths, the cache also serves the copies of the checkout that test/consumers builds.
    export CCACHE_BASEDIR=$PWD
  fi
  cmake --preset "$@" --no-warn-unused-cli "${extra[@]}" | sed -n '/^-- Rowan /,/^-- Conf/{/^-- Conf/!p;}'
}

# build <preset> [<target>...] [-- <Ninja option>...]
build() {
  local preset=$1
  shift
  cmake --build "build/$preset" --target "${@:-all}"
}

# run_tests <preset> [<CTest option>...]
run_tests() {
  local preset=$1 results=$PWD/build/results/$1 status=0 drive=""
  shift
  [[ $preset != wine-* ]] || drive=Z:
  rm -rf "$results"
  mkdir -p "$results"
  GTEST_OUTPUT=xml:$drive$results/ ctest --test-dir "build/$preset" --output-on-failure \
    --no-tests=error --output-junit "$results/ctest.xml" "$@" || status=$?
  if have python3; then python3 scripts/tally.py "$results" "$preset" || status=1; fi
  return "$status"
}

# run_pytest <name> <pytest argument>...
run_pytest() {
  local results=$PWD/build/results/$1
  shift
  rm -rf "$results"
  python3 -m pytest -q -ra -p no:cacheprovider --junit-xml "$results/pytest.xml" "$@"
}
