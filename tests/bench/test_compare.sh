#!/usr/bin/env bash
# `compare` on made-up journals, and against cudamuca.
source tests/support/lib.sh
source tests/support/journal.sh
need jq

a=$tmp/a b=$tmp/b
journal "$a"

run 0 bench compare "$a" "$a"
assert_matches "$out" ' 8 +winner +0.2500 +0.2500 +1.00 .* within noise'
assert_has "$out" 'are the same'

# Each run's own intervals are far apart here, but two runs differ by this much.
journal "$b" slow=1.04 half_width=0.001
run 0 bench compare "$a" "$b"
assert_lacks "$out" slower
run 0 bench compare "$a" "$b" --noise 1%
assert_has "$out" slower

journal "$b" slow=1.2 driver=2.0 source_hash=fedcba sizes='8 16 64'
run 0 bench compare "$a" "$b" --out "$tmp/tables"
assert_matches "$out" ' 16 +winner +0.3125 +0.3750 +1.20 +1.1[0-9]–1.2[0-9] .* slower'
assert_has "$out" 'driver: 1.0 → 2.0'
assert_has "$out" 'kernel source: 0123456789abcdef → fedcba'
assert_equal '  Device (Toy), L=32' "$(grep -A1 'Only in A' "$out" | tail -n 1)"
assert_has "$tmp/tables/tables/comparison.tex" slower
run 0 bench compare "$b" "$a"
assert_has "$out" faster

# A journal whose finalists changed when they were timed again shows a noisier machine.
journal "$b" slow=1.2 drift=1.2
run 0 bench compare "$a" "$b"
assert_lacks "$out" slower

# An erratic baseline does not blunt the gate on the winners.
journal "$b" slow=1.2
jq -c 'if .variant == "baseline" and .phase == "final" then .ns *= 2 else . end' \
    "$b/journal.jsonl" >"$tmp/erratic.jsonl"
run 1 bench compare "$a" "$tmp/erratic.jsonl" --fail-slower 5%
assert_has "$err" 'slower in 3 of 3'
assert_matches "$out" ' 8 +baseline .* within noise'

# Devices meet their own kind, or else each other; settings never mix.
journal "$tmp/c" devices=3 sizes=8 rounds='7 10'
run 0 bench compare "$tmp/c" "$tmp/c"
assert_equal 6 "$(grep -c ' winner .* 1.00 ' "$out")"
assert_lacks "$out" →
run 0 bench compare "$a" "$tmp/c"
assert_equal 3 "$(grep -c 'rounds=10 .* winner ' "$out")"
assert_has "$out" 'device: Device (Toy) → Device 2 (Toy)'
journal "$b" rounds=7
run 2 bench compare "$a" "$b"
assert_has "$err" 'share no problem'

# edited NAME FILTER: A's journal with a change, in $tmp/NAME.jsonl.
edited() {
    jq -c "$2" "$a/journal.jsonl" >"$tmp/$1.jsonl"
}

# Format 1 has only sums of events. Here the gaps between launches take as long again.
edited sums 'del(.event_sum_ns)'
edited spans 'if .ns then .event_sum_ns = .ns | (.ns, .ci_low, .ci_high | numbers) *= 2 else . end'
run 0 bench compare "$tmp/sums.jsonl" "$tmp/spans.jsonl" --fail-slower 15%
assert_matches "$out" ' 8 +winner +0.2500 +0.2500 +1.00 +0.9[0-9]+–1.0[0-9] .* within noise$'
assert_has "$out" 'sums of kernel events'
run 0 bench compare "$tmp/spans.jsonl" "$tmp/sums.jsonl"
assert_matches "$out" ' 8 +winner +0.2500 +0.2500 +1.00 '
edited gapless 'if .ns then .event_sum_ns = .ns else . end'
run 1 bench compare "$tmp/gapless.jsonl" "$tmp/spans.jsonl" --fail-slower 5%
assert_matches "$out" ' 8 +winner +0.2500 +0.5000 +2.00 .* slower$'
assert_lacks "$out" 'sums of kernel events'

edited wall 'if .ns then .clock = "host" | del(.event_sum_ns) else . end'
run 0 bench compare "$tmp/spans.jsonl" "$tmp/wall.jsonl" --out "$tmp/tables"
assert_matches "$out" ' 8 +winner +0.5000 +0.2500 .* faster \(B by wall clock\)$'
assert_has "$out" 'not of like with like'
assert_has "$tmp/tables/tables/comparison.csv" 'B by wall clock'
run 0 bench compare "$tmp/wall.jsonl" "$tmp/wall.jsonl"
assert_has "$out" 'within noise (wall clock)'
assert_lacks "$out" 'not of like with like'

# Units are alike only if they have the same name, and as many go to a launch.
journal "$b" unit=lattice
run 2 bench compare "$a" "$b"
assert_has "$err" 'A is in ns/flip and B in ns/lattice'
for updates in 'square=L * L' 'same=(L*L)' 'single=1'; do
    edited "${updates%=*}" "if .type == \"source\" then .custom.updates = \"${updates#*=}\" else . end"
done
run 0 bench compare "$tmp/square.jsonl" "$tmp/same.jsonl"
run 2 bench compare "$tmp/square.jsonl" "$tmp/single.jsonl"
assert_has "$err" 'ns/flip (updates: L * L) and B in ns/flip (updates: 1)'

run 2 bench compare "$a" "$a" --fail-slower 0.05
assert_has "$err" 'Write it like 5%'

printf 'L = 16\r\nNUM_WORKERS = 512\r\nAverage time per spin flip: 0.625 nsec\r\n' >"$tmp/stats.dat"
run 0 bench compare "$tmp/stats.dat" "$a"
assert_matches "$out" '^[^,]+, cudamuca, wall clock → Device \(Toy\) +16 +winner +0.6250 +0.3125 +0.500 .* faster \(A by wall clock\)'
assert_has "$out" 'rounds: 7 → 10'
journal "$b" workload=ising2d
run 2 bench compare "$tmp/stats.dat" "$b"
journal "$b" workload=muca-ising2d
run 0 bench compare "$tmp/stats.dat" "$b"
sed -i '$d' "$tmp/stats.dat"
run 2 bench compare "$tmp/stats.dat" "$a"
assert_has "$err" 'Average time per spin flip'

if [[ -d ../shared/data/k20m ]]; then
    run 0 bench compare "$a" ../shared/data/k20m
    assert_matches "$out" ' 16 +winner +0.3125 +0.2165 '
    assert_has "$out" '4096 → 26624'
else
    skip_part "the K20m run is not here"
fi
