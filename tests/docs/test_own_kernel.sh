#!/usr/bin/env bash
# Follows docs/own-kernel.md, block by block, and then runs other commands on what it made.
source tests/support/lib.sh
source tests/support/journal.sh
source tests/support/shipping.sh
source tests/support/manual.sh
need jq

mapfile -t steps < <(blocks docs/own-kernel.md "$tmp/.blocks")
mkdir "$tmp/mes modèles"
cd "$tmp/mes modèles"

# As the manual has it, but on the least budget, and with two variants of the start.
muca-bench() {
    case $1 in
    *.yaml) "$MUCA_BENCH" "$@" --set budget=1s ;;
    verify) "$MUCA_BENCH" "$@" --set problem.L=6 --set problem.walkers=37 --set knobs.work_group=16 ;;
    *) "$MUCA_BENCH" "$@" ;;
    esac
}

for step in "${steps[@]}"; do
    read -r kind block _ name <<<"$step"
    # shellcheck source=/dev/null
    case $kind in
    file) assert cp "$block" "$name" ;;
    sh) source "$block" >>"$out" 2>>"$err" ;;
    esac
done
assert_has "$out" "2 ok, 0 declined, 0 failed"
assert grep -rqF --include=report.html "global size 256×256, local size 64×1" .
assert_matches "$out" "kernel source: [0-9a-f]{16} → [0-9a-f]{16}"
assert_has "$err" "the variant width=64, rows=4"
assert_has "$err" "is marked wrong: differs from the reference: next[256] is"

# statuses FOLDER ROWS
statuses() {
    jq -sr "map(select(.knobs.rows == $2) | .status) | unique | join(\" \")" "$1/journal.jsonl"
}
assert_equal ok "$(statuses results/phi4 4)"
assert_equal wrong "$(statuses results/phi4-2 4)"
assert_matches results/phi4/best.csv '^phi4\.cl:langevin,.*,256,1,[^,]*,ok,[0-9]'
assert_matches results/phi4-2/best.csv ',ok,.* -DROWS=1,'
assert_has results/phi4/report.html "the kernel plain on the same device, within a tolerance"
assert_has results/phi4-2/report.html "wrong results from"
assert_has tuned.cl "below = here;"
assert_matches tuned.cl '^#define ROWS [14]$'

# The command for a failure repeats it from any folder.
repeat=$(jq -sr 'map(.reproduce // empty)[0]' results/phi4-2/journal.jsonl)
run 1 bash -c "cd / && $repeat"
assert_has "$out" "differs from the reference: next[256]"

# An edit outdates the results, and undoing it brings them back.
run 0 "$MUCA_BENCH" best results/phi4
assert_has "$err" "phi4.yaml have changed since it was tuned"
run 2 muca-bench phi4.yaml --resume --out results/phi4
assert_has "$err" "made with another kernel source, launch or data"
mv phi4.cl.good phi4.cl
run 0 "$MUCA_BENCH" best results/phi4 -L 512 --format json
assert_equal '[null,512,64]' "$(jq -c '.best[0] | [.stale, .shape.global[0], .shape.local[0]]' "$out")"
run 0 "$MUCA_BENCH" best --format json
assert_equal '[null]' "$(jq -c '[.best[].stale]' "$out")"

# It is shipped for the tuned size and the one asked for, and to no other kind of device.
ship shipped results/phi4 -L 512
chip=$(jq -r '.info.chip // empty' results/phi4/journal.jsonl)
run 0 shipped/look_up describe "$chip" 512
assert_matches "$out" '^step launch langevin 0 0 0 0 512 64$'
assert_matches "$out" '^scalar float dt '
assert_equal none "$(shipped/look_up nearest "$chip" 128)"
assert_equal none "$(shipped/look_up nearest 'NVIDIA L4' 256)"

# An interrupted run keeps its candidates.
mkdir cut
sed '/"phase":"final"/,$d' results/phi4/journal.jsonl >cut/journal.jsonl
cp cut/journal.jsonl before
run 0 muca-bench phi4.yaml --resume --out cut
assert cmp -n "$(wc -c <before)" before cut/journal.jsonl
assert_equal "$(grep -c '"phase":"start"' before)" "$(grep -c '"phase":"start"' cut/journal.jsonl)"
assert_matches cut/best.csv ',ok,[0-9]'

run 0 "$MUCA_BENCH" export results/phi4-2 --format space
assert_has "$out" "64,4,invalid"
run 0 "$MUCA_BENCH" export results/phi4-2
assert_has "$out" '"correctness"'
run 0 "$MUCA_BENCH" report results/phi4 results/phi4-2 --out both
assert_equal 2 "$(grep -c '^phi4.cl:langevin' both/best.csv)"
run 2 "$MUCA_BENCH" simulate phi4.yaml
assert_has "$err" "has no simulation"

# A slip ends the command at once, names the user's line, and leaves no folder.
printf '\n\nconstant float broken = missing;\n' >"a part.h"
echo '#include "a part.h"' >>phi4.cl
run 2 muca-bench phi4.yaml
assert_matches "$err" "muca-bench: build failed: .*a part\.h:3:.*missing"
run 2 "$MUCA_BENCH" new phi4
assert_has "$err" "phi4.cl exists already"
assert_has phi4.cl "a part.h"
run 2 "$MUCA_BENCH" new 'a"b'
assert_has "$err" "cannot name the files"
run 2 muca-bench phi4.yaml --set kernel.file=tuned.cl
assert_matches "$err" "tuned\.cl:[0-9]+: this replaces the value that L is given"
sed -i '$d' phi4.cl
run 2 muca-bench phi4.yaml --set kernel.arguments.dt.type=double
assert_has "$err" "--set: kernel.arguments.dt.type: it is double, and langevin has 'float dt'"
assert test ! -e results/phi4-3
