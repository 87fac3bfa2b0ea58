#!/usr/bin/env bash
# ising2d, ising3d and potts2d: the critical point in three dimensions, and large lattices.
source tests/support/variants.sh

# The cumulants cross within 1% of the critical point, where L = 16 has e = -1.0347(2).
for L in 8 16; do
    run 0 simulate_into "$tmp/$L" ising3d lanes=16 depth=16 L=$L walkers=64 --no-figures \
        'simulation.betas=[0.2195, 0.2235, 0.221654626]' simulation.measurements=8192
done
assert_crossing "$tmp/8" "$tmp/16" binder 0.2195 0.2235
read -r energy error < <(thermo "$tmp/16" energy energy_error | tail -n 1)
echo "critical energy: $energy +- $error"
assert_true "$error < 4e-4 && ($energy + 1.0347)^2 <= 16 * ($error^2 + 2e-4^2)"

# peak WORKLOAD WORD...: the MiB that the largest process of a short simulation takes.
peak() {
    simulation "$(mktemp -u -p "$tmp")" "$1" lanes=8 depth=64 walkers=1 measure_every=1 "${@:2}" \
        'simulation.betas=[0.3]' simulation.thermalisation=0 simulation.measurements=2 --no-figures
    run 1 /usr/bin/time -f %M -o "$tmp/peak" "${command[@]}"
    assert_has "$err" "the thermalisation is too short"
    echo $(($(tail -n 1 "$tmp/peak") / 1024))
}

# A CPU device holds the lattice beside the host's copy; the rest is the driver and its compiler.
large() {
    local small large
    small=$(peak "$2" L=64)
    large=$(peak "${@:2}")
    echo "${*:2}: $large MiB for a lattice of $1 MiB, and $small MiB at L=64"
    assert_true "$large <= $small + 2.25 * $1 + 16"
}
need /usr/bin/time
large 32 ising2d L=16384
large 16 ising3d L=512
large 128 potts2d L=16384
