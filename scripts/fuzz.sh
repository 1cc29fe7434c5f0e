# shellcheck shell=bash
# Builds the libFuzzer targets of test/fuzz, and runs each parser from its seeds.

# fuzz [<seconds for each parser>]
fuzz() {
  # Without a time it is the same short run every time. A long one goes on from what earlier ones found.
  local folder=$PWD/build/fuzz limit=(-seed=1 -runs=10000) corpus=short parser target status=0
  if [[ $# -gt 0 ]]; then
    [[ $# -eq 1 && $1 =~ ^[1-9][0-9]*$ ]] || die "fuzz takes the seconds for each parser"
    limit=("-max_total_time=$1")
    corpus=long
  fi
  need_build_tools
  need clang++-19 clang-19 /usr/lib/llvm-19/lib/clang/19/lib/linux libclang-rt-19-dev
  configure release > /dev/null
  build release rowan_reference rowan_core
  cmake -S test/fuzz -B "$folder" -G Ninja -DCMAKE_CXX_COMPILER=clang++-19 > /dev/null
  build fuzz
  rm -rf "$folder/short"
  mkdir -p "$folder/$corpus"
  cd "$folder/$corpus" || return
  ../seeds
  for parser in *; do
    target=$parser
    [[ -x ../$target ]] || target=matrix_file
    if "../$target" "${limit[@]}" -max_len=1024 -timeout=20 -artifact_prefix="$folder/" "$parser" \
      2> "../$parser.log"; then
      say "$parser: $(tail -1 "../$parser.log")"
    else
      tail -40 "../$parser.log"
      status=1
    fi
  done
  return "$status"
}
