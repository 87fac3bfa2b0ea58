#!/usr/bin/env bash
# ising2d, ising3d and potts2d through the commands: refusals, warnings, results and costs.
source tests/support/variants.sh

refuses "needs an even side. Use 14 or 16" ising3d L=15
refuses "from 2 to 255" potts2d q=256
refuses "rounds: 8 is not offered" potts2d rounds=8
refuses "tile_width: 32 does not tile L = 64" ising2d hits=2 tile_width=32
refuses "an even number of times. Use 3" ising2d L=12 hits=2 tile_height=4
refuses "there is room for" ising2d L=32768 walkers=100

# caught FILE CHANGE WORKLOAD WORD...: the verifier sees that bug in a kernel.
caught() {
    mkdir -p "$tmp/$3/${1%/*}"
    sed "$2" "$1" >"$tmp/$3/$1"
    choose "${@:3}" pinned
    MUCA_BENCH_SOURCES=$tmp/$3 run 1 "$MUCA_BENCH" verify --set "workload=$3" "${sets[@]}"
    assert_has "$out" wrong
}

# A Metropolis rule that makes every free flip.
caught kernels/ising/kernel.cl 's/0, DIMENSIONS);/1, DIMENSIONS) | level[0];/' ising2d L=16 walkers=4
caught kernels/spinglass/accept.cl 's/= outside & /= 0 \& /' spinglass L=4 walkers=32 temperatures=2

# Too few bits are refused with every temperature that they spoil, and the remedy works.
few=(ising2d lanes=8 L=4 walkers=64 bits=6 'simulation.betas=[0, 0.44, 0.9, 30]')
refuses "at beta = 0.44, 0.9" "${few[@]}"
assert_lacks "$err" ", 30"
assert_has "$err" "Use 32"

short=("${few[@]}" bits=32 simulation.thermalisation=100 simulation.measurements=200)
run 0 simulate_into "$tmp/tiny" "${short[@]}" 'simulation.betas=[0.5, 0.3, 0.5]'
assert_matches "$out" '^ *0\.3 +-0\.[0-9]+\([0-9]+\) '
assert_equal "beta 0.5 0.3 0.5" "$(cut -d, -f1 "$tmp/tiny/exact_thermo.csv" | paste -sd' ')"
assert_has "$tmp/tiny/simulation.json" "\"updates\": $((3 * 2100 * 64 * 16))"
assert_has "$tmp/tiny/report.html" "the jackknife over independent walkers"
if have gnuplot; then
    for figure in energy specific_heat abs_m susceptibility binder tau_energy; do
        assert test -s "$tmp/tiny/figures/$figure.svg"
    done
fi

# Without restarts the lattices anneal into order, where a quench leaves some of them in stripes.
cooling=("${short[@]}" simulation.start=random 'simulation.betas=[0.9, 100]' --no-figures)
run 0 simulate_into "$tmp/annealed" "${cooling[@]}" simulation.restart=false
assert_equal -2 "$(thermo "$tmp/annealed" energy | tail -n 1)"
run 1 simulate_into "$tmp/quenched" "${cooling[@]}" simulation.restart=true
assert_equal "" "$(thermo "$tmp/quenched" energy | tail -n 1)"
