#!/usr/bin/env bash
# With `walkers: auto`, a resumed run keeps the count of its checkpoint.
source tests/support/simulate.sh

pin_fast
echo '{workload: muca-ising2d, problem: {L: 4}}' >"$tmp/small.yaml"
simulate() {
    (cd "$tmp" && "$MUCA_BENCH" simulate small.yaml "${variant[@]}" --no-figures "$@")
}
# assert_continued FOLDER WALKERS: its second session began where the first had ended.
assert_continued() {
    assert_equal "$2 true" "$(record "$1" '"\(.problem.walkers) \(.sessions[1].first_step > 0)"')"
}

# Another target error would give a new run another count.
run 0 simulate --out target --set simulation.target_error=0.05
walkers=$(record "$tmp/target" .problem.walkers)
run 0 simulate --out target --resume \
    --set "simulation.target_error=$(record "$tmp/target" '.results.rms_error / 3')"
assert_continued "$tmp/target" "$walkers"

# The count of a new run plays no part, even if it would be refused for these groups.
groups=(--set problem.group_size=2048)
run 0 simulate "${groups[@]}" --set problem.walkers=8192 --set simulation.production=1e7
run 0 simulate "${groups[@]}" --resume --set simulation.production=2e7
assert_equal 1 "$(grep -c 'continues with problem.walkers=8192, as its checkpoint recorded' "$err")"
assert_continued "$tmp/results/small" 8192

# A count that is given is not replaced.
run 2 simulate "${groups[@]}" --resume --set problem.walkers=16384
assert_has "$err" problem.walkers

# A checkpoint of the first format has its count too.
old=$tmp/old
cp -r tests/data/formats/unfinished-1 "$old"
gunzip "$old/checkpoint.gz"
run 0 "$MUCA_BENCH" simulate "$old/config.yaml" --out "$old" --resume --no-figures "${variant[@]}" \
    --set problem.walkers=auto
assert_continued "$old" 16
