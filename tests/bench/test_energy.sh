#!/usr/bin/env bash
# Energy and the machine's state, from an imitated counter to the report.
source tests/support/sensors.sh

# The objective is refused before anything is built or written.
refused() {
    run 2 on_shim "$1" "$MUCA_BENCH" "configs/$2.yaml" --set objective=energy --out "$tmp/refused"
    assert_has "$err" "$3"
    assert test ! -e "$tmp/refused"
}
refused cpu quick "has no RAPL zone"
assert_has "$err" "--set: objective: energy cannot be measured on"
SHIM_FAULTS=no-counter refused rtx3090 quick "NVML has no energy counter"
refused rtx3090 rank-samples "ranked by their time to solution"

tune 0 rtx3090 quick "${plain[@]}" knobs.work_group=64
assert_all '.status == "ok"' '.machine | type == "object"'
assert_all '.phase == "final"' '.machine | .other_load | . >= 0 and . <= 1'
assert_says "nJ/flip"
assert_says "idle power included, in the whole board, by NVML, read from"
assert_equal "time 1980 9750 350 61 0.97" "$(columns "$folder/best.csv" objective clock_mhz \
    memory_clock_mhz power_limit_w temperature_c device_load)"
# The imitated card draws 100 W. Other tests may slow the launches after they were timed.
read -r ns nj low high watts < <(numbers "$folder/best.csv" ns_per_flip nj nj_low nj_high watts)
assert_true "$watts > 90 && $watts < 110 && $low <= $nj && $nj <= $high"
assert_true "$nj > 20 * $ns && $nj < 500 * $ns"
assert_has "$folder/report.html" "the clock was 1980 MHz"
