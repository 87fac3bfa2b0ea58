#!/usr/bin/env bash
# A simulation whose problem has no stored winner borrows the nearest one that passes.
source tests/support/simulate.sh
winners=$XDG_DATA_HOME/muca-bench/winners

pin 'work_group=[1,2,4]'
echo 'workload: muca-ising2d' >"$tmp/it's.yaml"
simulate=("$MUCA_BENCH" simulate "$tmp/it's.yaml" "${variant[@]}" --no-figures
    --set problem.L=4 --set problem.walkers=64)

run 0 on_pocl "$MUCA_BENCH" tune "$tmp/it's.yaml" "${variant[@]}" --out "$tmp/neighbour" \
    --set problem.L=6 --set problem.walkers=64 --set knobs.work_group=2 --set budget=0.001 \
    --set floors=false --set coverage=false
mv "$winners"/*.json "$tmp/entry.json"

# entry NAME FILTER: store a changed copy of that winner.
entry() {
    jq -c "$2" "$tmp/entry.json" >"$winners/$1.json"
}
entry near '.source_hash = "older" | .ns = 12345'
entry far '.problem.L = 32 | .knobs.work_group = 4'
entry elsewhere '.problem.L = 4 | .knobs.work_group = 1 | .device.chip = "another"'

run 0 on_pocl "${simulate[@]}" --out "$tmp/near"
assert_matches "$err" '^Borrowing the winner for L=6, .* from another kernel source: it is verified'
assert_lacks "$err" 'tuning for'
assert_lacks "$err" 12345
assert_equal 2 "$(record "$tmp/near" '.sessions[0].knobs.work_group')"
assert_equal 3 "$(find "$winners" -name '*.json' | wc -l)"
advice=$(sed -n 's/.*To tune for this problem, run //p' "$err")

# One that does not pass gives way to the next, and the results are the same.
SHIM_FAULTS=wrong-results:WORK_GROUP=2 run 0 on_shim cpu "${simulate[@]}" --out "$tmp/far"
assert_has "$err" 'cannot be used'
assert_has "$err" 'Borrowing the winner for L=32'
assert_equal 4 "$(record "$tmp/far" '.sessions[0].knobs.work_group')"
assert cmp "$tmp/near/dos.csv" "$tmp/far/dos.csv"

# The command that it named tunes this very problem.
eval "run 0 on_pocl $advice --out \"\$tmp/tuned\" --set knobs.work_group=2 --set budget=0.001 \
    --set floors=false --set coverage=false"
run 0 on_pocl "${simulate[@]}" --out "$tmp/own"
assert_has "$err" 'Using the stored variant'
