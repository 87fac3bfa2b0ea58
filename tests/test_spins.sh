#!/usr/bin/env bash
# ising2d, ising3d and potts2d: each code path against the reference, refusals, and `simulate`.
# long_spins.sh tries every knob value on every runtime.
source tests/support/spins.sh

unusual=(knobs.packing=bytes knobs.sublattices=mixed knobs.draws=all knobs.reduction=local
    knobs.work_group=16)
verify pocl ising3d pinned L=66 walkers=2 update=heat_bath bits=9 knobs.lanes=16 knobs.depth=4
verify pocl potts2d pinned L=128 q=255 walkers=2 hits=2 tile_width=64 knobs.lanes=8
verify pocl ising2d pinned L=256 walkers=3 hits=3 tile_width=128 knobs.tiles=local "${unusual[@]}"
if have_intel; then
    verify intel ising2d pinned L=70 walkers=5 rounds=7 knobs.lanes=16 knobs.depth=2
    verify intel potts2d pinned L=130 q=5 walkers=3 knobs.tiles=local "${unusual[@]}"
fi
if have oclgrind; then
    verify oclgrind ising2d pinned L=6 walkers=3 knobs.lanes=4
    verify oclgrind ising3d pinned L=4 walkers=1 hits=2 tile_height=2 knobs.tiles=local "${unusual[@]}"
    verify oclgrind potts2d pinned L=16 q=3 walkers=1 knobs.tiles=local knobs.tile_limit=8 \
        knobs.work_group=16
else
    skip_part "oclgrind is not installed"
fi

# simulate STATUS WORKLOAD WORD...: with the workload's own config, into a new folder $folder.
simulate() {
    choose "$2" pinned knobs.lanes=8 "${@:3}"
    folder=$(mktemp -u -p "$tmp")
    run "$1" on_pocl "$MUCA_BENCH" simulate "configs/simulate-$2.yaml" --out "$folder" "${sets[@]}" \
        "${flags[@]}"
}
flags=()

refused() {
    simulate 2 "${@:2}"
    assert_has "$err" "$1"
}
refused "needs an even side. Use 14 or 16" ising3d L=15
refused "from 2 to 255" potts2d q=256
refused "tile_width: 32 does not tile L = 64" ising2d hits=2 tile_width=32
refused "tile_height: 4 does not tile L = 12" ising2d L=12 hits=2 tile_height=4
refused "there is room for" ising2d L=32768 walkers=100
refused "Set problem.update to heat_bath" ising2d 'simulation.betas=[0.1, 0]'

short=(L=4 walkers=64 bits=6 simulation.thermalisation=100 simulation.measurements=200)
simulate 0 ising2d "${short[@]}" 'simulation.betas=[0.5, 0.3, 0.5]'
assert_has "$err" "Metropolis sweeps never reach some states"
assert_has "$err" "Raise problem.bits"
assert_matches "$out" '^ *0\.3 +-0\.[0-9]+\([0-9]+\) '
assert_equal "beta 0.5 0.3 0.5" "$(cut -d, -f1 "$folder/exact_thermo.csv" | paste -sd' ')"
assert_has "$folder/simulation.json" "\"updates\": $((3 * 2100 * 64 * 16))"
assert_has "$folder/report.html" "the jackknife over independent walkers"
if have gnuplot; then
    for figure in energy specific_heat abs_m susceptibility binder tau_energy; do
        assert test -s "$folder/figures/$figure.svg"
    done
fi

# Without restarts, order builds up from one short stage to the next.
flags=(--no-figures)
last_order() {
    simulate 0 ising2d "${short[@]}" measure_every=1 simulation.measurements=2 \
        simulation.thermalisation=0 simulation.start=random "simulation.restart=$1" \
        "simulation.betas=[$(printf '0.6, %.0s' {1..20})0.6]"
    tail -n 1 "$folder/thermo.csv" | cut -d, -f7
}
assert_true "$(last_order false) > $(last_order true) + 0.15"
