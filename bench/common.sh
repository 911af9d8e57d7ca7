#!/usr/bin/env bash
# Shared by the benchmarks: a scratch folder with a cache of its own, and timing.
set -euo pipefail

assay=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")/../build/release/bin/assay")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export assay XDG_CACHE_HOME=$work/cache XDG_CONFIG_HOME=$work/config

rounds() { seq "${ROUNDS:-3}"; }

# measure NAME COMMAND...: adds one run's seconds, and its largest process's KiB, to NAME's record.
# Status 1 is a finding, which real work may have. With clock=cpu, the seconds are of CPU time.
measure() {
  local name=$1 start=$EPOCHREALTIME status=0
  shift
  /usr/bin/time --quiet --format '%M %U %S' --output "$work/peak" "$@" >"$work/output" 2>&1 || status=$?
  awk -v start="$start" -v end="$EPOCHREALTIME" -v clock="${clock-wall}" \
    '{ print clock == "cpu" ? $2 + $3 : end - start, $1 }' "$work/peak" >>"$work/$name.runs"
  if ((status > 1)); then
    echo "$name ended with status $status:" >&2
    tail "$work/output" >&2
    exit 2
  fi
}

median_seconds() { sort -g "$work/$1.runs" | awk '{ runs[NR] = $1 } END { print runs[int((NR + 1) / 2)] }'; }

peak_megabytes() { awk '$2 > peak { peak = $2 } END { print int(peak / 1024) }' "$work/$1.runs"; }

# row NAME BASE: NAME's median time, as a multiple of BASE's, and its peak memory.
row() {
  awk -v name="$1" -v seconds="$(median_seconds "$1")" -v base="$(median_seconds "$2")" \
    -v peak="$(peak_megabytes "$1")" \
    'BEGIN { printf "  %-16s %9.3f s %9.2fx %7d MB\n", name, seconds, seconds / base, peak }'
}

start_server() {
  coproc serving { exec "$assay" serve --port 0 -j 1; }
  server=$!
  trap 'kill "$server"; wait "$server"; rm -rf "$work"' EXIT
  read -r _ _ _ address <&"${serving[0]}"
}

# ask NAME PROVER FILE: adds the seconds of one request to NAME's record, and to that of NAME-added
# those that were not spent in the job.
ask() {
  local seconds
  jq -Rs --arg prover "$2" '{$prover, content: .}' "$3" >"$work/request"
  seconds=$(curl -sS --noproxy '*' -o "$work/answer" -w '%{time_total}' \
    --data-binary "@$work/request" "$address/api/verify")
  jq -e .valid "$work/answer" >/dev/null
  echo "$seconds 0" >>"$work/$1.runs"
  jq -r --argjson all "$seconds" '"\($all - .proof_time_ms / 1000) 0"' "$work/answer" >>"$work/$1-added.runs"
}
