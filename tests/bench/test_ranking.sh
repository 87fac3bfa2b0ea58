#!/bin/bash
# Ranking methods: the config's errors, a real run, and the report of known times.
source tests/support/lib.sh
source tests/support/journal.sh
need jq

config=$tmp/rank.yaml
cat >"$config" <<'END'
problem: {L: 8, walkers: 64}
methods:
  heat `bath`:
    workload: ising2d
    problem: {update: heat_bath, beta: 0, measure_every: 3}
    knobs: {packing: bits, sublattices: split, tiles: global, lanes: 1, depth: 1, work_group: 8}
  muca:
    workload: muca-ising2d
    problem: {L: 4}
coverage: false
floors: false
evaluations: 1
budget: 4s
END

# refused TEXT ARGUMENT...
refused() {
    run 2 "$MUCA_BENCH" "$config" --dry-run "${@:2}"
    assert_has "$err" "$1"
}
refused "each method names its own" --set workload=ising2d
refused "unknown method key 'problems'. Did you mean 'problem'?" --set methods.muca.problems.L=8
refused "unknown problem key 'hits'" --set problem.hits=2
refused "L: " --set methods.muca.problem.L=7
refused "workload: this key is required" --set methods.third.problem.L=8
refused "spinglass cannot be ranked by independent_sample. These can: muca-ising2d, " \
    --set methods.muca.workload=spinglass
refused "rank.yaml:4: workload: ising2d cannot be ranked by ln_g_error" --set rank_by=ln_g_error
refused "with no dash in front" --set 'methods=[a, b]'
refused "the limit is 15" --set "methods={$(printf 'm%d: {workload: ising2d}, ' {1..16})}"
run 2 "$MUCA_BENCH" simulate "$config"
assert_has "$err" "rank.yaml:2: methods: a simulation takes one workload"
run 2 "$MUCA_BENCH" configs/quick.yaml --set rank_by=ln_g_error
assert_has "$err" "only for ranking"

# A method's own setting wins over the file's shared one, and the command line over both.
run 0 "$MUCA_BENCH" "$config" --dry-run
assert_has "$out" "muca, L=4:"
assert_has "$out" "heat \`bath\`, L=8:"
run 0 "$MUCA_BENCH" "$config" --dry-run --set problem.L=6
assert_has "$out" "muca, L=6:"

# At beta = 0 every heat-bath sweep is independent, so a sample is one measurement: 3 × 64 flips.
run 0 "$MUCA_BENCH" "$config" --out "$tmp/run"
table=$tmp/run/tables/ranking.csv
assert_equal muca "$(cell "$table" method 1)"
assert_equal "heat \`bath\`" "$(cell "$table" method 2)"
flips=$(cell "$table" flips 2)
assert_true "$flips > 0.75 * 192 && $flips < 1.3 * 192"
for row in 1 2; do
    ratio="$(cell "$table" flips $row) * $(cell "$table" ns/flip $row) / $(cell "$table" seconds $row)"
    assert_true "$ratio > 0.98e9 && $ratio < 1.02e9"
done
assert_has "$out" "Methods by time to solution"
assert_has "$tmp/run/report.html" "Methods by time to solution"
assert_has "$tmp/run/figures/ranking.csv" muca
if have gnuplot; then
    assert_has "$tmp/run/figures/ranking.svg" "heat \`bath\`"
fi
run 2 "$MUCA_BENCH" "$config" --out "$tmp/run" --resume --set methods.muca.simulation.flatness=0.3
assert_has "$err" "other methods"

# ranked MUCA BATH: the report, had both run at L=8 and found these members of a solution.
ranked() {
    mkdir -p "$tmp/known"
    jq -c "if .type == \"job\" then .problem.L = 8 elif .type == \"solution\" then
        {type, job} + [$2, $1][.job] else . end" "$tmp/run/journal.jsonl" >"$tmp/known/journal.jsonl"
    run 0 bench report "$tmp/known"
    table=$tmp/known/tables/ranking.csv
    ranks=$(for row in 1 2; do cell "$table" rank $row && cell "$table" method $row; done | paste -sd ' ')
}
ranked '{seconds: 1, relative_error: 0.05}' '{seconds: 2, relative_error: 0.05}'
assert_equal "1 muca 2 heat \`bath\`" "$ranks"
assert_says "is muca: 1 s by the wall clock. Next is heat \`bath\` (2.0×)."
assert_equal "wall clock" "$(cell "$table" "timed by")"
assert_has "$tmp/known/figures/ranking.gp" "seconds per independent sample, wall clock"
assert_equal "2.00 1.81 2.21" "$(for name in '× best' '95% from' to; do cell "$table" "$name" 2; done | paste -sd ' ')"
ranked '{seconds: 1.1, relative_error: 0.05}' '{seconds: 1, relative_error: 0.05}'
assert_equal "1 heat \`bath\` 1 muca" "$ranks"
ranked '{seconds: 5}' '{reason: "too short"}'
assert_equal "1 muca  heat \`bath\`" "$ranks"
assert_says "no time to solution: too short"
