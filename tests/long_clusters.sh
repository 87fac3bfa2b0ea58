#!/usr/bin/env bash
# swendsen-wang on large lattices, against Kaufman's energy at the critical point.
source tests/support/variants.sh

# critical WORD...: sets $energy, $error and $exact from a run.
critical() {
    local folder
    folder=$(mktemp -u -p "$tmp")
    run 0 simulate_into "$folder" swendsen-wang tile_width=4096 tile_height=256 lanes=8 depth=16 \
        'simulation.betas=[]' --no-figures "$@"
    read -r energy error < <(thermo "$folder" energy energy_error)
    exact=$(columns "$folder/exact_thermo.csv" energy)
    echo "$*: $energy ± $error, and Kaufman's is $exact"
}

critical L=256 walkers=16 simulation.measurements=2048
assert_true "($energy - $exact)^2 < (4 * $error)^2 && $error < 5e-4"

# Too short for errors of its own. One lattice's energy scatters by √(c / β²N) = 1.2e-3.
critical L=4096 walkers=1 simulation.thermalisation=150 simulation.measurements=256
assert_true "($energy - $exact)^2 < 1.5e-3^2"
