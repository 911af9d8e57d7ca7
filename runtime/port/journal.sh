#!/usr/bin/env bash
# Runs the steps for assay itself, and leaves each test's output, trace and counters in assay_logs.
# shellcheck disable=SC2154
assay_logs=$ASSAY_LOGS

assay_open_test() {
  assay_close_test
  assay_test=$1
  exec >"$assay_logs/test$1.log" 2>&1
  export TRACE_OUTPUT=$assay_logs/test$1_trace.log
}

assay_close_test() { : >"$assay_logs/test$assay_test.ended"; }

assay_save_counters() {
  local assay_name
  for assay_name; do
    printf '%s=%.20q\n' "$assay_name" "${!assay_name-}"
  done >"$assay_logs/test$assay_test.counters"
}

(eval "$assay_run")
