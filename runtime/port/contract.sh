#!/usr/bin/env bash
# shellcheck disable=SC2154
assay_logs=$(mktemp -d) || exit
exec {assay_out}>&1 {assay_err}>&2

# Test N runs test_binaries/NAME_tN. A copy that this script made follows the program; one that a
# build made is left alone.
assay_program=$(realpath -m "$(dirname "${BASH_SOURCE[0]}")/$assay_program")
assay_copies=test_binaries/${assay_program##*/}
mkdir -p test_binaries
for ((assay_n = 1; assay_n <= assay_tests; assay_n++)); do
  rm -f flow_results/test"$assay_n"_{success,fail,trace}.log
  if [[ ! -e ${assay_copies}_t$assay_n ]] || cmp -s "${assay_copies}_t$assay_n" "$assay_copies.copied"; then
    cp -f "$assay_program" "${assay_copies}_t$assay_n"
  fi
done
cp -f "$assay_program" "$assay_copies.copied"
[[ -e $assay_tracer/libtracer.so ]] ||
  echo "There is no libtracer.so in $assay_tracer, so nothing is traced. Set ASSAY_TRACER to its folder." >&2

# assay_open_test N BINARY. The tracer makes each run of the program a run of BINARY, under the
# program's own name.
assay_open_test() {
  assay_preload=$LD_PRELOAD assay_trace=${TRACE_OUTPUT##*/}
  assay_close_test
  assay_test=$1 assay_binary=$2
  echo "Test $1 started" >&"$assay_out"
  exec >"$assay_logs/test$1.out" 2>&1
}

assay_trace_test() {
  [[ -e $assay_tracer/libtracer.so ]] || return 0
  [[ :${LD_LIBRARY_PATH-}: == *:"$assay_tracer":* ]] ||
    export LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$assay_tracer
  export LD_PRELOAD=$assay_preload TRACE_OUTPUT=$assay_home/flow_results/$assay_trace
  export TRACE_PROGRAM=$assay_program TRACE_BINARY=$assay_home/$assay_binary
}

assay_close_test() {
  ((assay_test > 0)) || return 0
  local capture=$assay_logs/test$assay_test log=$assay_home/flow_results/test$assay_test exit_code=0
  [[ ! -e $capture.failed ]] || exit_code=1
  if ((exit_code == 0)); then
    LD_PRELOAD='' command -p cp "$capture.out" "${log}_success.log"
    echo "Test $assay_test passed" >&"$assay_out"
  else
    LD_PRELOAD='' command -p cat "$capture.out" "$capture.failed" >"${log}_fail.log"
    echo "Test $assay_test failed" >&"$assay_out"
    echo "Test $assay_test failed" >&"$assay_err"
  fi
  echo "Test $assay_test ended" >&"$assay_out"
  : >"$capture.ended"
}

(
  unset failed
  eval "$assay_run"
)
for ((assay_test = 1; assay_test <= assay_tests; assay_test++)); do
  assay_capture=$assay_logs/test$assay_test
  if [[ ! -e $assay_capture.ended && ($failed == 1 || -e $assay_capture.out) ]]; then
    [[ -e $assay_capture.out ]] || echo "Test $assay_test started"
    echo "the script could not go on" | tee -a "$assay_capture.failed" >>"$assay_capture.out"
    assay_close_test
  fi
  [[ ! -e $assay_capture.failed ]] || failed=1
done
rm -rf "$assay_logs"
