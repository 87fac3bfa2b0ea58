#!/usr/bin/env bash
# A study grows, stops as a whole, finds its folder again, and runs on several ranks.
source tests/support/study.sh
small_study
study+=(--no-figures)
here() {
    run "$1" env -C "$tmp" "${study[@]}" "${@:2}"
}
runs() {
    jq -r '.runs | join(" ")' "$1/study.json"
}

# Without --out, --resume takes the last folder, whether that holds a study or a single run.
here 0 --set problem.L=6
here 2 --resume
assert_has "$err" "results/small holds a single run"
here 0
grown=$tmp/results/small-2
cp -r "$grown" "$tmp/whole"
before=$(stamps "$grown"/L?)
here 0 --resume --set problem.L=4
assert_has "$err" "analysed with the rest: L6"
here 0 --resume --set problem.L=4,8 --set problem.seed=1000,7
assert_equal "L4 L4-seed7 L6 L8-seed1000 L8-seed7" "$(runs "$grown")"
assert_equal "$before" "$(stamps "$grown"/L?)"

# A single run that is moved into a study continues there.
mkdir "$tmp/adopted"
mv "$tmp/results/small" "$tmp/adopted/L6"
here 0 --resume --out adopted
assert_equal 1 "$(record "$tmp/adopted/L6" '.sessions | length')"
same_results "$tmp/whole" "$tmp/adopted"

# Runs that are resumed alone take turns at removing the study's analysis.
lease=$tmp/adopted/.muca-bench.lease-report-1
echo '{"host": "elsewhere", "pid": 1}' >"$lease"
"${study[@]}" --out "$tmp/adopted/L4" --resume --set problem.L=4 --set simulation.series_every=2 >"$out" 2>"$err" &
until grep -q "has fallen silent" "$err"; do
    kill -0 $! || fail "the run has not waited for its turn"
    sleep 0.1
done
assert test -s "$tmp/adopted/peaks.csv"
rm "$lease"
wait $!
assert test ! -e "$tmp/adopted/peaks.csv"

# A damaged list is made anew, and a newer one is left alone.
echo '{"format": 2}' >"$tmp/adopted/study.json"
here 2 --resume --out adopted
assert_has "$err" "Use a newer one"
echo '{"format": 1, "runs": ["../whole/L4"]}' >"$tmp/adopted/study.json"
run 2 "$MUCA_BENCH" report "$tmp/adopted"
here 0 --resume --out adopted
assert_equal "L4 L6" "$(runs "$tmp/adopted")"

# One walltime holds for all runs, and the study's folder is locked meanwhile.
endless=(--out "$tmp/endless" --resume --set 'problem.L=4,6,8' --set by_size.6.simulation.measurements=1e9)
"${study[@]}" "${endless[@]}" --set simulation.walltime=10s 2>"$tmp/log" >/dev/null &
await_change "$tmp/endless/L6/checkpoint" $!
run 2 "${study[@]}" "${endless[@]}"
assert_has "$err" "another run is using $tmp/endless."
wait $! && fail "the walltime has stopped nothing"
assert_matches "$tmp/log" "L=6, 2 of 3: stopped by the walltime.*repeat the command with --resume"
assert test ! -e "$tmp/endless/L8"
run 0 "$MUCA_BENCH" report "$tmp/endless"
assert test -s "$tmp/endless/report.html"

for mpi in openmpi mpich; do
    use_mpi $mpi || continue
    ranked=("${mpirun[@]}" 2 "${noting[@]}" "$program" "${study[@]:1}" "$patient")
    run 0 "${ranked[@]}" --out "$tmp/$mpi"
    assert_equal "2 2" "$(busy_devices "$tmp/$mpi/L4") $(busy_devices "$tmp/$mpi/L6")"
    same_results "$tmp/whole" "$tmp/$mpi"
    strike TERM 1 "$tmp/endless/L6/checkpoint" "${ranked[@]}" "${endless[@]}"
    assert_has "$err" "L=6, 2 of 3: stopped by SIGTERM"
    assert test ! -e "$tmp/endless/L8"
done
