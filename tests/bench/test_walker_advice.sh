#!/usr/bin/env bash
# After a run, simulate names a number of walkers that would be clearly quicker on its devices.
source tests/support/ranks.sh
need_shim

# A lattice takes 8 work-items, and the card has 36 compute units, so 1152 walkers fill it.
choose ising2d pinned work_group=64 L=8 beta=0.3 walkers=16 measure_every=1 \
    simulation.thermalisation=200 simulation.measurements=2048 --no-figures "$patient"
echo 'workload: ising2d' >"$tmp/ising.yaml"
job=("$tmp/ising.yaml" --device gpu "${sets[@]}")
# simulate PROFILES FOLDER OPTION...
simulate() {
    run 0 on_shim "$1" "$MUCA_BENCH" simulate "${job[@]}" --out "$tmp/$2" "${@:3}"
}

# A production keeps 1024 measurements, so the gain is (200 + 2048) / (200 + 1024).
advice="problem.walkers=32 and simulation.measurements=1024 would reach the same errors about 1.8 times"
simulate gfx1030 few
assert_has "$err" "The device was far from full: 16 walkers use about 1.4% of it"
assert_has "$err" "$advice"
assert_lacks "$tmp/few/simulation.json" "far from full"

# The advice keeps its promise, and then there is no more to give, though the card is not yet full.
simulate gfx1030 advised --set problem.walkers=32 --set simulation.measurements=1024
assert_lacks "$err" sooner
ratio="$(numbers "$tmp/advised/thermo.csv" energy_error) / $(numbers "$tmp/few/thermo.csv" energy_error)"
assert_true "$ratio > 0.6 && $ratio < 1.6"

# A session that only analyses has used no device.
simulate gfx1030 few --resume
assert_lacks "$err" sooner

simulate gfx1030,gfx1030-twin two
assert_has "$err" "The devices were far from full: 16 walkers use about 0.69% of them"
same_tables "$tmp/few" "$tmp/two"
if use_mpi mpich; then
    run 0 on_shim gfx1030,gfx1030-twin "${mpirun[@]}" 2 "$program" simulate "${job[@]}" --out "$tmp/ranks"
    assert_equal 1 "$(grep -c "use about 0.69% of them.*$advice" "$err")"
fi

# Two cores are full with 16 walkers, but a canonical run is never advised fewer than its default.
simulate epyc many --device cpu --set problem.walkers=1024 --set simulation.thermalisation=400 \
    --set simulation.measurements=64
assert_has "$err" "The device needs fewer than 1024 walkers"
assert_matches "$err" "walkers=256 and simulation.measurements=256 .* about 2.8 times"

# A stored saturation takes the place of the estimate, unless it is that of another lattice.
run 0 on_shim gfx1030 "$MUCA_BENCH" tune "${job[@]/--no-figures/--set=floors=false}" --out "$tmp/tuned" \
    --set budget=1ms --set coverage=false
entry=$(echo "$XDG_DATA_HOME"/muca-bench/winners/*.json)
mv "$entry" "$tmp/entry.json"
jq -c '.saturation = 6400' "$tmp/entry.json" >"$entry"
simulate gfx1030 stored
assert_has "$err" "use about 0.5% of it"
same_tables "$tmp/few" "$tmp/stored"
jq -c '.saturation = 6400 | .problem.L = 16' "$tmp/entry.json" >"$entry"
simulate gfx1030 other
assert_has "$err" "use about 1.4% of it"
