#!/bin/sh
set -e
cd "$(dirname "$0")"
# The flags are lists of words.
# shellcheck disable=SC2086
${CC:-cc} ${CFLAGS:--O1 -g -Wall -Wextra} -o route route.c ${LDFLAGS:-}
