#!/usr/bin/env bash
# Energy as the objective, throttling and a busy machine, with real launches and imitated sensors.
source tests/support/sensors.sh

# Whichever is faster, the variant that draws a twentieth of the power wins.
for sizes in "32 64" "64 32"; do
    read -r hungry frugal <<<"$sizes"
    SHIM_FAULTS="hungry:WORK_GROUP=$hungry" tune 0 rtx3090 quick "${plain[@]}" \
        knobs.work_group=32,64 objective=energy budget=20s
    assert_equal "energy $frugal" "$(columns "$folder/best.csv" objective work_group)"
    assert_says "The objective was energy, not time: of the 2 fastest finalists"
    assert_equal "" "$(find "$folder.store" -name '*.json')"
done
settings "${plain[@]}" knobs.work_group=32,64
run 2 on_shim rtx3090 "$MUCA_BENCH" configs/quick.yaml --out "$folder" --resume "${sets[@]}"
assert_has "$err" "it was made with 'objective: energy'"

SHIM_FAULTS=stuck-counter tune 0 rtx3090 quick "${plain[@]}" knobs.work_group=64
assert_says "does not advance"
assert_all '.status == "ok"' '.nj == null'

SHIM_FAULTS=throttle SHIM_DRIFT=0.5 tune 0 rtx3090 quick "${plain[@]}" knobs.work_group=64
assert_says "slower during the finals; the clock fell from"
assert_says "the driver held the clock down (temperature)"

# A rival on every core shows without any sensors.
rivals=()
for ((core = 0; core < $(nproc); core++)); do
    timeout 60 sh -c 'while :; do :; done' &
    rivals+=($!)
done
tune 0 cpu quick "${plain[@]}" knobs.work_group=64
kill "${rivals[@]}"
assert_all '.phase == "final"' '.machine.other_load > 0.3'
assert_says "of the cores' time"
