#!/usr/bin/env bash
# In production at L=32, two ranks with a core each reach 1.8 times the rate of one.
source tests/support/ranks.sh
use_mpi openmpi || exit 77
(($(nproc) >= 2)) || skip "there is only one processor"

run 0 "$MUCA_BENCH" exact 32 --ln
awk 'BEGIN { print "E,ln_g" } /^-?[0-9]/ { print $1 "," $2 }' "$out" >"$tmp/dos.csv"
folder=$tmp/run variant=()

# go_on RANKS SECONDS: that much more of one run, whose exact weights need a single iteration.
go_on() {
    run 1 mpirun.openmpi --host localhost:2 --use-hwthread-cpus --bind-to hwthread -np "$1" \
        "$program" simulate configs/simulate-muca.yaml --device cpu --out "$folder" --resume \
        --set problem.L=32 --set "simulation.start_from=$tmp/dos.csv" "${variant[@]}" \
        --set=simulation.{max_iterations=1,flatness=0.9,thermalisation=0,production=1e15} \
        --set simulation.magnetisation=false --set "simulation.walltime=$2s"
    assert_has "$err" "stopped by the walltime"
    assert_equal "1 $1" "$(record "$folder" '.sessions[-1].device.units') $(busy_devices "$folder" |
        awk '{ print $NF }')"
}

# rate RANKS: flips per second of sampling.
rate() {
    local before
    before=$(record "$folder" '{updates, wall_s} | tojson')
    go_on "$1" 5
    record "$folder" "$before as \$b | (.updates - \$b.updates) / (.wall_s - \$b.wall_s)"
}

go_on 1 1 # tunes
pin_as "$folder"
until (($(record "$folder" .steps) > 3000000)); do # the iteration has 2.2 million
    go_on 2 5
done
ratios=()
for _ in 1 2 3; do
    one=$(rate 1) two=$(rate 2)
    ratios+=("$(jq -n "$two / $one")")
    LC_ALL=C printf 'one rank %.3g flips/s, two %.3g: %.3f times\n' "$one" "$two" "${ratios[-1]}"
done
assert_true "$(printf '%s\n' "${ratios[@]}" | LC_ALL=C sort -g | sed -n 2p) >= 1.8"
