#!/usr/bin/env bash
# Tuning from the command line, on the real device, with a few plain variants.
# shellcheck disable=SC2016 # the $ in single quotes are for jq and sh
source tests/support/lib.sh
need jq pgrep
root=$PWD
cd "$tmp"

cat >"tiny run.yaml" <<'END'
workload: muca-ising2d
devices: cpu
problem: {L: 4, walkers: 37}
budget: 1h
floors: false
coverage: false
END
cp "tiny run.yaml" open.yaml
# Every knob is pinned to its default, the plain layout, but for two work-group sizes.
"$MUCA_BENCH" open.yaml --set budget=0.001 --dry-run >plan
assert_matches plan 'L=4: [0-9]+ variants, 37 walkers'
assert test ! -e results
{
    echo "knobs:"
    sed -nE '/^knobs:/,/^$/s/^(  [a-z_]+): \[([a-z0-9_]+).*/\1: \2/p' \
        "$root/variants/muca-ising2d.yaml" | sed 's/work_group: .*/work_group: [1, 2]/'
} >>"tiny run.yaml"
tune=("$MUCA_BENCH" "tiny run.yaml")
brief=(--set budget=0.001)

# query FOLDER FILTER: apply a jq filter to the array of a journal's records.
query() {
    jq -rs "$2" "$1/journal.jsonl"
}

# await COMMAND...: until it succeeds.
await() {
    local deadline=$((SECONDS + 300))
    until "$@"; do
        ((SECONDS < deadline)) || fail "never happened: $*"
        sleep 0.05
    done
}

