#!/usr/bin/env bash
# swendsen-wang on large lattices, against Kaufman's energy.
source tests/support/variants.sh

# sample WORD...: sets $energy, $error and $exact from a run.
sample() {
    local folder
    folder=$(mktemp -u -p "$tmp")
    run 0 simulate_into "$folder" swendsen-wang tile_width=4096 tile_height=256 lanes=8 depth=16 \
        'simulation.betas=[]' --no-figures "$@"
    read -r energy error < <(thermo "$folder" energy energy_error)
    exact=$(columns "$folder/exact_thermo.csv" energy)
    echo "$*: $energy ± $error, and Kaufman's is $exact"
}

sample L=256 walkers=16 simulation.measurements=2048
assert_true "($energy - $exact)^2 < (4 * $error)^2 && $error < 5e-4"

# One walker needs hundreds of autocorrelation times, so this is off the critical point.
sample L=4096 walkers=1 'simulation.betas=[0.5]' simulation.thermalisation=100
assert_true "($energy - $exact)^2 < (4 * $error)^2 && $error < 1e-4"
