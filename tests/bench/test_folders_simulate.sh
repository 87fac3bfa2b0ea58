#!/usr/bin/env bash
# Simulations replace no file of the user's or of another run, and leave no stale page.
source tests/support/simulate.sh
source tests/support/folders.sh

pin_fast
tables=$(grep -rPzoh 'mb_findings_add_table\(\s*findings,\s*"\K\w+' physics kernels library | tr '\0' '\n' | sort -u)
cd "$tmp"
cat >small.yaml <<END
workload: muca-ising2d
problem: {L: 4, walkers: 64}
simulation: {production: 4e6}
END
simulate() {
    "$MUCA_BENCH" simulate small.yaml "${variant[@]}" --no-figures "$@"
}
report() {
    run 0 without_gnuplot "$MUCA_BENCH" report "$@"
}

# Nothing starts where a user's file has the name of a result, and the remedy works.
plant mine notes.txt
for name in dos.csv weights.csv tables/summary.tex checkpoint.part; do
    plant mine $name
    run 2 simulate --out mine
    run 2 simulate --out mine --resume
    assert_has "$err" "mine/$name has the name of a simulation's own file. Rename it"
    assert_planted mine $name
    mv mine/$name "mine/${name##*/}.mine"
done
run 0 simulate --out mine
assert_nothing_aside mine

# Every table that any method writes has such a name.
assert_true "$(wc -w <<<"$tables") > 10"
for table in $tables; do
    plant "taken-$table" "$table.csv"
    run 2 simulate --out "taken-$table"
    assert_has "$err" "taken-$table/$table.csv has the name"
done

# New tables take the old page and figures with them, and edits are kept.
report mine
before=$(checksums mine)
run 0 simulate --out mine --resume
assert_equal "$before" "$(checksums mine)"
plant mine figures/energy.gp dos.csv
run 0 simulate --out mine --resume --set simulation.beta_points=3
assert_has "$err" "aside to mine/set-aside-1"
assert_planted mine/set-aside-1 figures/energy.gp dos.csv
assert_equal 2 "$(find mine/set-aside-1 -type f | wc -l)"
assert test ! -e mine/report.html -a ! -e mine/figures -a ! -e mine/tables
assert_planted mine notes.txt

# So it is without a manifest, where only what would differ has to move.
report mine
mkdir unlisted
cp -r mine/{*.csv,*.json,checkpoint,report.html,figures,tables} unlisted
plant unlisted figures/photo.png
run 0 simulate --out unlisted --resume --set simulation.beta_points=5
assert test ! -e unlisted/report.html -a ! -e unlisted/tables -a ! -e unlisted/set-aside-1/dos.csv
assert_equal photo.png "$(ls unlisted/figures)"
assert cmp mine/thermo.csv unlisted/set-aside-1/thermo.csv

# A checkpoint is enough to continue from. Without one, results stay as they are.
echo '{"format' >unlisted/simulation.json
run 2 "$MUCA_BENCH" report unlisted
assert_has "$err" "simulate --resume writes it anew"
run 0 simulate --out unlisted --resume
rm unlisted/simulation.json
run 0 simulate --out unlisted --resume
report unlisted
echo '{"format' >unlisted/simulation.json
rm unlisted/checkpoint*
before=$(checksums unlisted)
run 2 simulate --out unlisted --resume --set problem.seed=7
assert_has "$err" "no checkpoint to continue from"
assert_equal "$before" "$(checksums unlisted)"

# An unfinished run without a checkpoint yields to a new one, unless that starts from its files.
cp -r mine lost
rm lost/checkpoint*
jq '.status = "unfinished" | .sessions[0].started = "before"' mine/simulation.json >lost/simulation.json
run 2 simulate --out lost --resume --set simulation.start_from=lost/weights.csv
run 0 simulate --out lost --resume --set problem.seed=7
assert cmp mine/thermo.csv lost/set-aside-2/thermo.csv
assert_equal 1 "$(record lost '.sessions | length')"

mkdir results
mv mine results/small-2
run 0 simulate --resume
assert_has "$err" "Resuming the run in results/small-2"

# The journal of another program is not taken for one that was cut short.
mkdir foreign
printf '{"step": 1' >foreign/journal.jsonl
run 2 "$MUCA_BENCH" tune small.yaml "${variant[@]}" --out foreign --resume
assert_equal '{"step": 1' "$(<foreign/journal.jsonl)"
plant inputs measurements.csv
run 2 "$MUCA_BENCH" tune small.yaml "${variant[@]}" --out inputs
assert_has "$err" "measurements.csv, or a file of that name"

cudamuca=("$MUCA_BENCH" cudamuca "${variant[@]}" -W 64 -L 4)
run 2 "${cudamuca[@]}" --out lost
assert_has "$err" "holds a run of its own"
run 0 simulate --out reported
report reported --out elsewhere
run 2 "${cudamuca[@]}" --out elsewhere
assert_has "$err" "holds another run's report"
assert test ! -e elsewhere/stats.dat

plant a stats.dat production099.dat checkpoint/mine
run 0 "${cudamuca[@]}" -p 1000 --out a --resume
assert_planted a/set-aside-1 stats.dat production099.dat
rm -r a/set-aside-1 a/checkpoint
before=$(checksums a)
run 0 "${cudamuca[@]}" -p 1000 --out a --resume
assert_has "$err" "is finished"
run 2 simulate --out a
rm a/.muca-bench.lock
assert_equal "$before" "$(checksums a)"

run 0 "${cudamuca[@]}" -s 5 --out a
assert_has "$err" "aside to a/set-aside-1"
assert_equal "run_iterations.dat set-aside-1 stats.dat" "$(cd a && echo *)"
assert_equal "$before" "$(checksums a/set-aside-1)"

# A run that gave up resumes from either checkpoint, and its own files are replaced in silence.
limit() {
    run "$1" "${cudamuca[@]}" --set "simulation.max_iterations=$2" "${@:3}"
}
limit 1 3 -s 5 --out b
assert_has "$err" "--resume and a higher --set simulation.max_iterations"
cp -r b c
mv b/cudamuca-checkpoints/checkpoint{,.previous}
limit 0 1000 -s 5 --out b --resume
assert cmp a/run_iterations.dat b/run_iterations.dat
assert_equal "run_iterations.dat stats.dat" "$(cd b && echo *)"

# Or it begins again from its own weights. Killed at once, it still has them.
cp c/run_iterations.dat start.dat
run 0 "${cudamuca[@]}" --set simulation.start_from=start.dat --out unbroken
again=("${cudamuca[@]}" --set simulation.start_from=c/run_iterations.dat --out c)
interrupt KILL c/stats.dat 0 "${again[@]}" -p 100000000000
assert_equal 137 "$status"
assert cmp start.dat c/set-aside-1/run_iterations.dat
run 0 "${again[@]}" -p 1000 --resume
assert cmp unbroken/run_iterations.dat c/run_iterations.dat
