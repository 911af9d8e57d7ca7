# Builds assay.so and reads.so in the current folder. Usage: sh build.sh LEAN CC INCLUDE_FOLDER
#
# The system's C compiler is used because the one that Lean bundles has no system headers.
set -eu
lean=$1 cc=$2 include=$3
export LEAN_PATH=.

compile() { "$cc" -c -fPIC -fvisibility=hidden -I"$include" "$@"; }
# Nearly all time goes in Lean's own libraries, so optimising this code would not repay its cost.
modules() {
  for module; do
    "$lean" -o "$module.olean" -c "$module.c" "$module.lean"
    compile -O0 "$module.c"
  done
}

modules Server
modules Statements Compile &
modules Library Replay Audit
compile -O2 constants.c plugin.c fork_server.c
wait $!
"$cc" -shared ./*.o -ldl -o assay.so
"$cc" -shared -fPIC -O2 reads.c -o reads.so
find . -type f ! -name '*.so' -delete
