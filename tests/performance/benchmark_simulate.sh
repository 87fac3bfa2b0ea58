#!/usr/bin/env bash
# simulate at L=32 spends at least 90% of its time in kernels, at within 15% of the tuned rate.
source tests/support/simulate.sh

config=(configs/simulate-muca.yaml --set problem.L=32)

# The problem that simulate runs, tuned for the store.
run 0 "$MUCA_BENCH" tune "${config[@]}" --out "$tmp/tuned" --set budget=10s --set coverage=false \
    --set floors=false
tuned=$(jq -s '(.[] | select(.type == "verdict").winner) as $id |
    .[] | select(.type == "candidate" and .id == $id).ns' "$tmp/tuned/journal.jsonl")

started=${EPOCHREALTIME/,/.}
run 0 "$MUCA_BENCH" simulate "${config[@]}" --out "$tmp/run"
seconds=$(jq -n "${EPOCHREALTIME/,/.} - $started")
assert_has "$err" "Using the stored variant"
cat "$out"
share=$(record "$tmp/run" ".kernel_s / $seconds")
rate=$(record "$tmp/run" '1e9 * .kernel_s / .updates')
LC_ALL=C printf 'the whole command: %.1f s, %.3f of it in kernels, at %.3f ns/flip; tuned %.3f\n' \
    "$seconds" "$share" "$rate" "$tuned"
assert_true "$share >= 0.9 && $rate <= 1.15 * $tuned"
