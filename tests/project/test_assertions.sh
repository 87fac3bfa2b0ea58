#!/usr/bin/env bash
# The checks of tests/support fail when they should.
# shellcheck disable=SC2016
source tests/support/lib.sh

# ends_with STATUS CODE [ARGUMENT...]: a test script of that code ends so.
ends_with() {
    run "$1" bash -c "source tests/support/heisenberg.sh; source tests/support/journal.sh; $2" - "${@:3}"
}

for claim in '1 < 2' '-1.5e-3 <= -.0015' '(1 - -2)^2 == 9' '-2^2 == -4' '2^3^2 == 512' '2^-1 == 0.5' \
    '1 + 2 * 3 == 7 && 7 - 2 - 1 == 4 && 8 / 2 / 2 == 2' '1 > 2 || 2 != 3' '!(1 >= 2)' '1 > (2 > 3)' \
    'sqrt(4) + log(exp(1)) > 2.9' '(1 < 2 ? 5 % 3 : 0) == 2' $'1\n< 2'; do
    assert_true "$claim"
done
for claim in '2 < 1' '1 < 1' '1 > 1' '1 != 1' '1 == 2' '2 <= 1' '1 >= 2' '1 < 2 && 2 < 1' '' 1 \
    'nan < 1' '-nan < 1' 'null <= 3' 'inf > -1' 'ok == ok' ' < 1' '1 > ' '( - 1.4)^2 < 9' '1 >  + 0.1' \
    '1 2 > 5' '0 / 0 <= 1' '1 / 0 > 1' 'sqrt(-1) <= 1' 'log(0) < 1' '1e999 > 1' '1 < 2 || nan < 1'; do
    ends_with 1 'assert_true "$1"' "$claim"
    assert_has "$err" "not true: $claim"
done

# A failure counts wherever it happens.
ends_with 0 'echo "$(assert true)"'
ends_with 77 'skip because'
for code in 'echo "$(assert false)"' 'cat <(assert false)' 'assert false | cat || true' \
    '(assert false) || skip because' 'assert' 'assert_equal 1 2' 'run 0 false' 'run 1 true' \
    'assert_has Makefile ""' 'assert_matches Makefile ""' 'run 0 echo a; assert_says ""' \
    'assert_has Makefile "no such text"' 'assert_lacks Makefile clean' 'assert_lacks absent a' \
    'assert_lacks tests a' 'echo "$(record absent .status)"'; do
    ends_with 1 "$code"
    assert_has "$err" FAIL
done

table=$tmp/thermo.csv
heading=beta,energy,energy_error,status
printf '%s\n' $heading 0.1,-6.677e-02,0.001,ok 0.2,,,unresolved >"$table"
assert_equal "ok 0.1,unresolved 0.2" "$(columns "$table" status beta | paste -sd ,)"
assert_equal "0.1 0.2" "$(numbers "$table" beta | xargs)"
ends_with 0 'assert_equal "" "$(cell "$1" energy 2)"' "$table"
for code in 'columns "$1" beta absent' 'numbers "$1" energy' 'numbers "$1" beta energy' \
    'numbers "$1" status' 'cell "$1" beta 3' 'cell "$1" absent' 'columns absent.csv beta'; do
    ends_with 1 ": \"\$($code)\"" "$table"
done

# series_ends_with STATUS ROW...
series_ends_with() {
    printf '%s\n' $heading "${@:2}" >"$table"
    ends_with "$1" 'assert_series "$1" 0.01' "$tmp"
}
series_ends_with 0 0.1,-6.677e-02,0.001,ok
series_ends_with 1 0.1,-0.1,0.001,ok
series_ends_with 1 0.1,nan,0.001,ok
series_ends_with 1 0.1,-6.677e-02,0.001,ok 0.2,,,unresolved
series_ends_with 1

# crossing_ends_with STATUS ROW...: of the larger size.
crossing_ends_with() {
    mkdir -p "$tmp/large"
    printf '%s\n' beta,u,u_error 1,0.5,0.01 2,0.6,0.01 >"$table"
    printf '%s\n' beta,u,u_error "${@:2}" >"$tmp/large/thermo.csv"
    ends_with "$1" 'assert_crossing "$1" "$1/large" u 1 2' "$tmp"
}
crossing_ends_with 0 1,0.3,0.01 2,0.7,0.01
crossing_ends_with 1 1,0.5,0.01 2,0.7,0.01
crossing_ends_with 1 1,, 2,0.7,0.01
crossing_ends_with 1 1,0.3,0.01 2,nan,nan
crossing_ends_with 1 1,0.3,0.01
