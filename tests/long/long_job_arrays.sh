#!/usr/bin/env bash
# Jobs on several nodes leave each other's results intact, whatever locks their file system lacks.
source tests/support/compute_node.sh

quick=$PWD/configs/quick.yaml
bench=$BUILD/tests/muca-bench-plain
brief+=(--no-figures)

# A PATH with PoCL's linker, and without gnuplot, which is slow.
mkdir "$tmp/bin"
! have ld || ln -s "$(command -v ld)" "$tmp/bin"

# array LOCKS COUNT ARGUMENT...: in a new current folder, run jobs that reach their first lock
# together, each on its own node and with its number for SEED. $statuses has their sorted statuses.
array() {
    local task pids=() pid all=()
    cd "$(mktemp -d -p "$tmp")"
    for ((task = 1; task <= $2; task++)); do
        all=("${@:3}")
        "${on_cluster[@]}" CLUSTER_LOCKS="$1" CLUSTER_JOBS="$2" CLUSTER_BARRIER="$PWD.barrier" \
            CLUSTER_NODE=node$task PATH="$tmp/bin" "${all[@]//SEED/$task}" >>"$out" 2>>"$err" &
        pids+=($!)
    done
    all=()
    for pid in "${pids[@]}"; do
        wait "$pid" && all+=(0) || all+=($?)
    done
    statuses=$(printf '%s\n' "${all[@]}" | sort | xargs)
    assert_equal "" "$(find . "$XDG_DATA_HOME" "$XDG_CACHE_HOME" -name '*.lease-*' -o -name '*.part-*')"
}

assert_eight() {
    assert_equal "0 0 0 0 0 0 0 0" "$statuses"
    assert_equal "1 2 3 4 5 6 7 8" "$(sort | xargs)"
}

mkdir -p "$XDG_DATA_HOME" "$XDG_CACHE_HOME"
run 0 "$bench" "${brief[@]}" --set problem.seed=8 --out "$tmp/alone"
for locks in gpfs localflock; do
    array $locks 8 "$bench" "${brief[@]}" --set problem.seed=SEED
    jq .problem.seed results/*/simulation.json | assert_eight
    same_tables "$tmp/alone" "$(jq -r 'select(.problem.seed == 8) | input_filename |
        rtrimstr("/simulation.json")' results/*/simulation.json)"
done

array noflock 8 "$bench" "$quick" "${variant[@]}" "$patient" \
    --set={problem.{L=4,walkers=64,seed=SEED},floors=false,budget=1ms,run_deadline=10m}
jq 'select(.type == "job").problem.seed' results/*/journal.jsonl | assert_eight
assert_equal 8 "$(grep -l ,ok, results/*/best.csv | wc -l)"
assert_equal true "$(jq '.ns > 0' "$XDG_DATA_HOME"/muca-bench/winners/*)"

array localflock 8 LD_PRELOAD="$BUILD/tests/shim.so $BUILD/tests/cluster.so" \
    SHIM_DEVICES=gfx1030,gfx1030-twin "$bench" scale "${small[@]}" --device gpu --seconds 0.01 \
    --rounds 1 --set simulation.production=1e14 --set problem.seed=SEED
jq '[.config.problem.seed] | flatten[0]' results/*/scaling.json | assert_eight

array localflock 8 "$bench" cudamuca "${variant[@]}" "$patient" -L 4 -W 64 -s SEED
find . -name stats.dat -exec sed -n 's/^seed = //p' {} + | assert_eight
assert test -s stats.dat

# Of jobs with the same --out, one runs.
for locks in gpfs localflock noflock; do
    array $locks 3 "$bench" "${brief[@]}" --set problem.seed=SEED --out same
    assert_equal "0 2 2" "$statuses"
    assert_equal "ok 1" "$(record same '"\(.status) \(.sessions | length)"')"
done

# A run's heartbeat keeps another node out. So does its lock while it is suspended.
on_node() {
    exec "${on_cluster[@]}" CLUSTER_LOCKS="$1" CLUSTER_NODE="$2" "$bench" "${endless[@]}" --out long \
        --resume
}
elsewhere() (on_node "$@")
on_node gpfs first 2>first.err &
first=$!
await $first test -e long/checkpoint
run 2 elsewhere localflock second
assert_has "$err" "another run is using long"
kill -STOP $first
await $first grep -q '^State:.T' /proc/$first/status
touch -d '1 hour ago' long/.muca-bench.lease-run-1
run 2 elsewhere gpfs second

# Without locks, a silent run loses its folder, and ends when it wakes.
start on_node localflock second
await $job grep -q Simulating "$err"
assert_has "$err" "has fallen silent"
kill -CONT $first
job=$first ends 1
assert_has first.err "another run has taken over long"

# A run that was killed on the same node is not waited for.
kill -KILL $job
ends 137
start on_node noflock second
await $job grep -q Simulating "$err"
assert_lacks "$err" "has fallen silent"
kill $job
ends 1
assert_equal "" "$(find long -name '*.lease-*')"

# Nor is one whose process id lives on, as a zombie's does, or is the new run's, as in a container.
# takes_over_from PID LOCKS
takes_over_from() {
    echo "{\"host\":\"here\",\"pid\":${1/own/$BASHPID}}" >long/.muca-bench.lease-run-1
    on_node "$2" here
}
for case in "$$ gpfs" "own noflock"; do
    # shellcheck disable=SC2086
    start takes_over_from $case
    await $job grep -q Simulating "$err"
    assert_lacks "$err" "has fallen silent"
    kill $job
    ends 1
done

# A stop signal ends the wait for a silent run.
echo '{"host":"other","pid":1}' >long/.muca-bench.lease-run-1
start "$bench" "${endless[@]}" --out long --resume
await $job grep -q "has fallen silent" "$err"
kill $job
ends 1
assert_has "$err" "stopped by SIGTERM before the run began"

# A run that must end at once makes its lease look old, so that the next waits only briefly.
LD_PRELOAD=$BUILD/tests/shim.so SHIM_DEVICES=gfx1030,rtx3090 \
    start "$bench" scale "${small[@]}" --device gpu --seconds 1000 --set simulation.production=1e14 --out abrupt
await $job test -s abrupt/.muca-bench.lease-run-1
kill $job
ends 1
assert test abrupt/.muca-bench.lease-run-1 -ot "$bench"

# The commands that write what they make of results take turns in a folder.
cd "$support/../.."
source tests/support/journal.sh
journal "$tmp/tuned"
mkdir "$tmp/exports"
lease=$tmp/exports/.muca-bench.lease-report-1
echo '{"host":"other","pid":1,"beats":0}' >"$lease"
start "$bench" export "$tmp/tuned" --out "$tmp/exports"
await $job grep -q "has fallen silent" "$err"
assert_equal "" "$(ls "$tmp/exports")"
rm "$lease"
ends 0
assert test -s "$(head -n 1 "$out")"
