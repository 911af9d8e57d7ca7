#!/bin/bash
# Tests for tally. Build first with: cmake -S c -B c/build && cmake --build c/build
set -eu
TALLY=./c/build/tally
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
sales=$work/sales.csv

cat > "$sales" <<'END'
date,shop,amount
2024-02-28,north,10
2024-02-29,"south, old",20.5
2023-12-31,north,-4
2024-03-01,"the ""big"" one",40
2024-01-15,Zürich,n/a
2024-01-16,Zürich,6
END

echo "statistics skip what is not a number"
out=$("$TALLY" stats "$sales" amount)
[ "$out" = "count 5 of 6
mean     14.500
dev      16.741
p0       -4.000
p25       6.000
p50      10.000
p90      32.200
p100     40.000" ]
[ "$("$TALLY" stats "$sales" shop)" = "count 0 of 6" ]

echo "groups are ranked by sum, then by name"
out=$("$TALLY" group "$sales" shop amount)
[ "$out" = 'the "big" o~   1     40.00     40.00
south, old     1     20.50     20.50
Zürich         1      6.00      6.00
north          2      6.00      3.00' ]

echo "the span of the dates"
[ "$("$TALLY" span "$sales" date)" = "from 2023-12-31 Sun
to   2024-03-01 Fri
days 62" ]

echo "each added row is counted"
rows=6
for shop in east west harbour twelve_chars east $'"two\nlines"'; do
    rows=$((rows + 1))
    printf '2024-04-%02d,%s,%d.25\r\n' "$rows" "$shop" "$rows" >> "$sales"
    out=$("$TALLY" stats "$sales" amount)
    [ "${out%%$'\n'*}" = "count $((rows - 1)) of $rows" ]
done

echo "the added rows make new groups"
ranking=$("$TALLY" group "$sales" shop amount)
[ "$ranking" = 'the "big" o~   1     40.00     40.00
south, old     1     20.50     20.50
east           2     18.50      9.25
two lines      1     12.25     12.25
twelve_chars   1     10.25     10.25
harbour        1      9.25      9.25
west           1      8.25      8.25
Zürich         1      6.00      6.00
north          2      6.00      3.00' ]

echo "the best sum, fed back in as a sample of one"
best=$(echo "$ranking" | awk 'NR == 1 { print $NF }')
printf 'best\n%s' "$best" > "$work/best.csv"
[ "$("$TALLY" stats "$work/best.csv" best)" = "count 1 of 1
mean     40.000
dev       0.000
p0       40.000
p25      40.000
p50      40.000
p90      40.000
p100     40.000" ]

echo "leap years"
for item in 1900:Wed:Thu:2 2000:Mon:Wed:3 2023:Tue:Wed:2; do
    IFS=: read -r year from to days <<< "$item"
    printf 'day\n%s-03-01\n%s-02-28\n' "$year" "$year" > "$work/leap.csv"
    [ "$("$TALLY" span "$work/leap.csv" day)" = "from $year-02-28 $from
to   $year-03-01 $to
days $days" ]
done

echo "impossible dates"
for day in 2100-02-29 2024-13-01 2024-04-31 2024-1-1 20x4-01-01; do
    printf 'day\n2024-01-01\n%s\n' "$day" > "$work/bad.csv"
    [ "$("$TALLY" span "$work/bad.csv" day 2>&1 || echo "status $?")" = "tally: row 3: bad date $day
status 3" ]
done

echo "broken quoting"
for row in '1,"open' '"shut"x,2'; do
    printf 'a,b\n%s\n' "$row" > "$work/bad.csv"
    [ "$("$TALLY" stats "$work/bad.csv" a 2>&1 || echo "status $?")" = "tally: row 2: malformed field
status 3" ]
done

echo "other refusals"
[ "$("$TALLY" group "$sales" shop price 2>&1 || echo "status $?")" = "tally: no column price
status 3" ]
echo "2024-05-01,short" >> "$sales"
[ "$("$TALLY" stats "$sales" amount 2>&1 || echo "status $?")" = "tally: row 14: 2 fields, expected 3
status 3" ]
[ "$("$TALLY" stats absent.csv a 2>&1 || echo "status $?")" = "tally: cannot read absent.csv
status 1" ]
[ "$("$TALLY" 2>&1 || echo "status $?")" = "usage: tally stats|span FILE COLUMN, or tally group FILE KEY COLUMN
status 2" ]

echo "all passed"
