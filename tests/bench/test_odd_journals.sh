#!/usr/bin/env bash
# Journals whose members are missing or of the wrong type never crash a command that reads them.
# MUTANTS=1000 tries harder.
source tests/support/lib.sh
source tests/support/journal.sh
need jq
export G_DEBUG=fatal-criticals

journal "$tmp/intact-1" sizes='8 16' devices=2
journal "$tmp/intact-2" sizes='8 16' devices=2 format=2

# mutant SEED: in one record of each few, or for one key throughout, plant an odd value.
mutant() {
    jq -c --slurp --argjson seed "$1" '
        def pick($n): .[($n * 7919 + $seed * 104729) % 65521 % length];
        def odd($n): [null, "", "x", -1, 0, 1e308, 1e-320, 9007199254740991, [], {}, [[]], true] | pick($n);
        ([.[] | paths | last | strings] | unique - ["type", "format"] | pick(1)) as $key
        | to_entries[] | .key as $n | .value
        | if $n == 0 then .
          elif $seed % 2 == 0 then reduce (paths | select(last == $key)) as $at (.; setpath($at; odd(2)))
          elif ($n + $seed) % 3 == 0 then setpath([paths] | pick($n); odd($n + 1))
          else . end' "$intact/journal.jsonl"
}

survives() {
    local status=0
    PATH=/nonexistent bench "$@" >"$out" 2>"$err" || status=$?
    ((status <= 2)) || [[ "$1 $status" == "compare 3" ]] || fail "exit status $status with seed $seed: $*"
}

mkdir "$tmp/odd"
for ((seed = 1; seed <= ${MUTANTS:-10}; seed++)); do
    intact=$tmp/intact-$((seed / 2 % 2 + 1))
    mutant "$seed" >"$tmp/odd/journal.jsonl"
    PATH=/nonexistent run 0 bench report "$tmp/odd"
    survives best "$tmp/odd" --format json --across all
    survives best "$tmp/odd" --format header -L 12
    survives best "$tmp/odd" --format cl -L 8 --device 0
    survives compare "$intact" "$tmp/odd" --fail-slower 5%
    survives export "$tmp/odd"
    survives export "$tmp/odd" --format space --out "$tmp/spaces"
done
