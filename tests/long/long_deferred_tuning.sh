#!/usr/bin/env bash
# A run that could not tune at its start samples first, and then tunes and continues with the winner.
source tests/support/simulate.sh

pin histogram=private 'lanes=[1,4]'
echo 'workload: muca-ising2d' >"$tmp/endless.yaml"

# await TEXT COUNT: until the run has said this so often, or has ended.
await() {
    while (($(grep -c "$1" "$err") < $2)) && kill -0 "$process" 2>/dev/null; do
        sleep 0.1
    done
}

start() {
    rm -rf "$XDG_DATA_HOME/muca-bench"
    : >"$err"
    "$MUCA_BENCH" simulate "$tmp/endless.yaml" --set problem.L=4 --set problem.walkers=64 \
        --set simulation.production=1e15 "${variant[@]}" --out "$@" >"$out" 2>"$err" &
    process=$!
}

winners() {
    find "$XDG_DATA_HOME" -path '*/winners/*.json' | wc -l
}

ends_tuned() {
    await "Simulating with" 1
    assert_has "$err" "but not tuned"
    assert_equal 0 "$(winners)"
    await "Simulating with" 2
    kill -TERM "$process"
    wait "$process" || true
    assert_has "$err" "Using the winner"
    assert_equal 1 "$(winners)"
    assert_equal true "$(record "$1" '.sessions | length == 2 and .[1].first_step > 0')"
}

start "$tmp/resumed" --resume
ends_tuned "$tmp/resumed"

start "$tmp/suspended"
await "tuning for" 1
kill -STOP "$process"
sleep 15
kill -CONT "$process"
ends_tuned "$tmp/suspended"

# A long run of a study does not keep the variant that it has borrowed from a smaller size.
"$MUCA_BENCH" simulate "$tmp/endless.yaml" --set problem.L=6,8 --set problem.walkers=64 \
    --set simulation.production=1e15 "${variant[@]}" --out "$tmp/study" >"$out" 2>"$tmp/study.log" &
process=$! err=$tmp/study.log
await_change "$tmp/study/L6/simulation.json" $process
assert_has "$err" "Borrowing the winner for L=4"
for ((waited = 0; waited < 150 && $(grep -c "Simulating with" "$err") < 2; waited++)); do
    sleep 1
done
kill -TERM "$process"
wait "$process" || true
assert_has "$err" "long enough for a variant of its own"
assert_equal 2 "$(winners)"

# It keeps a winner that was tuned for its problem, even with a few walkers more or fewer.
run 124 timeout 75 "$MUCA_BENCH" simulate "$tmp/endless.yaml" --set problem.L=6,8 --set problem.walkers=80 \
    --set simulation.production=1e15 --set problem.group_size=4 "${variant[@]}" --out "$tmp/own"
assert_has "$err" "Using the stored variant"
assert_equal 0 "$(grep -c "tuning for" "$err")"
