#!/usr/bin/env bash
# A list under `problem` makes a study, which resumes as a whole, and `report` joins simulations.
source tests/support/study.sh
small_study
study+=(--no-figures)
whole=$tmp/whole

# A mistake in the last run is found before the first starts.
run 2 "${study[@]}" --out "$whole" --set problem.L=4,32768 --set problem.walkers=1000000
assert_has "$err" "L=32768: --set: "
run 2 "${study[@]}" --out "$whole" --set problem.beta=0.1,0.2
assert_has "$err" "under simulation.betas"
run 2 "${study[@]}" --out "$whole" --set problem.L=256 --set problem.walkers=16,auto
assert_has "$err" "problem.walkers: this would be the same run as L=256, walkers=16"
assert test ! -e "$whole"

# A run that fails its checks does not stop the next.
run 1 "${study[@]}" --out "$whole" --set by_size.4.simulation.thermalisation=0
assert_equal "L=4, 1 of 2|L=6, 2 of 2" "$(grep '^L=., . of' "$err" | paste -sd '|')"
assert_has "$err" "checks failed in L4,"
assert_equal "failed ok" "$(record "$whole/L4" .status) $(record "$whole/L6" .status)"
assert_equal "0.35 0.4" "$(thermo "$whole/L6" beta | paste -sd ' ')"
assert test -s "$whole/peaks.csv"
run 2 "${study[@]}" --out "$whole"
assert_has "$err" "continue with --resume"

# Resuming extends one run, and writes nothing into the other.
before=$(stamps "$whole/L6")
echo "# edited" >>"$config"
run 0 "${study[@]}" --out "$whole" --resume --set simulation.walltime=1h --set simulation.thermalisation=auto
assert_equal "ok 2" "$(record "$whole/L4" '"\(.status) \(.sessions | length)"')"
assert_equal "$before" "$(stamps "$whole/L6")"

# A subfolder is the run that a single value gives.
run 0 "${study[@]}" --out "$tmp/single" --set problem.L=6
same_results "$tmp/single" "$whole/L6"
run 2 "${study[@]}" --out "$tmp/single" --resume
assert_has "$err" "as the subfolder L6,"

# A setting that may not change is refused before any run changes.
before=$(stamps "$whole")
run 2 "${study[@]}" --out "$whole" --resume --set simulation.measurements=800 --set by_size.6.problem.seed=5
assert_matches "$err" "L=6: cannot resume .*problem.seed.*leave this run out"
assert_equal "$before" "$(stamps "$whole")"

# The analysis goes when a run changes, also behind the study's back.
run 0 "${study[@]}" --out "$whole/L4" --resume --set problem.L=4 --set simulation.measurements=800
assert_equal "L4 L6 study.json" "$(cd "$whole" && echo *)"

without_gnuplot() {
    local status=$1
    shift
    run "$status" env -C "$tmp" PATH=/nonexistent "$MUCA_BENCH" report "$@"
}
sizes_in() {
    columns "$tmp/$1/reweighted.csv" L | sort -u | paste -sd ' '
}
without_gnuplot 0 whole
assert test -s "$whole/report.html" -a -s "$whole/L4/report.html"
assert_equal "4 6" "$(sizes_in whole)"
without_gnuplot 0 whole/L4 single
assert test -s "$tmp/single/report.html"
assert_equal "4 6" "$(sizes_in results/report-study)"
without_gnuplot 0 first=whole second=single -L 6,8 --out both
assert_has "$err" "no chosen run has L=8"
assert_equal 6 "$(sizes_in both)"
assert_has "$tmp/both/report.html" second
without_gnuplot 2 whole -L 6 --out whole
without_gnuplot 2 whole -L 8
without_gnuplot 2 whole --out single
without_gnuplot 2 whole --device cpu
mv "$whole/L4" "$tmp/moved"
without_gnuplot 0 whole
assert_has "$err" "whole/L4 has not begun or is gone"
rm "$whole/study.json"
without_gnuplot 2 whole
assert_has "$err" "To join the simulations in whole,"
