#!/usr/bin/env bash
# The ladder reaches an error of ln g at least ten times sooner than a multicanonical run. Each time
# is that of the whole command, with a stored winner, and is scaled to the target error.
source tests/support/simulate.sh

# seconds CONFIG L TARGET
seconds() {
    local config=("configs/$1.yaml" --set "problem.L=$2" --set "simulation.target_error=$3")
    run 0 "$MUCA_BENCH" tune "${config[@]}" --out "$tmp/tuned-$1-$2" --set budget=15s \
        --set coverage=false --set floors=false
    local started=${EPOCHREALTIME/,/.}
    run 0 "$MUCA_BENCH" simulate "${config[@]}" --out "$tmp/$1-$2"
    record "$tmp/$1-$2" "(${EPOCHREALTIME/,/.} - $started) * pow(.results.rms_error / $3; 2)"
}

for problem in "16 0.002" "32 0.01"; do
    read -r L target <<<"$problem"
    ladder=$(seconds dos "$L" "$target")
    multicanonical=$(seconds simulate-muca "$L" "$target")
    LC_ALL=C printf 'L=%d, error %g: the ladder takes %.2f s, and a multicanonical run %.1f s\n' \
        "$L" "$target" "$ladder" "$multicanonical"
    assert_true "$multicanonical >= 10 * $ladder"
done
