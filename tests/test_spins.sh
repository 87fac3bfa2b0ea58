#!/usr/bin/env bash
# ising2d, ising3d and potts2d through the commands: refusals, warnings, results and costs.
source tests/support/variants.sh

refuses "needs an even side. Use 14 or 16" ising3d L=15
refuses "from 2 to 255" potts2d q=256
refuses "rounds: 8 is not offered" potts2d rounds=8
refuses "tile_width: 32 does not tile L = 64" ising2d hits=2 tile_width=32
refuses "an even number of times. Use 3" ising2d L=12 hits=2 tile_height=4
refuses "there is room for" ising2d L=32768 walkers=100
refuses "Set problem.update to heat_bath" ising2d 'simulation.betas=[0.1, 0]'

short=(ising2d lanes=8 L=4 walkers=64 bits=6 simulation.thermalisation=100
    simulation.measurements=200)
run 0 simulate_into "$tmp/tiny" "${short[@]}" 'simulation.betas=[0.5, 0.3, 0.5]'
assert_has "$err" "Metropolis sweeps may never reach some states"
assert_has "$err" "Raise problem.bits"
assert_matches "$out" '^ *0\.3 +-0\.[0-9]+\([0-9]+\) '
assert_equal "beta 0.5 0.3 0.5" "$(cut -d, -f1 "$tmp/tiny/exact_thermo.csv" | paste -sd' ')"
assert_has "$tmp/tiny/simulation.json" "\"updates\": $((3 * 2100 * 64 * 16))"
assert_has "$tmp/tiny/report.html" "the jackknife over independent walkers"
if have gnuplot; then
    for figure in energy specific_heat abs_m susceptibility binder tau_energy; do
        assert test -s "$tmp/tiny/figures/$figure.svg"
    done
fi

# Without restarts, order builds up from one short stage to the next.
last_order() {
    run 0 simulate_into "$tmp/$1" "${short[@]}" measure_every=1 simulation.measurements=2 \
        simulation.thermalisation=0 simulation.start=random "simulation.restart=$1" \
        "simulation.betas=[$(printf '0.6, %.0s' {1..20})0.6]" --no-figures
    thermo "$tmp/$1" abs_m | tail -n 1
}
assert_true "$(last_order false) > $(last_order true) + 0.15"
