#!/bin/bash
# Tests for route. Build first with: c/c_build.sh
set -e
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT

# expect STATUS MAP ARGUMENT... with the wanted output on standard input
expect() {
    local want=$1 map=$2 status=0
    shift 2
    echo "$map: $*"
    ./c/route "$@" < "$tmp/$map" > "$tmp/got" 2>&1 || status=$?
    diff -u - "$tmp/got"
    test "$status" -eq "$want"
}

cat > "$tmp/valley" <<'END'
..^^..~~..#.
.#^#..~~..#.
.#.#====..##
.#...#~=^...
.####.~=.##.
======~=.#.#
END
printf '...\n...\n...' > "$tmp/field"
printf '.\n^\n=\n' > "$tmp/shaft"
printf '##\n##\n' > "$tmp/rock"
printf '...\n..\n' > "$tmp/ragged"
printf '...\n.?.\n' > "$tmp/strange"
printf '%065d\n' 0 | tr 0 . > "$tmp/wide"
: > "$tmp/empty"

expect 0 valley path 0,0 11,4 <<'END'
cost 32 in 15 steps
moves 4E 2S 5E 1S 2E 1S
*****.~~..#.
.#^#*.~~..#.
.#.#******##
.#...#~=^***
.####.~=.##*
======~=.#.#
END

expect 0 valley path 8,5 0,3 <<'END'
cost 20 in 10 steps
moves 8W 2N
..^^..~~..#.
.#^#..~~..#.
.#.#====..##
*#...#~=^...
*####.~=.##.
*********#.#
END

expect 0 field path 0,0 2,2 <<'END'
cost 8 in 4 steps
moves 2E 2S
***
..*
..*
END

expect 0 field path 1,1 1,1 <<'END'
cost 0 in 0 steps
moves
...
.*.
...
END

expect 0 shaft path 0,2 0,0 <<'END'
cost 7 in 2 steps
moves 2N
*
*
*
END

expect 0 valley reach 5,2 6 <<'END'
17 cells within 6
..^^**~~..#.
.#^#**~~*.#.
.#.#******##
.#.**#~*^...
.####.~**##.
======~*.#.#
END

expect 0 valley reach 0,5 14 <<'END'
14 cells within 14
**^^..~~..#.
*#^#..~~..#.
*#.#====..##
*#...#~=^...
*####*~=.##.
*******=.#.#
END

expect 0 field reach 2,0 0 <<'END'
1 cells within 0
..*
...
...
END

expect 0 valley regions <<'END'
0,0 size 51
11,0 size 2
10,5 size 1
3 regions
END

expect 0 rock regions <<'END'
0 regions
END

expect 1 valley path 0,0 11,0 <<< "route: no way through"

expect 2 valley path 1,1 0,0 <<< "route: cannot stand at 1,1"

expect 2 field path 0,0 3,0 <<< "route: cannot stand at 3,0"

expect 2 field reach 1 4 <<< "route: cannot stand at 1"

expect 2 field reach 0,0 65536 <<< "route: bad budget 65536"

expect 2 ragged regions <<< "route: row 1 does not fit"

expect 2 wide regions <<< "route: row 0 does not fit"

expect 2 strange regions <<< "route: unknown tile at 1,1"

expect 2 empty regions <<< "route: empty map"

expect 2 field fly <<< "route: expected path X,Y X,Y or reach X,Y BUDGET or regions"
