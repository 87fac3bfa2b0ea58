#!/usr/bin/env bash
# ising2d, ising3d and potts2d: every knob value on every runtime, odd shapes, and large lattices.
source tests/support/spins.sh

runtimes=(pocl)
! have_intel || runtimes+=(intel)
for runtime in "${runtimes[@]}"; do
    verify "$runtime" ising2d L=130 walkers=3
    verify "$runtime" ising3d L=12 walkers=3 update=heat_bath
    verify "$runtime" potts2d L=70 walkers=3 q=10
    verify "$runtime" ising2d L=256 walkers=2 hits=3 tile_width=64 tile_height=16 bits=13
done
if have oclgrind; then
    verify oclgrind ising2d L=16 walkers=2
    verify oclgrind ising3d L=4 walkers=2 update=heat_bath
    verify oclgrind potts2d L=6 walkers=2 q=5
    verify oclgrind ising2d pinned L=128 walkers=1 hits=2 tile_width=64 bits=4 knobs.tiles=local \
        knobs.work_group=16
else
    skip_part "oclgrind is not installed"
fi

# Tiles with halos on all three axes, and the ends of the range of q.
verify pocl ising3d pinned L=128 walkers=1 hits=2 tile_width=64 'knobs.tiles=[global, local]'
verify pocl potts2d pinned L=20 walkers=3 'q=[2, 4, 17, 128, 255]' 'knobs.packing=[bits, bytes]'

# peak WORKLOAD WORD...: the MiB that the largest process of a short simulation takes.
peak() {
    choose "$1" pinned knobs.lanes=8 knobs.depth=64 walkers=1 measure_every=1 "${@:2}" \
        'simulation.betas=[0.3]' simulation.thermalisation=0 simulation.measurements=2
    run 0 /usr/bin/time -f %M -o "$tmp/peak" "$MUCA_BENCH" simulate "configs/simulate-$1.yaml" \
        --device cpu --no-figures --out "$(mktemp -u -p "$tmp")" "${sets[@]}"
    echo $(($(<"$tmp/peak") / 1024))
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
