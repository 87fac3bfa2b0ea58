#!/usr/bin/env bash
# Under a driver's faults the run ends, nothing wrong is `ok`, and the cause is named.
source tests/support/imitated.sh

# struck SIZE STATUS CAUSE: that became of the work-group size, and the user is told.
struck() {
    assert_all ".knobs.work_group == $1" \
        ".status == \"$2\" and (.reason | test(\"$3\")) and (.reproduce | length > 0)"
    assert_matches "$folder/measurements.csv" "$3"
    assert_matches "$err" "$3"
}

# A fault for each size but one. Those of running kernels pass the first check, and strike later.
faults=(compiler-crash compiler-exit compiler-error kernel-crash lost-device short-loops
    wrong-results watchdog)
SHIM_FAULTS=events-invented
for i in "${!faults[@]}"; do
    SHIM_FAULTS+=" ${faults[i]}:WORK_GROUP=$((1 << i))\\b"
done
export SHIM_FAULTS SHIM_STEPS=400 SHIM_WATCHDOG=0
tune 0 odd-name quick "${plain[@]}" problem.walkers=5 coverage=true budget=10m
struck 1 crashed "crash while compiling"
struck 2 crashed "exit while compiling"
struck 4 build_failed "ran out of registers"
struck 8 crashed "crash while running"
struck 16 failed "was lost"
struck 32 wrong "end long loops early"
struck 64 wrong "wrong totals"
struck 128 failed watchdog
assert_all '.status == "ok"' '.knobs.work_group == 256 and .clock == "host"'
# shellcheck disable=SC2016
assert_has "$folder/best.csv" '"Card_1, ""rev"" <b>`2`'

# With nothing left that works, the run fails and says why.
one=("${plain[@]}" problem.walkers=5 knobs.work_group=8)
SHIM_FAULTS=compiler-hang tune 1 odd-name quick "${one[@]}" compile_deadline=0.3s
struck 8 timeout "timeout while compiling"
SHIM_FAULTS=kernel-hang tune 1 odd-name quick "${one[@]}" run_deadline=0.5s
struck 8 timeout "timeout while running"
SHIM_FAULTS=unplugged tune 1 odd-name quick "${one[@]}" 'knobs.work_group=[8,16]'
assert_has "$err" "cannot be used"
assert_equal 0 "$(candidates 'map(select(.status == "ok")) | length')"
