#!/usr/bin/env bash
# The terminal says why a fit is missing, even if others are there. The runs are recorded ones.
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
