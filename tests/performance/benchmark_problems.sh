#!/usr/bin/env bash
# 1024 problems are planned in 5 s and 300 MB, and the journals of 400 are compared in 5 s.
source tests/support/lib.sh
source tests/support/journal.sh
need /usr/bin/time

missed=()

# costs WHAT STATUS MOST_MB COMMAND...: it may take 5 s of processor time.
costs() {
    local user system kib
    run "$2" /usr/bin/time -o "$tmp/usage" -f '%U %S %M' "${@:4}"
    read -r user system kib < <(tail -n 1 "$tmp/usage")
    echo "$1: $user s + $system s in the system, $((kib * 1024 / 1000000)) MB"
    LC_ALL=C awk -f "$support/truth.awk" -- "$user + $system < 5 && $kib * 1024 < $3e6" || missed+=("$1")
}

# plans WORKLOAD PROBLEM
plans() {
    printf 'workload: %s\ndevices: cpu\nproblem: {%s}\n' "$@" >"$tmp/many.yaml"
    costs "--dry-run of $*" 0 300 "$MUCA_BENCH" "$tmp/many.yaml" --dry-run
    assert_equal 1024 "$(grep -c '^  L=' "$out")"
}
plans heisenberg2d 'L: 4..1024 step 4, seed: 1..4'
plans ising2d 'L: 64..1024 step 64, seed: 1..64'
plans muca-potts2d 'L: 8..132 step 4, q: 3..34'
plans muca-ising2d 'L: 4..1024 step 4, seed: 1..4'
plans muca-ising2d 'L: 16, seed: 1..1024'

# A real run, up to its first timing. Its workers' costs are not its own.
"$MUCA_BENCH" "$tmp/many.yaml" --out "$tmp/real" >"$out" 2>"$err" &
pid=$!
until grep -sq '"type":"candidate"' "$tmp/real/journal.jsonl"; do
    kill -0 $pid || fail "the run ended"
    sleep 0.1
done
read -r seconds kib < <(ps -o cputimes=,rss= -p $pid)
kill -TERM $pid
wait $pid || true
echo "the start of a run: under $((seconds + 1)) s, $((kib * 1024 / 1000000)) MB"
assert_true "$seconds < 5 && $kib * 1024 < 300e6"

for run in a b; do
    journal "$tmp/$run" format=2 sizes="$(seq -s ' ' 8 2 86)" rounds="$(seq -s ' ' 10)"
done
costs "compare of 400" 0 1000 "$MUCA_BENCH" compare "$tmp/a" "$tmp/b" --fail-slower 50% --noise 5%
assert_equal 400 "$(grep -c ' winner ' "$out")"
costs "best of 400" 0 1000 "$MUCA_BENCH" best "$tmp/a" --format json
costs "best of 400, across all" 0 1000 "$MUCA_BENCH" best "$tmp/a" --across all
costs "export of 400" 0 1000 "$MUCA_BENCH" export "$tmp/a"
costs "report of 400, without figures" 0 1000 env PATH=/nonexistent "$MUCA_BENCH" report "$tmp/a"
assert_equal "" "${missed[*]}"
