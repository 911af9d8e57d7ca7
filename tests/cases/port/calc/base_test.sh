#!/bin/bash
# Tests for calc. Build first with: make -C c
passed=0
failed=0

# check TITLE COMMAND OUTPUT [STATUS]
check() {
    local got status
    got=$(eval "$2" 2>&1)
    status=$?
    if [ "$got" = "$3" ] && [ "$status" -eq "${4:-0}" ]; then
        passed=$((passed + 1))
        echo "ok: $1"
    else
        failed=$((failed + 1))
        printf 'FAILED: %s (status %d)\nwanted: %s\ngot: %s\n' "$1" "$status" "$3" "$got"
    fi
}

check "precedence" "echo '2 + 3 * 4 - 10 / 3' | ./c/calc" 11
check "left to right" "echo '100 - 20 - 5 + 64 / 4 / 2' | ./c/calc" 83
check "brackets" "echo '(2 + 3) * (4 - -1)' | ./c/calc" 25
check "powers" "printf '%s\n' '2^3^2' '-2^2' '2^-2' '7^0' | ./c/calc | paste -sd' '" "512 -4 0.25 1"
check "division truncates" "printf '%s\n' '-7 / 2' '-7 % 3' '7 % -3' | ./c/calc" $'-3\n-1\n1'
check "reals" "printf '%s\n' '1 / 3.0' '2.5 * 4' '0.1 + 0.2' '-7.5 % 2' '1 - 1.125' | ./c/calc" \
    $'0.333333\n10.0\n0.3\n-1.5\n-0.125'
check "the widest integers" "printf '%s\n' 9223372036854775807 '(-2)^63' | ./c/calc" \
    $'9223372036854775807\n-9223372036854775808'
check "no final newline" "printf '6\t*\t7' | ./c/calc" 42
check "empty input" "./c/calc < /dev/null" ""

check "variables" "./c/calc <<'END'
# compound interest
rate = 0.05
years_left = n2 = 10

sum = 1000 * (1 + rate) ^ years_left   # no withdrawals
n2 = n2 + 1
round(sum)
:vars
END" "1629.0
n2 = 11
rate = 0.05
sum = 1628.894627
years_left = 10"

check "functions" "./c/calc <<'END'
sqrt(3^2 + 4^2)
min(4, -2.5, 7)
max(1, 9, 9.0, 3)
min(2.0, 2)
round(-2.5)
round(7)
max(1, 2, 3, 4, 5, 6, 7, min(8, 9))
END" $'5.0\n-2.5\n9\n2.0\n-3.0\n7\n8'

check "division by zero" "echo '1 + 4 / (2 - 2)' | ./c/calc" "line 1: division by zero" 1
check "overflow" "echo '3037000500 * 3037000500' | ./c/calc" "line 1: integer overflow" 1
check "negative root" "./c/calc <<< 'sqrt(-1)'" "line 1: result is not finite" 1
check "the first error stops the run" "printf '1\nx\n3\n' | ./c/calc" $'1\nline 2: unknown variable x' 1
check "unknown option" "./c/calc -z < /dev/null" "usage: calc [-k]" 2

check "keeping going" "./c/calc -k <<'END'
fifteen_letters = 5
(1 + 2
3 *
4 5
2 @ 2
1 = 2
9223372036854775808
sixteen_letters_
sqrt(1, 2)
min(1, 2, 3, 4, 5, 6, 7, 8, 9)
fifteen_letters = 2 ^ 63
fifteen_letters
END" "line 2: expected ')' at column 7
line 3: expected a value at column 4
line 4: expected end of line at column 3
line 5: stray byte 0x40 at column 3
line 6: only a variable can be assigned
line 7: number too large
line 8: name too long
line 9: no function sqrt for these arguments
line 10: too many arguments
line 11: integer overflow
5" 1

echo "$passed passed, $failed failed"
[ "$failed" -eq 0 ]
