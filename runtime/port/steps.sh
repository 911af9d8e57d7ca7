#!/usr/bin/env bash
# The original script runs in steps, in one shell. If a step ends that shell, by `exit` or `set -e`,
# the test has failed, and a copy of the shell goes on from the next step.
assay_home=$PWD assay_done=0 assay_status=0 assay_test=0 assay_at_exit='' assay_is_setup=''

# assay_step [setup]: whether the next step is still to run. Nothing runs after failed set-up,
# since a script in the wrong folder can do harm.
assay_step() {
  local status=$?
  [[ -z ${assay_is_live-} ]] || assay_status=$status
  assay_is_live=
  assay_seen=$((assay_seen + 1))
  ((assay_seen > assay_done)) || return 1
  assay_done=$assay_seen assay_is_setup=${1-}
}

# Gives the step the $? that the one before left.
assay_resume() {
  assay_is_live=1
  return "$assay_status"
}

# assay_expect NAME=VALUE...: the script's own counters, as a good run leaves them.
assay_expect() {
  local assay_pair assay_name
  for assay_pair; do
    assay_name=${assay_pair%%=*}
    if [[ ${!assay_name-} != "${assay_pair#*=}" ]]; then
      echo "$assay_name is ${!assay_name-}, not ${assay_pair#*=}" >>"$assay_logs/test$assay_test.failed"
      printf -v "$assay_name" %s "${assay_pair#*=}"
    fi
  done
}

# The script's own EXIT trap waits for the very end.
trap() {
  local assay_signal assay_action=$1
  [[ $1 != -- ]] || { shift && assay_action=$1; }
  if ((BASH_SUBSHELL != assay_level || $# < 2)); then
    builtin trap "$@"
    return
  fi
  for assay_signal in "${@:2}"; do
    case $assay_signal in
      0 | [Ee][Xx][Ii][Tt] | SIGEXIT) assay_at_exit=${assay_action#-} ;;
      *) builtin trap -- "$assay_action" "$assay_signal" ;;
    esac
  done
}

# Whether to go on, now that the shell is ending with status $1.
assay_goes_on() {
  assay_status=$1 assay_is_live=
  (($1 == 0)) || echo "the script stopped with status $1" >>"$assay_logs/test$assay_test.failed"
  [[ $1 != 0 && -z $assay_is_setup && -z ${assay_is_over-} ]]
}

# The script's own trap may yet change its verdict.
assay_end() {
  (
    builtin trap "$assay_at_exit" EXIT
    exit "$assay_status"
  ) || echo "the script ended with status $?" >>"$assay_logs/test$assay_test.failed"
  assay_close_test
}

# shellcheck disable=SC2016
assay_run='assay_seen=0 assay_level=$BASH_SUBSHELL
builtin trap "if assay_goes_on \$?; then assay_again=1; else assay_again=; assay_end; fi
[[ -z \$assay_again ]] || (eval \"\$assay_run\")" EXIT
eval "$assay_steps
assay_step && assay_is_over=1
exit \$assay_status"'
