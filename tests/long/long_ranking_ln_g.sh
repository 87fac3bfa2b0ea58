#!/usr/bin/env bash
# The ladder, muca and Wang-Landau, ranked by the time to an error in ln g.
source tests/support/variants.sh
source tests/support/journal.sh
need jq

# method NAME WORKLOAD WORD...: adds one variant of it to the array `rank`.
method() {
    choose "${@:2}" pinned
    local word
    for word in "${sets[@]}"; do
        [[ $word == --set ]] || rank+=(--set "methods.$1.$word")
    done
}
rank=("$MUCA_BENCH" configs/rank-ln-g.yaml --device cpu --set problem.L=6 --set budget=2m
    --set target_error=0.05 --set evaluations=1)
method ladder dos-ising2d lanes=4 counts=own
method muca muca-ising2d walkers=64 group_size=4 histogram=private lanes=4
method Wang-Landau wang-landau walkers=230 window=11 lanes=4 lattice=bits

run 0 "${rank[@]}" --out "$tmp/run"
table=$tmp/run/tables/ranking.csv
assert_equal "Wang-Landau ladder muca" "$(columns "$table" method | LC_ALL=C sort | paste -sd ' ')"
assert_says "ln g within 0.05"
for row in 1 2 3; do
    assert_true "$(cell "$table" seconds $row) > 0"
    assert_true "$(cell "$table" flips $row) > 1e6 && $(cell "$table" flips $row) < 2e8"
done

run 0 "${rank[@]}" --out "$tmp/unfit" --set budget=2s --set target_error=1e-6 \
    --set methods.muca.problem.measure=histogram
assert_says "Set problem.measure to transitions"
assert_says "one run had not reached the target"
