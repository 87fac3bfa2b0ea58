#!/usr/bin/env bash
# The terminal and the page lead with plain sentences that say what won, and why.
source tests/support/lib.sh
source tests/support/journal.sh

# verdict NAME [KEY=VALUE...]: report a made-up run. $said has the terminal's text on one line.
said=$tmp/said
verdict() {
    journal "$tmp/$1" format=2 "${@:2}"
    reported "$tmp/$1"
}

reported() {
    PATH=/nonexistent run 0 bench report "$1" --out "$tmp/report"
    paste -sd ' ' "$out" >"$said"
    assert_equal '' "$(LC_ALL=C.UTF-8 grep -E '.{101}' "$out" || true)"
    sed '/<h2 id="section-2"/q' "$tmp/report/report.html" | cat - "$out" >"$tmp/top"
    assert_lacks "$tmp/top" ' -D'
    assert_equal '' "$(grep -E '(local|global)-(private|local)-[0-9]' "$tmp/top" || true)"
}

verdict plain
assert_equal 'toy on Device (Toy), 2 cores:' "$(head -n 1 "$out")"
for text in "$said" "$tmp/report/report.html"; do
    assert_has "$text" 'For L=32, choose weights=local, histogram=private, work_group=64, lanes=16. It takes 0.375 ns per flip with 4096 walkers, which is 40.0 times as fast as the baseline and at 3.00 times the floor.'
    assert_has "$text" 'For L=8 and L=16, choose the same.'
    assert_has "$text" 'alone changed: weights=image2d (10×), global (1.5×) or constant (+7%); lanes=4 (4.0×) or 8 (2.0×); histogram=global (2.0×) or local (1.5×); work_group=1 (1.7×), down to 16 (+8%).'
    # Both cost 2%, but only one is known to.
    assert_has "$text" 'What did not matter: work_group=32 (within 3%). Too noisy to tell: work_group=128.'
done
assert_lacks "$said" 'Not measured'

verdict little coverage=sweep
assert_has "$said" 'Not measured alone: weights, histogram and lanes.'
sed -i '1s/}$/,"config":{"knobs":{"lanes":[16]}}}/' "$tmp/little/journal.jsonl"
reported "$tmp/little"
assert_has "$said" 'Not measured alone: weights and histogram.'

verdict upset upset=1
assert_has "$said" 'For L=32, choose weights=local, histogram=private, work_group=32, lanes=16.'
assert_has "$said" 'For L=8, change to work_group=64.'
assert_has "$said" 'from a rival with work_group=64 (+25%), which led until the finals.'
assert_has "$said" 'work_group=1 (1.7×), down to 32 (−20%)'

# The winner of L=16 is swapped for its tie, so that the choice at L=32 is as good there.
sed -i -E '/"verdict","job":3,/s/"winner":([0-9]+)(.*)"ties":\[([0-9]+)/"winner":\3\2"ties":[\1/' \
    "$tmp/plain/journal.jsonl"
reported "$tmp/plain"
assert_has "$said" 'For L=16, change to work_group=32, though that is a tie.'

verdict cut stop_at=16
assert_has "$said" 'For L=16, the run was interrupted.'

verdict long devices=2 rounds='7 10' name="$(printf 'A very long name %.0s' {1..9})" \
    warning="$(printf 'x%.0s' {1..150})"
assert_has "$said" 'For rounds=10, L=32, choose'
assert_matches "$out" ' 32 +4096 +0.375 +0.371–0.379 +40.0 '

# Screening times settle nothing short of a factor of two.
reported results/reference-h100
assert_has "$said" 'For L=32, choose weights=local, histogram=local, work_group=256'
assert_has "$said" 'histogram=global (about 33×) or private (about 27×)'
assert_matches "$said" 'Only screened, and so not settled: some values of [a-z_, ]*weights'