# gone PID...: whether none of them runs. Orphans may linger as zombies in a container.
gone() {
    (($# > 0)) || fail "there were no workers"
    ! ps -o stat= -p "$(IFS=,; echo "$*")" | grep -qv '^Z'
}

tried() {
    grep -sq '"type":"candidate"' "$1/journal.jsonl"
}

# Bad input is refused before any work.
touch file
run 2 "${tune[@]}" --out file/below
assert_has "$err" "cannot write in the folder"
mkdir copied
touch copied/best.csv
run 2 "${tune[@]}" --out copied
assert_has "$err" "holds an earlier run"
run 2 "$MUCA_BENCH" worker
run 2 "$MUCA_BENCH" verify

# SIGKILL leaves no worker, and the folder is locked until then.
folder="results/tiny run"
"${tune[@]}" >/dev/null 2>&1 &
tuner=$!
await tried "$folder"
run 2 "${tune[@]}" --resume
assert_has "$err" "another run is using"
mapfile -t workers < <(pgrep -P $tuner)
kill -KILL $tuner
wait $tuner 2>/dev/null || true
await gone "${workers[@]}"

# It resumes after a half-written line, and repeats nothing.
first=$(grep -m1 '"type":"candidate"' "$folder/journal.jsonl")
printf '%s' "${first:0:60}" >>"$folder/journal.jsonl"
run 0 "${tune[@]}" "${brief[@]}" --resume
assert_has "$err" "Resuming the run in $folder"
assert_has "$out" "For L=4, choose weights="
assert_has "$folder/journal.jsonl" "$first"
assert_equal "2 1 1" "$(query "$folder" '[map(select(.type == "run")), map(select(.type == "job")),
    map(select(.phase == "start"))] | map(length) | join(" ")')"
assert_equal true "$(query "$folder" '(.[] | select(.type == "verdict").winner) as $id |
    .[] | select(.id == $id) | .phase == "final" and .status == "ok" and (.samples | length) >= 6
    and 0 < .ci_low and .ci_low <= .ns and .ns <= .ci_high and .kernel_s > 0 and .wall_s > .kernel_s
    and .build_s > 0 and has("local_bytes") and has("private_bytes")')"
assert_has "$folder/best.csv" ",ok,"
run 0 "$MUCA_BENCH" best --format options
assert_has "$out" "-DL=4"
run 0 "${tune[@]}" --resume
assert_has "$err" "is finished"
run 0 sh -c '"$@" <&- 2>&-' sh "${tune[@]}" --resume
assert_equal "" "$(grep -v '^{' "$folder/journal.jsonl")"
run 2 "${tune[@]}" --out "$folder"
assert_has "$err" "holds an earlier run"

# Damage is named, and a winner whose time it took is timed again. Line ends are no damage.
cp -r "$folder" damaged
winner=$(query "$folder" '.[] | select(.type == "verdict").winner')
line=$(grep -n "\"id\":$winner," "$folder/journal.jsonl" | cut -d: -f1)
sed "${line}s/,.*//" "$folder/journal.jsonl" | tr '\n' '\r' >damaged/journal.jsonl
run 0 "${tune[@]}" "${brief[@]}" --resume --out damaged
assert_has "$err" "damaged/journal.jsonl:$line: the journal is damaged"
assert_has damaged/journal.jsonl "$first"
run 0 "$MUCA_BENCH" best damaged --format options
assert_has "$out" "-DL=4"
assert_lacks "$err" "no line has"

# A kernel broken on purpose: in groups of 1, it saves three rounds of its random numbers.
broken="$tmp/it's broken"
mkdir -p "$broken/kernels/muca-ising2d"
cat - "$root/kernels/muca-ising2d/kernel.cl" >"$broken/kernels/muca-ising2d/kernel.cl" <<'END'
#if WORK_GROUP == 1
#undef ROUNDS
#define ROUNDS 7
#endif
END
run 2 env MUCA_BENCH_SOURCES="$broken" "${tune[@]}" --resume --out "$folder"
assert_has "$err" "another kernel source"
cp "$folder/journal.jsonl" before
run 0 env MUCA_BENCH_SOURCES="$broken" "${tune[@]}" "${brief[@]}" --resume
assert cmp before "$folder/journal.jsonl"
assert_has "$err" "is marked wrong"
assert_has "$out" "work_group=2,"
assert_equal wrong "$(query "$folder-2" 'map(select(.knobs.work_group == 1).status) | join(" ")')"
run 1 sh -c "$(query "$folder-2" '.[] | select(.status == "wrong").reproduce')"
assert_matches "$out" "^wrong .* work_group=1 .*differs from the reference"
run 1 env MUCA_BENCH_SOURCES="$broken" "${tune[@]}" "${brief[@]}" --set knobs.work_group=1
assert_matches "$err" "no verified winner for L=4 .*differs from the reference"

# Ctrl-C still gives the tables.
set -m
"${tune[@]}" --out stopped >/dev/null 2>stopped.err &
tuner=$!
set +m
await tried stopped
mapfile -t workers < <(pgrep -P $tuner)
kill -INT $tuner
run 1 wait $tuner
assert gone "${workers[@]}"
assert_has stopped.err "--resume"
assert_has stopped/measurements.csv ",ok,"
assert_equal false "$(query stopped '.[-1].complete')"

# Nor does a worker that hangs inside its driver outlive the tuner.
if [[ -f /etc/OpenCL/vendors/pocl.icd ]]; then
    need_shim
    XDG_CACHE_HOME=$tmp/cold SHIM_FAULTS=compiler-hang on_shim cpu \
        sh -c 'echo $$ >pid; exec "$@"' sh "${tune[@]}" --out hung &>/dev/null &
    await grep -q WORK_GROUP "$SHIM_LOG"
    mapfile -t workers < <(pgrep -P "$(<pid)")
    kill -KILL "$(<pid)"
    await gone "${workers[@]}"
else
    skip_part "PoCL is not installed"
fi

# A simulation tunes only if the store has no winner to use or to borrow.
rm -r "$XDG_DATA_HOME/muca-bench/winners"
simulate=("$MUCA_BENCH" simulate "tiny run.yaml" --set simulation.production=1e6)
run 0 "${simulate[@]}"
assert_has "$err" "No variant is stored"
run 0 "${simulate[@]}" --set problem.seed=2
assert_has "$err" "Using the stored variant"
# With a `simulation` section, the problem tuned is the simulation's.
rm -r "$XDG_DATA_HOME/muca-bench/winners"
run 0 "${tune[@]}" "${brief[@]}" --set simulation.production=1e6 --out simulated \
    --set 'problem.measure=[histogram, transitions]'
assert_equal 1 "$(query simulated 'map(select(.type == "verdict")) | length')"
run 0 "${simulate[@]}" --no-figures
assert_has "$err" "Using the stored variant"

run 0 "$MUCA_BENCH" verify "tiny run.yaml"
assert_has "$out" "2 ok, 0 declined, 0 failed"
if have oclgrind; then
    run 0 oclgrind --data-races "$MUCA_BENCH" verify "tiny run.yaml" --device any \
        --set problem.walkers=3
    assert_has "$out" "Oclgrind"
    assert_has "$out" "2 ok"
else
    skip_part "oclgrind is not installed"
fi
