#!/usr/bin/env bash
# The tables and scores of a suite, on made-up runs.
# shellcheck disable=SC2016 # the $ in single quotes are for jq
source tests/support/lib.sh
source tests/support/journal.sh
need jq
export PATH=$tmp/bin:$PATH # the figures are not drawn
mkdir "$tmp/bin"
ln -s /bin/false "$tmp/bin/gnuplot"

# suite NAME FACTORS [KEY=VALUE...]: a run whose entries small, medium and large take 0.25, 0.3125
# and 0.375 ns, times these factors. Each update moves 2 bytes.
suite() {
    journal "$tmp/$1" name="$1" "${@:3}"
    jq -cs --argjson factors "[$2]" '
        (map(select(.type == "job") | {key: "\(.job)", value: (.problem.L | log2 - 3)}) | from_entries) as $at
        | ["small", "medium", "large"] as $names
        | .[0].config = {suite: ([$at[] | {($names[.]): {}}] | add), suite_version: 1, budget: 600}
        | .[] | $at["\(.job)"] as $i
        | if .type == "job" then .method.name = $names[$i] | .bytes = 2 else . end
        | if .type == "candidate" then (.ns, .ci_low, .ci_high | numbers) *= $factors[$i] else . end' \
        "$tmp/$1/journal.jsonl" >"$tmp/journal"
    mv "$tmp/journal" "$tmp/$1/journal.jsonl"
}

# report STATUS ARGUMENT...
report() {
    rm -rf "$tmp/report"
    run "$1" bench report "${@:2}" --out "$tmp/report"
}

# scores COLUMN...: on one line.
scores() {
    columns "$tmp/report/tables/suite-scores.csv" "$@" | paste -sd ' '
}

cd "$tmp"
ln -s "$OLDPWD/tests" tests
suite Base 1,1,1
suite Fast 0.5,0.25,0.125

report 0 Base Fast
assert_equal 'Fast (Toy) 4.00 Base (Toy) 1.00' "$(scores device score)"
# 5% between runs and twice 1% within them, in quadrature. The problems' errors do not cancel.
assert_equal '3.80–4.21 ' "$(scores '95% interval')"
assert_equal 'large 0.375 0.0469' "$(columns report/tables/suite.csv entry 'Base (Toy)' 'Fast (Toy)' | tail -n 1)"
assert_equal '0.125 8.00 16.0 2.00' "$(columns report/tables/suite-rates.csv ns G/s GB/s speed | sed -n 4p)"
assert_equal '2 4 8 4' "$(numbers report/figures/suite.csv speed | paste -sd ' ')"
assert_equal '4000000000 8' "$(numbers report/best.csv per_second gb_per_s | awk '{ print $1 + 0, $2 + 0; exit }' OFMT=%.0f)"
assert_has report/report.html 'The reference is Base (Toy)'
assert test ! -e report/tables/ranking.csv

# A run whose finalists changed when they were timed again shows more noise than that.
suite Noisy 1,1,1 drift=1.3
report 0 Base Noisy
assert_matches report/tables/suite-scores.csv '^Noisy .*,1.00,0\.[67][0-9]*–1\.[345]'

for reference in fast 'Fast (Toy)' ./Fast/; do
    report 0 Base Fast --reference "$reference"
    assert_equal '1.00 0.250' "$(scores score)"
done
report 0 Base Fast --weight small=3 --weight Medium=0 --price Fast=1000 --price base=500
assert_equal '2.83 354 1.00 500' "$(scores score price/score)"

for bad in '--reference=Toy:several devices' '--reference=H100:no device' '--price=Fast:NAME=NUMBER' \
    '--price=Fast=0:not above 0' '--weight=smal=2:small' '--weight=small=-1:out of range'; do
    report 2 Base Fast "${bad%:*}"
    assert_has "$err" "${bad#*:}"
done
journal plain
report 2 plain --reference plain
assert_has "$err" 'for the runs of a suite'

# A device gains nothing by failing a problem, or by running an easier one.
suite Broken 0.5,0.5,0.5 stop_at=32
suite Other 0.5,0.5,0.5 rounds=7
report 0 Base Fast Broken Other
assert_equal '4.00 1.00  ' "$(scores score)"
assert_says 'Broken (Toy) has no score, as it has no time for a problem of large.'
assert_says 'Other (Toy) has no score'
report 0 Base Broken --weight large=0
assert_equal '2.00 1.00' "$(scores score)"
report 0 Base Fast --weight={small,medium,large}=0
assert_says 'no entry counts'

# Nor does the reference, by leaving out one of an entry's problems that it cannot run.
for side in Base Fast; do
    mkdir "Wide$side"
    jq -c 'if .method then .method.name = "all" elif .config then .config.suite = {all: {problem: {L: [8, 16, 32]}}} else . end
        | select(.job != 1 or "'$side'" == "Fast")' "$side/journal.jsonl" >"Wide$side/journal.jsonl"
done
report 0 WideBase WideFast
assert_equal ' ' "$(scores score)"

# A part of the suite, or other kernels, cannot pass for the whole and the same.
suite Newer 1,1,1 source_hash=abc
report 0 Base Newer -L 8,16
assert_says 'no device has any for large.'
assert_says 'Newer (Toy) ran other kernel source'

# Versions are scored on what they share.
suite Older 1,1 sizes='8 16'
report 0 Older Fast
assert_equal '2.83 1.00' "$(scores score)"
assert_says 'The scores leave out large'

# Two runs of one device stay apart.
cp -r Fast Again
report 0 Fast Again --reference Again
assert_has "$out" 'The reference is Fast (Toy), Again'
