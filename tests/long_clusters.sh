#!/usr/bin/env bash
# swendsen-wang on large lattices, against exact energies at the critical point.
source tests/support/variants.sh

# energy WORD...: sets $energy and $error from a run at the critical point.
energy() {
    folder=$(mktemp -u -p "$tmp")
    run 0 simulate_into "$folder" swendsen-wang tile_width=4096 tile_height=256 lanes=8 depth=16 \
        'simulation.betas=[]' --no-figures "$@"
    read -r energy error < <(thermo "$folder" energy energy_error)
}

# kaufman LARGEST_ERROR WORD...
kaufman() {
    local exact
    energy "${@:2}"
    exact=$(columns "$folder/exact_thermo.csv" energy)
    echo "${*:2}: $energy ± $error, and Kaufman's is $exact"
    assert_true "($energy - $exact)^2 < (4 * $error)^2 && $error < $1"
}
kaufman 1e-4 L=256 walkers=16 simulation.measurements=8192
kaufman 2e-4 L=4096 walkers=1 simulation.thermalisation=400 simulation.measurements=2048

# By duality, the infinite lattice has e = −1 − 1/√q. This one lies about 1e-3 below.
energy L=1024 q=3 walkers=1 simulation.thermalisation=2000 simulation.measurements=8192
echo "q=3: $energy ± $error"
assert_true "($energy + 1 + 1 / sqrt(3))^2 < (4 * $error + 2e-3)^2 && $error < 1e-3"
