#!/usr/bin/env bash
# The terminal says why a fit is missing, and edited tables give no wrong one. The runs are recorded.
source tests/support/lib.sh

cp -r tests/data/formats/seeds-1/ladder/{1,2,L6} "$tmp"
report() {
    run 0 env PATH=/nonexistent "$MUCA_BENCH" report "${@:2}" --out "$tmp/$1"
}

report whole "$tmp"/{1,L6}
assert_equal 0 "$(grep -c 'no clear peak\|There is no' "$out" || true)"

# The curves of L = 4 now begin beyond its peaks of the order parameter, but before the crossing.
sed -i '2d; 3s/^[^,]*/0.39/' "$tmp/1/thermo.csv"
report cut "$tmp"/{1,L6}
assert_equal beta_c "$(columns "$tmp/cut/fits.csv" quantity)"
assert_has "$out" 'L = 4: there is no clear peak of susceptibility'
assert_has "$out" 'There is no nu'
report families "$tmp"/{1,2,L6}
assert_has "$out" 'dos-ising2d seed=1: There is no nu'

# Only their order ties these tables to the arrays, so a sorted one is refused.
for table in ladder/1/dos.csv canonical/1/series.csv glass/1/jackknife.csv; do
    original=tests/data/formats/seeds-1/$table
    rm -rf "$tmp/sorted"
    cp -r "${original%/*}" "$tmp/sorted"
    { head -n 1 "$original" && tail -n +2 "$original" | tac; } >"$tmp/sorted/${table##*/}"
    run 2 env PATH=/nonexistent "$MUCA_BENCH" report "$tmp/sorted" "${original%/*}" --out "$tmp/refused"
    assert_has "$err" "${table##*/} beside it, whose rows must not be sorted"
done
