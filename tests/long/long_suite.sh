#!/usr/bin/env bash
# The shipped suite on a small budget: it is stopped and resumed, and is then timed again and scored.
source tests/support/lib.sh
need jq

suite=("$MUCA_BENCH" configs/suite.yaml --set budget=1m --out "$tmp/suite")
"${suite[@]}" >/dev/null 2>&1 &
until grep -qs '"phase": *"start"' "$tmp/suite/journal.jsonl"; do
    assert kill -0 $!
    sleep 1
done
kill -TERM $!
wait $! && fail "the stopped run exited with 0"
run 0 "${suite[@]}" --resume
assert_has "$err" Resuming
entries=$(jq -s '.[0].config.suite | length' "$tmp/suite/journal.jsonl")
assert_equal "$entries" "$(numbers "$tmp/suite/tables/suite-rates.csv" ns G/s GB/s | wc -l)"

run 0 "$MUCA_BENCH" retime "$tmp/suite" --out "$tmp/again" --budget 20s
run 0 "$MUCA_BENCH" report results/reference-suite-pocl "$tmp/suite" "$tmp/again" --out "$tmp/all"
assert_equal 3 "$(grep -c ',[0-9][0-9.]*,[0-9.–]*,[0-9]*,[0-9.]*$' "$tmp/all/tables/suite-scores.csv")"
