#!/usr/bin/env bash
# Winners outlive a change of the kernel source, and MUCA_BENCH_SOURCES ignores no file.
source tests/support/simulate.sh
kernel=kernels/muca-ising2d/kernel.cl

pin 'work_group=[1,2]' weights=image2d
problem=(configs/simulate-muca.yaml "${variant[@]}" --set problem.L=4 --set problem.walkers=64)
tune=("$MUCA_BENCH" tune "${problem[@]}" --set knobs.work_group=2 --set budget=0.001
    --set floors=false --set coverage=false --out "$tmp/run")
run 0 on_pocl "${tune[@]}"

# edited NAME LINES: a folder of sources in which the kernel starts with these lines.
edited() {
    mkdir -p "$(dirname "$tmp/$1/$kernel")"
    printf '%b\n' "$2" | cat - $kernel >"$tmp/$1/$kernel"
    export MUCA_BENCH_SOURCES=$tmp/$1
}

best() {
    run 0 on_pocl "$MUCA_BENCH" best --format json "$@"
    jq -r '.best[0] | "\(.verified) \(.ns > 0) \(.stale != null)"' "$out"
}

# A comment and a moved include leave the winner as it is, with its time.
edited moved '/* A comment. */'
cp kernels/muca-ising2d/walk.cl "$tmp/moved/kernels/elsewhere.cl"
sed -i 's|kernels/muca-ising2d/walk.cl|kernels/elsewhere.cl|' "$tmp/moved/$kernel"
assert_has "$tmp/moved/$kernel" elsewhere.cl
assert_equal "true true false" "$(best)"
run 0 on_pocl "$MUCA_BENCH" simulate "${problem[@]}" --no-figures --out "$tmp/same"
assert_has "$err" "Using the stored variant"

# A journal is judged by the source that it has kept, whichever way its hash was made.
hash=$(jq -r 'select(.type == "source").hash' "$tmp/run/journal.jsonl")
sed -i "s/$hash/0123456789abcdef/; /\"type\":\"\(verdict\|end\)\"/d" "$tmp/run/journal.jsonl"
run 0 on_pocl "${tune[@]}" --resume
assert_equal "true true false" "$(best "$tmp/run")"

# A winner from before a setting existed is one for the problem that leaves it at auto.
mkdir "$tmp/older" "$tmp/newer"
sed 's/"site_order":"checkerboard"/"site_order":"auto"/' "$tmp/run/journal.jsonl" >"$tmp/newer/journal.jsonl"
sed 's/,"site_order":"auto"//; s/,"site_order",/,/' "$tmp/newer/journal.jsonl" >"$tmp/older/journal.jsonl"
assert_has "$tmp/newer/journal.jsonl" '"site_order":"auto"'
assert_lacks "$tmp/older/journal.jsonl" '"site_order":"auto"'
run 0 on_pocl "$MUCA_BENCH" best --format json "$tmp/older" "$tmp/newer"
assert_equal 1 "$(jq '.best | length' "$out")"

# After a change of the code, the winner is verified again and used, but has no time.
edited changed '#define CHANGED 1'
assert_equal "true false false" "$(best)"
assert_has "$out" "$(grep -o 'IMAGE_CHANNELS=.' "$tmp/run/best.csv")"
assert_has "$err" "has now been verified on today's"
assert_equal "true false false" "$(best -L 6)"
run 0 on_pocl "$MUCA_BENCH" best --format cl
assert_has "$out" "#define CHANGED 1"
run 0 on_pocl "$MUCA_BENCH" simulate "${problem[@]}" --no-figures --out "$tmp/borrowed"
assert_has "$err" "the winner from another kernel source: it is verified here"
assert_equal 2 "$(record "$tmp/borrowed" '.sessions[0].knobs.work_group')"

# One that has become wrong is not carried over.
edited wrong '#undef ROUNDS\n#define ROUNDS 7'
assert_equal "false true true" "$(best)"
assert_has "$err" "differs from the reference"
for format in cl options header; do
    run 1 on_pocl "$MUCA_BENCH" best --format $format
done

# A file that would have no effect is refused.
mkdir -p "$tmp/stray/kernels/old"
cp kernels/common/philox.cl "$tmp/stray/kernels/old"
MUCA_BENCH_SOURCES=$tmp/stray run 2 on_pocl "$MUCA_BENCH" verify "${problem[@]}"
assert_matches "$err" "old/philox.cl replaces no built-in file.* such as kernels/common/philox.cl"
MUCA_BENCH_SOURCES=$tmp/absent run 2 on_pocl "$MUCA_BENCH" verify "${problem[@]}"
assert_has "$err" "absent is not a folder"
MUCA_BENCH_SOURCES=$PWD run 0 on_pocl "$MUCA_BENCH" verify "${problem[@]}"
