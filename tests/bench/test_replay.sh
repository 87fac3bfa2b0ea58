#!/usr/bin/env bash
# `replay`, on tables as programs and spreadsheets save them.
source tests/support/lib.sh

# replay STATUS TEXT [OPTION...]: TEXT is the file, with backslash escapes.
replay() {
    printf '%b' "$2" >"$tmp/é space.csv"
    run "$1" "$MUCA_BENCH" replay "$tmp/é space.csv" "${@:3}"
}

# first_two_give FRACTION TEXT
first_two_give() {
    replay 0 "$2" --strategy Exhaustive --evaluations 2
    assert_equal "$1" "$(tail -n 1 "$out")"
}

# refused MESSAGE TEXT [OPTION...]
refused() {
    replay 2 "${@:2}"
    assert_has "$err" "$1"
}

first_two_give 0.400000 'a,b,time_ms\n1,x,invalid\n2,x,1.25\n2,y,0.5\n'
assert_has "$out" "optimum: 0.5 ms at a=2 b=y"
first_two_give 0.400000 'Run 3\n\na;b;Time (ms);note\r\n1;x;;\r\n;;;\r\n2;x;1,250;hot\r\n2;y;0,5;\r\n'
first_two_give 0.400000 ',time_ms,a\n0,NaN,0.25\n1,"1,250",0.5\n# a comment\n2,500.0,1\n'
first_two_give 0.400000 'a,time_ms\n-,[ms]\n1,invalid\n2,1.25\n3,0.5\n'
first_two_give 0.400000 'a  time (ms)\n-  -\n#0 0.1\n1  #N/A\n2  1.25\n3  0.5\n'
first_two_give 0.000000 'a,time_ms\n1,invalid\n2,RuntimeFailedConfig\n3,1\n'

refused "has no column 'time_ms'" 'a,b\n1,2\n'
refused "has no row with a time" 'a,time_ms\n1,invalid\n'
refused "space.csv:3: time_ms: '1,250' is ambiguous" 'a;time_ms\n1;900\n2;1,250\n'
refused "space.csv:3: time_ms: decimal points and decimal commas" 'a;time_ms\n1;0.5\n2;0,5\n'
refused "space.csv:2: this row has 3 cells" 'a,time_ms\n1,0,5\n'
refused "space.csv:2: a quote is never closed" 'a,time_ms\n"1,5\n2,6\n'
refused "space.csv:2: time_ms: a time must be above zero" 'a,time_ms\n1,0\n'
refused "space.csv:3: a: the value is missing" 'a,time_ms\n1,2\n,3\n'
refused "space.csv:2: a: the value is #N/A" 'a,time_ms\n#N/A,0.1\n64,2\n'
refused "space.csv:3: b: the value is #WERT!" 'a;b;time_ms\n1;1;3\n2;#WERT!;2\n'
refused "two columns are named 'a'" 'a,a,time_ms\n1,2,3\n'
refused "have the same knobs" 'a,time_ms\n1,2\n1.0,3\n'
refused "--evaluations: 0 is out of range" 'a,time_ms\n1,2\n' --evaluations 0
refused "Did you mean 'random'?" 'a,time_ms\n1,2\n' --strategy rnadom

# A seed fixes the run, and --runs is the mean over successive seeds.
awk 'BEGIN { print "a,b,time_ms"; for (i = 0; i < 900; i++) print i % 30 "," int(i / 30) "," 1 + (i + 300) ^ 2 % 997 }' \
    >"$tmp/rough.csv"
fraction() {
    run 0 "$MUCA_BENCH" replay "$tmp/rough.csv" --evaluations 30 "$@"
    tail -n 1 "$out"
}
first=$(fraction --seed 5) second=$(fraction --seed 6) both=$(fraction --seed 5 --runs 2)
assert_equal "$first" "$(fraction --seed 5)"
assert_true "$first != $second && (($first + $second) / 2 - $both) ^ 2 < 1e-11"

run 2 "$MUCA_BENCH" replya "$tmp/rough.csv"
assert_has "$err" "unknown command 'replya'. Did you mean 'replay'?"
