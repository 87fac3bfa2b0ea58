#!/usr/bin/env bash
# The simulate command: its files, its refusals, and that nothing is lost.
source tests/support/simulate.sh

export POCL_MAX_PTHREAD_COUNT=2 # so that no machine finishes a run before it can be stopped
pin_fast
simulate() {
    "$MUCA_BENCH" simulate configs/simulate-muca.yaml --set problem.L=8 --set problem.walkers=512 \
        "${variant[@]}" --out "$@"
}
long=(--set simulation.production=4e8 --no-figures)

refused() {
    run 2 simulate "$tmp/refused" --set "$1"
    assert_has "$err" "$2"
    assert test ! -e "$tmp/refused"
}
refused problem.group_size=2 "2 to 100 groups"
refused problem.acceptance=exp "Use threshold"
refused simulation.energy_max=-120 "--set: simulation.energy_max: the window holds 2 energies"
refused simulation.beta_min=2 "above beta_max"
refused 'simulation={method: cudamuca, flatness: 0.01}' "simulation.flatness: method cudamuca has"
refused 'simulation={production: 0, target_error: 0.1}' "cannot be met with production: 0"
refused simulation.thermalization=5 "thermalisation"
refused "simulation.start_from=$tmp/absent" "cannot read $tmp/absent"
refused simulation.start_from=Makefile "expected an energy"
printf '0 1\n#NUM! 2\n' | iconv -t UTF-16 >"$tmp/wide"
refused "simulation.start_from=$tmp/wide" "$tmp/wide:2: '#NUM!' is not a number"

whole="$tmp/whole é"
run 0 simulate "$whole" "${long[@]}"
assert_has "$out" "round trips seen"
assert_equal E,ln_g,error "$(head -n 1 "$whole/dos.csv")"
assert_matches "$whole/thermo.csv" '^beta,energy,energy_error,.*,entropy_error,abs_m,.*binder_error,susceptibility_hot,susceptibility_hot_error,status$'
assert_true "$(numbers "$whole/dos.csv" ln_g | awk '{ g += exp($1) } END { print (g / 2^64 - 1)^2 }') < 1e-20"
assert_equal "1 ok 512 true" "$(record "$whole" '[.format, .status, .problem.walkers,
    (.results.rms_deviation | numbers) < 0.02 and .updates > 4e8 and .kernel_s > 0] | join(" ")')"
run 2 simulate "$whole" "${long[@]}"
assert_has "$err" "holds an earlier run"

# A finished run is analysed again, and not run again.
run 0 simulate "$whole" --set simulation.production=4e8 --resume
assert_equal 1 "$(record "$whole" '.sessions | length')"
if have gnuplot; then
    for figure in ln_g deviation energy specific_heat distributions histograms convergence binder ln_p; do
        assert test -s "$whole/figures/$figure.svg"
    done
    assert_equal 12 "$(grep -o '<img src="data:' "$whole/report.html" | wc -l)"
    OCL_ICD_VENDORS=/nonexistent run 0 "$MUCA_BENCH" report "$whole" --out "$tmp/rebuilt"
    assert cmp "$whole/figures/ln_g.csv" "$tmp/rebuilt/figures/ln_g.csv"
    assert test -s "$tmp/rebuilt/report.html"
else
    skip_part "gnuplot is not installed"
fi

cp -r "$whole" "$tmp/copy"
run 0 simulate "$tmp/copy" "${long[@]}" --resume --set simulation.beta_points=3
assert_equal 4 "$(wc -l <"$tmp/copy/thermo.csv")"
rm "$tmp/copy"/checkpoint*
run 2 simulate "$tmp/copy" --resume
assert_has "$err" "holds the results of a finished run"

# Stopped in every way, on two variants and two drivers, a run still gives the same files.
cut=$tmp/cut
resume=("$MUCA_BENCH" simulate configs/simulate-muca.yaml --set problem.L=8 --set problem.walkers=512
    "${long[@]}" --resume --out "$cut")
RANDOM=3
for _ in 1 2 3 4; do
    interrupt KILL "$cut/checkpoint" "0.0$((RANDOM % 10))" "${resume[@]}" "${variant[@]}" \
        --set simulation.checkpoint_every=0s
done
assert_equal 137 "$status"

pin # the plain layout is slow enough to be caught at work
for signal in INT TERM; do
    interrupt $signal "$cut/simulation.json" 0.1 "${resume[@]}" "${variant[@]}"
    assert_equal 1 "$status"
    assert_has "$err" "stopped by SIG$signal"
done
run 1 "${resume[@]}" "${variant[@]}" --set simulation.walltime=1s
assert_has "$err" "stopped by the walltime"
assert_equal unfinished "$(record "$cut" .status)"
pin_fast

run 2 "${resume[@]}" "${variant[@]}" --set problem.seed=7
assert_has "$err" "$cut/checkpoint: it belongs to another run: problem.seed is 1000 there, and 7 here"

cp "$cut/checkpoint" "$tmp/saved"
ln -s /dev/full "$cut/checkpoint.part"
run 1 "${resume[@]}" "${variant[@]}" --set simulation.checkpoint_every=0s
assert_has "$err" "cannot write $cut/checkpoint"
assert cmp "$tmp/saved" "$cut/checkpoint"

head -c 5000 "$tmp/saved" >"$cut/checkpoint"
run 2 "${resume[@]}" "${variant[@]}"
assert_has "$err" "The one before it, $cut/checkpoint.previous, is whole"
rm "$cut/checkpoint"
if have_intel; then
    run 0 on_intel "${resume[@]}" "${variant[@]}"
else
    run 0 "${resume[@]}" "${variant[@]}"
fi
assert_has "$err" "Resuming"
for table in dos thermo weights histograms; do
    assert cmp "$whole/$table.csv" "$cut/$table.csv"
done

# A run that has not converged fails, and its weights still serve. Good weights need one iteration.
run 1 simulate "$tmp/early" --set simulation.max_iterations=10
assert_has "$err" "did not converge"
assert_has "$tmp/early/report.html" "did not converge"
assert test ! -e "$tmp/early/dos.csv"
"$MUCA_BENCH" exact 8 >"$tmp/counts"
for start in "$tmp/early/weights.csv" "$tmp/counts" "$whole/dos.csv"; do
    rm -rf "$tmp/again"
    run 0 simulate "$tmp/again" --set "simulation.start_from=$start" --set simulation.production=0 \
        --no-figures
done
assert_true "$(record "$tmp/again" .results.iterations) <= 3"
