#!/usr/bin/env bash
# A scan that is stopped or killed has written its finished temperatures, and no others.
source tests/support/simulate.sh

scan=$tmp/scan
echo 'workload: ising2d' >"$tmp/scan.yaml"
choose ising2d pinned L=8 walkers=16 measure_every=1 'simulation.betas=0.1..0.2 step 0.0001' \
    simulation.thermalisation=100 simulation.measurements=400
command=("$MUCA_BENCH" simulate "$tmp/scan.yaml" --device cpu "${sets[@]}" --out "$scan" --resume)

rows() {
    numbers "$scan/thermo.csv" beta | wc -l
}

# The temperatures that the newest checkpoint has finished, at 500 steps each.
finished() {
    local newest=$scan/checkpoint
    [[ -e $newest ]] || newest+=.previous # the blow fell between two renames
    sed -n '2{p;q}' "$newest" | jq '.notes.steps / 500 | floor'
}

interrupt KILL "$scan/thermo.csv" 0.2 "${command[@]}"
assert_equal 137 "$status"
assert_true "$(rows) > 0 && $(rows) <= $(finished)"
cp "$scan/thermo.csv" "$tmp/killed.csv"

interrupt TERM "$scan/thermo.csv" 0.2 "${command[@]}"
assert_equal 1 "$status"
assert_equal "$(finished)" "$(rows)"
assert_equal unfinished "$(record "$scan" .status)"
assert cmp -n "$(wc -c <"$tmp/killed.csv")" "$tmp/killed.csv" "$scan/thermo.csv"

PATH=/nonexistent run 0 "$MUCA_BENCH" report "$scan" # without gnuplot, which takes long
assert_has "$scan/report.html" "This run is unfinished"
assert_equal "$(rows)" "$(numbers "$scan/figures/energy.csv" beta | wc -l)"
