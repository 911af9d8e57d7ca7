#!/usr/bin/env bash
# Stands in for rustc, and adds what tracing needs. The variables are those of cc.sh.
rustc=$(PATH=$ASSAY_PATH command -v rustc) || exit 127
[[ " $* " == *.rs\ * && " $* " != *" build_script_"* ]] || exec "$rustc" "$@"

arguments=() checks=off
while (($# > 0)); do
  option=$1
  if [[ $1 == -C || $1 == --codegen ]]; then
    option=-C$2
    shift
  fi
  shift
  case $option in
    -O | -Copt-level=[!0]) optimised=1 ;;
    -Cdebug-assertions*) checks=${option#*=} stated=1 ;;
    -g | -Copt-level=* | -Cdebuginfo=* | -Cstrip=* | -Csplit-debuginfo=* | -Zinstrument-mcount) ;;
    -Clto* | -Clinker-plugin-lto* | -Cembed-bitcode=* | -Cincremental=* | -Ccodegen-units=*) ;;
    # The C that remains is linked against an archive.
    cdylib | --crate-type=cdylib) arguments+=("$option" --crate-type=staticlib) ;;
    *) arguments+=("$option") ;;
  esac
done
# Overflow wraps or panics as it would have with the user's own flags.
[[ -n ${optimised-} || -n ${stated-} ]] || checks=on
[[ $checks != -C* ]] || checks=on

pads=(-Zinstrument-xray=always)
[[ -z ${ASSAY_CALLS_ONLY-} ]] || pads=(-Zinstrument-mcount -Cforce-frame-pointers=on)

# With no passes, even `#[inline(always)]` functions stay functions.
RUSTC_BOOTSTRAP=1 exec "$rustc" "${arguments[@]}" "${pads[@]}" -Copt-level=0 \
  -Cdebuginfo=2 -Cdebug-assertions="$checks" -Cno-prepopulate-passes -Cpasses=name-anon-globals \
  -Cembed-bitcode=no -Ccodegen-units=2 -Clink-arg=-Wl,--build-id
