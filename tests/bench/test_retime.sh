#!/usr/bin/env bash
# `retime` verifies and times the winners of a stored run, and finds what has broken since.
source tests/support/lib.sh
need jq
need_shim
export PATH=$tmp/bin:$PATH # the figures are not drawn
mkdir "$tmp/bin"
ln -s /bin/false "$tmp/bin/gnuplot"

# The first release's run, on a made-up device.
mkdir "$tmp/old"
zcat tests/data/formats/tuning-1/journal.jsonl.gz |
    jq -c 'if .info then .info.name = "Gone" | .info.label = "Gone" else . end' >"$tmp/old/journal.jsonl"

# retime STATUS FROM TO [ARGUMENT...]
retime() {
    run "$1" on_shim rtx3090 "$MUCA_BENCH" retime "$tmp/$2" --out "$tmp/$3" --budget 0.1s "${@:4}"
}

retime 1 old none
assert_has "$err" 'cannot be timed again: this machine has no such device'
assert test ! -e "$tmp/none"

retime 0 old a --device gpu
assert_has "$out" 'device: Gone →'
assert_equal "$(columns tests/data/formats/tuning-1/best.csv L walkers variant)" \
    "$(columns "$tmp/a/best.csv" L walkers variant)"
assert_equal '["start","final"]' "$(jq -sc 'map(.phase // empty)' "$tmp/a/journal.jsonl")"
assert_true "$(jq -s 'map(.visits // empty)[0] | length' "$tmp/a/journal.jsonl") >= 12"
assert_equal 1 "$(grep -c '^source: ' "$SHIM_LOG")"
assert test ! -e "$XDG_DATA_HOME/muca-bench/winners"
assert test ! -e "$XDG_CACHE_HOME/muca-bench/binaries"
assert_has "$tmp/a/report.html" 'again, without a search'
assert_lacks "$tmp/a/report.html" ', choose '
retime 2 a a
assert_has "$err" 'holds'

for planted in compiler-error=build_failed wrong-results=wrong; do
    SHIM_FAULTS=${planted%=*} retime 1 a "$planted" --fail-slower 15%
    assert_has "$out" "A's winner has the status ${planted#*=} in B"
    assert_has "$err" 'broken in 1 of 1'
done
SHIM_FAULTS=compiler-error retime 1 a ungated
assert_has "$err" 'no verified winner'

# A journal's settings and knobs are checked before they reach a kernel.
for change in '.problem.L = 7' '.knobs.work_group = -1' '.knobs.weights = "cloud"' '.walkers = 0'; do
    mkdir -p "$tmp/odd"
    jq -c "if ${change%% *} then $change else . end" "$tmp/a/journal.jsonl" >"$tmp/odd/journal.jsonl"
    retime 1 odd none
    assert_has "$err" 'cannot be timed again'
done

# A card that --device names, and that has gone, is missed. Its twin does not stand in for it.
mkdir "$tmp/twins"
jq -c '., (select(.type == "device" or .job) | (.device, .job, .id, .winner, .baseline, .anchor | numbers) += 10
    | if .info then .info += {index: 1, pci: "0000:99:00.0", uuid: "gone"} else . end)' \
    "$tmp/a/journal.jsonl" >"$tmp/twins/journal.jsonl"
retime 1 twins one --device gpu
assert_has "$err" '#2, L=4 cannot be timed again: this machine has no such device'

retime 2 a none --budget 0
assert_has "$err" '--budget'
