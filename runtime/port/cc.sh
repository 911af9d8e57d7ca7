#!/usr/bin/env bash
# Stands first on PATH under each C compiler's name, and adds what tracing needs to any build.
#   ASSAY_PATH        where the real compilers are
#   ASSAY_CALLS_ONLY  set to use the portable hooks
#   ASSAY_EMIT_INLINE set to define `inline` functions, which C99 leaves undefined unless inlined
#   ASSAY_PORT_LINK   a file of linker flags, one a line, for the link of ASSAY_PROGRAM alone
compiler=$(PATH=$ASSAY_PATH command -v "${0##*/}") || exit 127

arguments=() port=() previous='' output=a.out
for argument; do
  case $argument in
    # Stripping, static linking and link-time optimisation would each hide the functions.
    -s | -Wl,-s | -Wl,--strip-* | -static | -static-pie | -flto* | -pg | -gsplit-dwarf) ;;
    -finstrument-functions | -f*-prefix-map=* | -Werror) ;;
    *) arguments+=("$argument") ;;
  esac
  if [[ -n ${ASSAY_PORT_LINK-} && $previous == -o ]]; then
    case ${argument##*/} in
      "$ASSAY_PROGRAM" | "$ASSAY_PROGRAM"_t[0-9]*) mapfile -t port <"$ASSAY_PORT_LINK" ;;
    esac
  fi
  [[ $previous != -o ]] || output=$argument
  previous=$argument
done

if [[ $(readlink -f "$compiler") == *clang* ]]; then
  # Through -Xclang, so that XRay's own runtime is not linked.
  pads=(-Xclang -fxray-instrument -Xclang -fxray-instruction-threshold=1)
  quiet=(-Qunused-arguments)
else
  # -fprofile is -pg without its start-up code.
  pads=(-fprofile -mfentry -minstrument-return=nop5)
  quiet=()
fi
[[ -z ${ASSAY_CALLS_ONLY-} ]] || pads=(-finstrument-functions)
[[ -z ${ASSAY_EMIT_INLINE-} ]] || pads+=(-fgnu89-inline -Xlinker --allow-multiple-definition)
[[ $# == 1 && $1 == -* ]] && PATH=$ASSAY_PATH exec "$compiler" "$1"

PATH=$ASSAY_PATH "$compiler" "${port[@]}" "${arguments[@]}" -O0 -g -U_FORTIFY_SOURCE \
  "${pads[@]}" "${quiet[@]}" -Xlinker --build-id || exit

# Under Landlock a linker's chmod does nothing, but a copy of a program is born executable.
if [[ -f $output && ! -x $output && " $* " != *" -"[cSEM]" "* && $output != *.[od] ]]; then
  cp "$BASH" "$output.new" && cat "$output" >"$output.new" && mv "$output.new" "$output"
fi
