#!/usr/bin/env bash
# simulate at L=32 spends at least 90% of its time in kernels, at within 15% of the tuned rate.
# Its memory is the lattices and tables plus a constant, also at ten times the walkers.
source tests/support/simulate.sh
need /usr/bin/time

config=(configs/simulate-muca.yaml --set problem.L=32)

# The problem that simulate runs, tuned for the store.
run 0 "$MUCA_BENCH" tune "${config[@]}" --out "$tmp/tuned" --set budget=15s --set coverage=false \
    --set floors=false --set problem.walkers=2048 --set problem.measure=transitions \
    --set problem.group_size=128
tuned=$(jq -s '(.[] | select(.type == "verdict").winner) as $id |
    .[] | select(.type == "candidate" and .id == $id).ns' "$tmp/tuned/journal.jsonl")

# measure STATUS FOLDER OPTION...: sets $seconds and $kib for a whole command.
measure() {
    run "$1" /usr/bin/time -o "$tmp/usage" -f '%e %M' "$MUCA_BENCH" simulate "${config[@]}" \
        --out "$tmp/$2" "${@:3}"
    read -r seconds kib < <(tail -n 1 "$tmp/usage")
}

measure 0 run
assert_has "$err" "Using the stored variant"
share=$(record "$tmp/run" ".kernel_s / $seconds")
rate=$(record "$tmp/run" '1e9 * .kernel_s / .updates')
printf 'simulate: %s s, %.3f of it in kernels, at %.3f ns/flip; tuned %.3f\n' "$seconds" "$share" \
    "$rate" "$tuned"

# Compilers would hide the rest, so each size is run twice, and measured with its kernels cached.
mapfile -t knobs < <(record "$tmp/run" '.sessions[0].knobs | to_entries[] |
    "--set=knobs.\(.key)=\(.value)"')
declare -A peak
for walkers in 20480 204800; do
    for pass in cold warm; do
        measure 1 "$walkers-$pass" "${knobs[@]}" --set problem.walkers=$walkers --no-figures \
            --set simulation.max_iterations=15
    done
    peak[$walkers]=$kib
done
# Both sizes have 80 to 100 groups. A lattice is held by the host and, on a CPU, by the device too.
each=$((1024 * (peak[204800] - peak[20480]) / (204800 - 20480)))
lattice=$(record "$tmp/run" 'if .sessions[0].knobs.lattice == "bytes" then 1024 else 128 end')
echo "memory: ${peak[20480]} and ${peak[204800]} KiB, $each bytes for each further walker"

assert_true "$share >= 0.9 && $rate <= 1.15 * $tuned"
assert_true "$each <= 1.5 * (128 + $lattice)"
