#!/usr/bin/env bash
# Every stop signal ends a run in good order, also when it reaches all the processes of the job.
source tests/support/compute_node.sh
need pgrep

process_tree() {
    local child
    echo "$1"
    for child in $(pgrep -P "$1"); do
        process_tree "$child"
    done
}

# signal_all SIGNAL: to $job and all that descends from it, as a scheduler does.
signal_all() {
    local pids
    mapfile -t pids < <(process_tree "$job")
    kill "-$1" "${pids[@]}" 2>/dev/null || true
}

stopped_by() {
    ends 1
    assert_has "$err" "stopped by SIG$1, with a checkpoint in $2"
    assert test -s "$2/checkpoint"
}

# An empty cache makes the process itself compile, and LLVM then installs its handlers.
cache=$tmp/pocl
for signal in USR1 USR2 HUP XCPU; do
    POCL_CACHE_DIR=$cache start env --default-signal "$MUCA_BENCH" "${endless[@]}" --out "$tmp/$signal"
    await $job grep -q Simulating "$err"
    signal_all $signal
    stopped_by $signal "$tmp/$signal"
done

# A signal during the choice of a variant ends that choice.
start "$MUCA_BENCH" "${endless[@]}" --out "$tmp/choosing" --set 'knobs.work_group=[16,32,64]'
await $job grep -q "tuning for" "$err"
signal_all USR1
stopped_by USR1 "$tmp/choosing"

# Under nohup SIGHUP does nothing, even where MPI's libraries have taken it over before `main`.
for program in "$BUILD"/tests/muca-bench-{plain,mpich}; do
    [[ -x $program ]] || continue
    folder=$tmp/nohup-${program##*-}
    start nohup "$program" "${endless[@]}" --out "$folder"
    await $job grep -q Simulating "$err"
    kill -HUP $job
    kill -TERM $job
    stopped_by TERM "$folder"
done

# The tuner's workers outlive these signals, and are not blamed for them.
tune=("$MUCA_BENCH" configs/quick.yaml --device cpu "$patient" --out "$tmp/tuned"
    --set={problem.{L=4,walkers=64},floors=false,budget=1h})
start "${tune[@]}"
await $job grep -q '"type":"candidate"' "$tmp/tuned/journal.jsonl"
candidates() {
    grep -c '"type":"candidate"' "$tmp/tuned/journal.jsonl"
}
has_more_than() {
    (($(candidates) > $1))
}
for signal in TERM USR1 USR2 HUP XCPU; do
    assert pkill "-$signal" -P $job
done
await $job has_more_than $(($(candidates) + 1))
signal_all USR2
ends 1
assert_has "$err" "interrupted by SIGUSR2. Add --resume"
assert_has "$tmp/tuned/measurements.csv" ,ok,
assert_lacks "$tmp/tuned/journal.jsonl" '"status":"crashed"'

# A second Ctrl-C does not wait for a compiler that hangs.
need_shim
shimmed=(env LD_PRELOAD="$BUILD/tests/shim.so" "SHIM_DEVICES=gfx1030,gfx1030-twin")
start "${shimmed[@]}" SHIM_FAULTS=compiler-hang "$MUCA_BENCH" "${endless[@]}" --device gpu \
    --out "$tmp/hung"
await $job grep -q WORK_GROUP "$SHIM_LOG"
while kill -INT $job 2>/dev/null; do sleep 0.3; done
ends 130

start "${shimmed[@]}" "$MUCA_BENCH" scale "${small[@]}" --device gpu --out "$tmp/scale" \
    --seconds 1000 --set simulation.production=1e14
await $job grep -q Round "$err"
signal_all USR1
ends 1
assert_has "$err" "stopped by SIGUSR1, so nothing is reported"

# On several ranks, a signal to one is enough.
for mpi in openmpi:USR1:1 mpich:USR2:0; do
    IFS=: read -r mpi signal rank <<<"$mpi"
    use_mpi "$mpi" || continue
    strike "$signal" "$rank" "$tmp/$mpi/checkpoint" "${mpirun[@]}" 2 "${noting[@]}" "$program" \
        "${endless[@]}" --out "$tmp/$mpi"
    assert_has "$err" "stopped by SIG$signal, with a checkpoint in $tmp/$mpi"
done
