#!/usr/bin/env bash
# `best` on made-up journals. test_standalone.c tests it on a real run.
source tests/support/lib.sh
source tests/support/journal.sh
need jq

dir=$tmp/run
journal "$dir" devices=2 sizes='8 32'

# json FILTER ARGUMENT...
json() {
    run 0 bench best --format json "${@:2}"
    jq -c "$(by_value "$1")" "$out"
}

run 0 bench best "$dir"
assert_equal 5 "$(wc -l <"$out")"
assert_matches "$out" '^Device 1 \(Toy\) +8 +4096 +0.150 .*stale; ties with 1 +local-private-64-16 +-cl-std'
assert_has "$err" 'is stale: it was tuned on kernel source 0123456789abcdef'

for selector in gpu amd-gpu 1 'device 1' 'Device 1 (Toy)'; do
    assert_equal '[0.15]' "$(json '[.best[].ns]' "$dir" --device "$selector" -L 8)"
done
assert_lacks "$err" nearest
run 2 bench best "$dir" --device nvidia
assert_has "$err" 'Device 0 (Toy), L=8'

run 0 bench best "$dir" --format options --device cpu --set problem.L=32
assert_equal '-cl-std=CL1.2 -DL=32 -DWORK_GROUP=64 -DLANES=16 -DMUCA_BENCH_WALKERS=4096 -DMUCA_BENCH_GLOBAL_SIZE=256 -DMUCA_BENCH_LOCAL_SIZE=64' "$(<"$out")"
run 2 bench best "$dir" --format options
assert test ! -s "$out"

# Nearest is by ratio. Options for another L are shown as such, and never handed to a compiler.
assert_equal '[32,32]' "$(json '[.best[].L]' "$dir" -L 18)"
assert_has "$err" 'no winner at L=18, so this is the nearest, from L=32'
run 1 bench best "$dir" --format options --device cpu -L 18
assert test ! -s "$out"

journal "$tmp/rounds" rounds='10 7' sizes=8
assert_equal '[0.175]' "$(json '[.best[].ns]' "$tmp/rounds" --set problem.rounds=7)"

# A header's look-up could not distinguish these.
journal "$tmp/other" workload=other sizes=8 slow=4
run 2 bench best "$tmp/rounds" --format header
run 2 bench best "$dir" "$tmp/other" --format header
assert_has "$err" 'workload=other, L=8'
run 0 bench best "$dir" "$tmp/other" --format header --set workload=toy
assert_equal '[1]' "$(json '[.best[].ns]' "$dir" "$tmp/other" --set workload=other)"

# Of two runs of one problem, the later counts.
journal "$tmp/later" rounds=10 sizes=8 slow=2 started=2026-02-01T00:00:00Z
assert_equal '[0.5,0.175]' "$(json '[.best[].ns]' "$tmp/later" "$tmp/rounds")"

sed 's/"clock":"events"/"clock":"host"/' "$dir/journal.jsonl" >"$tmp/wall.jsonl"
assert_equal '["host"]' "$(json '[.best[].clock] | unique' "$tmp/wall.jsonl")"
run 0 bench best "$tmp/wall.jsonl"
assert_has "$out" 'wall clock'

# Times in unlike units do not choose between two walker counts.
journal "$tmp/relabelled" sizes=8 slow=64 unit=lattice source_hash=fedcba started=2026-02-01T00:00:00Z
sed -i 's/"walkers":"auto"/"walkers":4096/' "$tmp/relabelled/journal.jsonl"
assert_equal '["lattice"]' \
    "$(json '[.best[].unit]' "$tmp/rounds" "$tmp/relabelled" --set problem.rounds=10)"

# Each value of a setting that is not compiled in has its own winner.
journal "$tmp/betas" rounds='10 7' sizes='8 32'
sed -i 's/"compiled":\["L","rounds"\]/"compiled":["L"]/; s/"rounds":/"beta":/' "$tmp/betas/journal.jsonl"
assert_equal '[[10,0.25],[7,0.175]]' "$(json '[.best[] | [.problem.beta, .ns]]' "$tmp/betas" -L 8)"
assert_equal 4 "$(json '.best | length' "$tmp/betas")"
run 2 bench best "$tmp/betas" --format header
assert_has "$err" 'beta=7, L=8'
run 0 bench best "$tmp/betas" --format header --set problem.beta=7
assert_has "$out" ', 0.175,'
assert_lacks "$out" ', 0.25,'

# Each L's winner is slow at the other, and a third variant is 2% behind at both.
journal "$tmp/split" sizes='8 32'
jq -c 'if .phase == "final" and .knobs.lanes == 16 and .knobs.weights == "local" then
        .ns *= ({"1 64": 1, "1 128": 2, "3 64": 1.5, "3 128": (1 / 1.02)}["\(.job) \(.knobs.work_group)"] // 1)
    elif .type == "verdict" and .job == 3 then .winner += 2 else . end' \
    "$tmp/split/journal.jsonl" >"$tmp/split.jsonl"
assert_equal '[64,128]' "$(json '[.best[].local]' "$tmp/split.jsonl")"
assert_equal '[32,32]' "$(json '[.best[].local]' "$tmp/split.jsonl" --across L)"
assert_has "$err" 'local-private-32-16 has the least worst slow-down: 1.02×'
assert_equal '[64,128]' "$(json '[.best[].local]' "$tmp/split.jsonl" --across devices)"
assert_equal '[64,128,64,128]' \
    "$(json '[.best[].local]' "$tmp/split.jsonl" "$dir" --device 0 --across devices)"

journal "$tmp/cut" stop_at=8
run 1 bench best "$tmp/cut"
assert_has "$err" 'the run was interrupted'
mkdir "$tmp/simulated" && touch "$tmp/simulated/simulation.json"
run 2 bench best "$tmp/simulated"
assert_has "$err" 'holds a simulation'
run 2 bench best
assert_has "$err" 'the store holds no results'
run 2 bench best "$dir" --format haeder
assert_has "$err" header
run 2 bench best "$dir" -L 0
