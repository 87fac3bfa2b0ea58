#!/usr/bin/env bash
# The gate of --fail-slower, on made-up journals.
# shellcheck disable=SC2016 # the $ in single quotes are for jq
source tests/support/lib.sh
source tests/support/journal.sh
need jq

a=$tmp/a b=$tmp/b
journal "$a"

# gate STATUS B [ARGUMENT...]
gate() {
    run "$1" bench compare "$a" "$2" --fail-slower 15% "${@:3}"
}

# edited FOLDER FILTER: A's journal with a change. `won` selects the winner's variant.
edited() {
    mkdir -p "$1"
    jq -c 'def won: .variant == "local-private-64-16"; '"$2" "$a/journal.jsonl" >"$1/journal.jsonl"
}

gate 0 "$a" --out "$tmp/tables"
assert_equal 'passes passes passes' "$(columns "$tmp/tables/tables/gate.csv" gate | paste -sd ' ')"
run 3 bench compare "$a" "$a" --fail-slower 1%
assert_has "$out" 'the noise could hide a slow-down of up to'
assert_has "$err" 'cannot tell whether B is more than 1% slower in 3 of 3'

journal "$b" slow=1.3
gate 1 "$b"
assert_has "$err" 'more than 15% slower in 3 of 3'
journal "$b" slow=1.13
gate 3 "$b"
journal "$b" slow=0.5
gate 0 "$b"

# Noise never lets a slow-down through.
journal "$b" slow=1.35 drift=1.5 half_width=0.3
gate 3 "$b"

# What is missing fails, unless it is left out on purpose.
journal "$b" sizes=8
gate 1 "$b"
assert_has "$err" 'missing in 2 of 3'
gate 0 "$b" -L 8
journal "$b" stop_at=16
gate 1 "$b"
assert_has "$out" 'L=16: B stopped before its finals'
journal "$tmp/two" devices=2 sizes=8
journal "$b" name='Device 0' sizes=8
run 1 bench compare "$tmp/two" "$b" --fail-slower 15%
assert_has "$out" 'Device 1 (Toy), L=8: B has no such problem or device'
run 0 bench compare "$tmp/two" "$b" --fail-slower 15% --device cpu

# A CPU that stood in for a lost GPU does not pass, however fast it is.
edited "$tmp/card" 'if .info then .info += {type: "gpu", name: "Card"} else . end'
journal "$b" notice='No GPU was found'
run 1 bench compare "$tmp/card" "$b" --fail-slower 15%
assert_has "$out" 'B fell back to a CPU'
run 0 bench compare "$tmp/card" "$a" --fail-slower 15%
# An unfinished A has nothing to hold B to.
journal "$b" stop_at=16
run 3 bench compare "$b" "$a" --fail-slower 15%
assert_has "$out" 'L=16: A stopped before its finals'

# Two nodes have the same label and address, and one cannot answer for the other.
for node in 1 2; do
    edited "$tmp/node$node" 'if .info then .info += {pci: "0:1", uuid: "'$node'"} else . end'
done
PATH=/nonexistent run 0 bench report "$tmp/node1" "$tmp/node2" --out "$tmp/nodes"
run 1 bench compare "$tmp/nodes" "$tmp/node2" --fail-slower 15%
assert_has "$err" 'missing in 3 of 6'
# Twins are told apart by their addresses, though their labels follow the order of a listing.
for shift in 0 1; do
    mkdir "$tmp/twins$shift"
    jq -c 'if .info then .info += {pci: "0:\(.device + '$shift')", name: "Twin", label: "Twin \(.device)"} else . end' \
        "$tmp/two/journal.jsonl" >"$tmp/twins$shift/journal.jsonl"
done
run 0 bench compare "$tmp/twins0" "$tmp/twins1"
assert_equal 'Twin 0 → Twin 1,Twin 1 → Twin 0' "$(grep -o '^Twin . → Twin .' "$out" | uniq | paste -sd ,)"

# Nor can one entry answer for another with the same problem, or more walkers for fewer.
entries='if .type == "job" then .method.name = "\(.problem.L)" | .problem.L = 8 else . end'
edited "$tmp/entries" "$entries"
edited "$b" "select(.job != 1) | $entries"
run 1 bench compare "$tmp/entries" "$b" --fail-slower 15%
assert_has "$err" 'missing in 1 of 3'
edited "$b" '(.problem.walkers?, .walkers? | select(. == "auto" or . == 4096)) = 8192'
gate 3 "$b"
assert_has "$out" 'B ran another number of walkers'

# A's winner is what is deployed, even where B has found another that is as fast.
other_winner='if .type == "verdict" then .winner = .ties[0] | .ties = [] else . end'
for status in build_failed wrong crashed declined; do
    edited "$b" "$other_winner"' | if won then .status = "'$status'" | .reason = "planted" else . end'
    gate 1 "$b"
    assert_has "$out" "L=8: A's winner has the status $status in B: planted"
    assert_has "$err" 'broken in 3 of 3'
