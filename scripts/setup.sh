# shellcheck shell=bash
# Installs what ./dev needs. Whatever is not a system package goes into one cache folder.

cache=${ROWAN_CACHE_DIR:-${XDG_CACHE_HOME:-${HOME:-/tmp}/.cache}/rowan}

say() { echo "dev: $*" >&2; }
die() {
  say "$@"
  exit 2
}

# have <command> | </absolute/path> | <header in angle brackets>
have() {
  case $1 in
    /*) [[ -e $1 ]] ;;
    \<*) echo "#if !__has_include($1)"$'\n#error\n#endif' | "${CXX:-c++}" -E -x c++ - &> /dev/null ;;
    *) command -v "$1" > /dev/null ;;
  esac
}

# Sets `absent` to the packages of those pairs of <what> <package> that the machine lacks.
find_absent() {
  absent=()
  while [[ $# -gt 0 ]]; do
    have "$1" || absent+=("$2")
    shift 2
  done
}

apt_install() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
  have apt-get || return 1
  if [[ $EUID -ne 0 ]]; then
    have sudo || return 1
    apt=(sudo "${apt[@]}")
  fi
  say "installing $*"
  # One unreachable source need not matter; the installation tells.
  [[ -n ${apt_updated:-} ]] || "${apt[@]}" update >&2 || true
  apt_updated=yes
  "${apt[@]}" install -y --no-install-recommends "$@" > /dev/null
}

# need <what> <package>...
need() {
  find_absent "$@"
  [[ ${#absent[@]} -eq 0 ]] || apt_install "${absent[@]}" ||
    die "could not install ${absent[*]}. Install them (these are Debian's names) and try again."
}

# As need, for what the build can do without, or may find elsewhere. CMake's summary tells.
want() {
  find_absent "$@"
  [[ ${#absent[@]} -eq 0 ]] || apt_install "${absent[@]}" || say "going on without ${absent[*]}"
}

need_build_tools() {
  need "${CXX:-c++}" g++ cmake cmake ninja ninja-build
  want '<zlib.h>' zlib1g-dev '<CLI/CLI.hpp>' libcli11-dev '<nlohmann/json.hpp>' nlohmann-json3-dev \
    '<gtest/gtest.h>' libgtest-dev '<eigen3/Eigen/Core>' libeigen3-dev python3 python3 \
    pkg-config pkg-config '<suitesparse/amd.h>' libsuitesparse-dev '<metis.h>' libmetis-dev
  # OpenBLAS's OpenMP variant shares the executor's threads; libopenblas-dev alone brings the
  # variant with a pool of its own. One that is installed already is left as it is.
  want '<openblas_config.h>' libopenblas-openmp-dev
}

# Puts the versions in requirements.txt first on the PATH.
need_python_tools() {
  local venv=$cache/python
  if ! cmp -s scripts/requirements.txt "$venv/requirements.txt"; then
    need python3 python3
    python3 -c 'import ensurepip' 2> /dev/null || apt_install python3-venv ||
      die "could not install python3-venv"
    say "installing scripts/requirements.txt into $venv"
    python3 -m venv --clear "$venv"
    "$venv/bin/pip" install -q --disable-pip-version-check -r scripts/requirements.txt
    cp scripts/requirements.txt "$venv/"
  fi
  PATH=$venv/bin:$PATH
}

need_lint_tools() {
  need clang-format-19 clang-format-19 clang-tidy-19 clang-tidy-19 clang++-19 clang-19 \
    shellcheck shellcheck git git python3-config python3-dev
  need_python_tools
  find_omp_for_clang
  # Debian has no actionlint.
  PATH=$PATH:$cache/actionlint/bin
  if ! have actionlint && have micromamba; then
    say "installing actionlint into $cache/actionlint"
    micromamba create -q -y -p "$cache/actionlint" -c conda-forge actionlint=1.7 > /dev/null
  fi
}

# libomp-19-dev would remove the system's libomp-dev, so clang 19 borrows the one that is there.
# Sets `omp_library`, and links the header into the cache.
find_omp_for_clang() {
  compgen -G '/usr/lib/llvm-*/lib/libomp.so' > /dev/null || apt_install libomp-dev ||
    die "could not install libomp-dev"
  local libraries=(/usr/lib/llvm-*/lib/libomp.so)
  omp_library=${libraries[-1]}
  local headers=("${omp_library%/*}"/clang/*/include/omp.h)
  mkdir -p "$cache/omp"
  ln -sf "${headers[0]}" "$cache/omp/omp.h"
}

need_wine() {
  need wine wine /usr/lib/wine/wine64 wine64 /usr/src/googletest googletest \
    x86_64-w64-mingw32-g++-posix g++-mingw-w64-x86-64-posix
  export WINEPREFIX=$cache/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winedbg.exe='
  # Threads that spin between regions make the tests crawl on a busy machine.
  export OMP_WAIT_POLICY=passive
  # Wine reads file names in the locale's encoding.
  export LC_ALL=C.UTF-8
  if [[ ! -f $WINEPREFIX/ready ]]; then
    say "preparing Wine in $WINEPREFIX"
    mkdir -p "$WINEPREFIX"
    wine wineboot -i &> /dev/null
    wineserver -w
    touch "$WINEPREFIX/ready"
  fi
  # A cross compiler must see these header-only libraries, and nothing else of /usr/include.
  export WIN_HEADERS=$cache/headers
  mkdir -p "$WIN_HEADERS"
  ln -sf /usr/include/{nlohmann,CLI} "$WIN_HEADERS/"
}

# Keeps Wine's server up between tests. Its services would otherwise hold a test's output open.
start_wine() {
  wineserver -p60 &> /dev/null || true
  wine cmd /c exit &> /dev/null < /dev/null
}

need_clang_cl() {
  need clang-cl-19 clang-tools-19 lld-link-19 lld-19 dpkg-source dpkg-dev xz xz-utils \
    /usr/include/fast_float libfast-float-dev
  export WIN_SYSROOT=$cache/clang-cl
  local stamp
  stamp=$(cat cmake/windows/{make_sysroot.sh,*.cpp,charconv} | cksum)
  have micromamba && stamp+=" with OpenMP"
  if [[ $(cat "$WIN_SYSROOT/stamp" 2> /dev/null) != "$stamp" ]]; then
    say "building clang-cl's sysroot in $WIN_SYSROOT"
    bash cmake/windows/make_sysroot.sh "$WIN_SYSROOT"
    echo "$stamp" > "$WIN_SYSROOT/stamp"
  fi
}