done
edited "$b" "$other_winner | select(won | not)"
gate 3 "$b"
assert_has "$out" "B never ran A's winner"
edited "$b" "$other_winner"
gate 0 "$b"
edited "$b" "$other_winner"' | if won then (.ns, .ci_low, .ci_high, .samples[]) *= 1.5 else . end'
gate 1 "$b"
assert_has "$out" "B's own winner is not"
# On another device, only B's winner counts.
edited "$b" "$other_winner"' | select(won | not) | if .info then .info.name = "New" | .info.label = "New" else . end'
gate 0 "$b"

# launches FOLDER TYPICAL HALF_WIDTH FACTORS: each winner's final launches take its time in A times
# FACTORS, a list in jq, and the rest of the journal is at TYPICAL.
launches() {
    edited "$1" '.ns as $ns | if .ns and .type == "candidate" then .ns *= '"$2"' | .samples = [.ns]
        | .ci_low = .ns / (1 + '"$3"') | .ci_high = .ns * (1 + '"$3"') else . end
        | if won and .phase == "final" then .visits = ['"$4"' | . * $ns] else . end'
}
# A CPU that is shared now and then: one launch in three is undisturbed.
disturbed='range(30) | [1, 1.5, 2][. % 3]'
launches "$tmp/shared" 1.4 0.25 "$disturbed"
launches "$b" 1.5 0.25 "$disturbed"
run 0 bench compare "$tmp/shared" "$b" --fail-slower 15%
launches "$b" 1.5 0.25 "$disturbed | . * 1.3"
run 1 bench compare "$tmp/shared" "$b" --fail-slower 15%
assert_matches "$out" ' 8 +1\.07 .* 1\.30 .* slower$'
# Neither a lone fast launch nor a fast start is evidence.
for factors in '1, (range(30) | 1.5)' '(range(10) | 1), (range(20) | 1.5)'; do
    launches "$b" 1.5 0.25 "$factors"
    run 3 bench compare "$tmp/shared" "$b" --fail-slower 15%
done
# Fast launches do not excuse typical ones that are clearly slower.
launches "$b" 1.5 0.01 "$disturbed"
gate 3 "$b"
assert_has "$out" 'its fastest are not'
# Nor ones that are far slower amid noise, unless the host is measured to be that much busier.
# contended FOLDER CONTENTION
contended() {
    jq -c "if .ns then .machine.contention = $2 else . end" "$1/journal.jsonl" >"$tmp/lines"
    mv "$tmp/lines" "$1/journal.jsonl"
}
launches "$tmp/calm" 1 0.25 'range(30) | 1'
launches "$tmp/unlucky" 1.5 0.25 "$disturbed"
contended "$tmp/unlucky" 0.5
run 3 bench compare "$tmp/calm" "$tmp/unlucky" --fail-slower 15%
contended "$tmp/calm" 0.1
run 0 bench compare "$tmp/calm" "$tmp/unlucky" --fail-slower 15%
assert_has "$out" 'physical cores: 10 → 50%'
contended "$tmp/unlucky" 0.1
run 3 bench compare "$tmp/calm" "$tmp/unlucky" --fail-slower 15%
# A fast start is evidence if contention explains the rest, which it would not if the CPU throttled.
launches "$tmp/unlucky" 1.25 0.25 '(range(10) | 1), (range(20) | 1.3)'
contended "$tmp/unlucky" 0.1
run 3 bench compare "$tmp/calm" "$tmp/unlucky" --fail-slower 15%
contended "$tmp/unlucky" 0.3
run 0 bench compare "$tmp/calm" "$tmp/unlucky" --fail-slower 15%
# A host that is busy throughout proves nothing, but cannot hide what it does not explain.
launches "$tmp/unlucky" 1.5 0.01 'range(30) | 1.5'
contended "$tmp/unlucky" 0.6
run 3 bench compare "$tmp/calm" "$tmp/unlucky" --fail-slower 15%
assert_has "$out" 'the same physical cores slowed B by 45%'
contended "$tmp/unlucky" 0.3
run 1 bench compare "$tmp/calm" "$tmp/unlucky" --fail-slower 15%
# Contention alone lets nothing pass, as a kernel may suffer less from it than the loop does.
launches "$tmp/few" 1 0.01 'range(6) | 1'
launches "$tmp/unlucky" 1.3 0.01 'range(6) | 1.3'
contended "$tmp/few" 0
contended "$tmp/unlucky" 0.3
run 3 bench compare "$tmp/few" "$tmp/unlucky" --fail-slower 15%
# A GPU is judged by its typical launches alone.
for side in "$tmp/shared" "$b"; do
    sed -i 's/"type":"cpu"/"type":"gpu"/' "$side/journal.jsonl"
done
run 3 bench compare "$tmp/shared" "$b" --fail-slower 15%

# A busy machine is not taken for a bad driver, nor may it hide one.
busy='if won then .machine.other_load = 0.4 else . end'
edited "$b" "$busy"' | (.ns, .ci_low, .ci_high, .samples[]? | numbers) *= 1.5'
gate 3 "$b"
assert_has "$out" 'other processes took 40% of the CPU while B was timed'
edited "$b" "$busy"
gate 0 "$b"
run 3 bench compare "$b" "$a" --fail-slower 15%
assert_has "$out" 'while A was timed'
