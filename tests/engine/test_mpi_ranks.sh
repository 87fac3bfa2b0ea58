#!/usr/bin/env bash
# Under Open MPI and MPICH, more ranks change the time and nothing else, and no fault loses more than
# the work since the last checkpoint.
source tests/support/ranks.sh

pin
slow=("${variant[@]}")
pin_fast
variant+=("$patient")
small=(configs/simulate-muca.yaml --set problem.L=8 --set problem.walkers=512 "${variant[@]}")
job=(simulate "${small[@]}" --set simulation.production=3e8 --no-figures)
often=(--resume --set simulation.checkpoint_every=0s)
plain=$BUILD/tests/muca-bench-plain
run 0 "$plain" "${job[@]}" --out "$tmp/whole"

installed=
for mpi in openmpi mpich; do
    use_mpi $mpi || continue
    installed=$mpi
    for ranks in 1 2 3; do
        [[ $mpi == openmpi || $ranks == 2 ]] || continue
        run 0 "${mpirun[@]}" $ranks "$program" "${job[@]}" --out "$tmp/$mpi-$ranks"
        same_tables "$tmp/whole" "$tmp/$mpi-$ranks"
        assert_equal $ranks "$(record "$tmp/$mpi-$ranks" '.sessions[0].devices[-1].rank + 1')"
        assert_true "$(busy_devices "$tmp/$mpi-$ranks") > ($ranks > 1)"
        assert_equal 1 "$(grep -c "round trips seen" "$out")"
    done

    # Stopped on 3 ranks; on 2, one rank is killed, and then one freezes; finished on 2.
    # The slow variant leaves time to strike.
    cut=$tmp/$mpi-cut
    again=("${noting[@]}" "$program" "${job[@]}" "${slow[@]}" --out "$cut")
    strike TERM 2 "$cut/checkpoint" "${mpirun[@]}" 3 "${again[@]}"
    assert_has "$err" "stopped by SIGTERM, with a checkpoint in $cut"
    strike KILL 1 "$cut/checkpoint" "${mpirun[@]}" 2 "${again[@]}" "${often[@]}"
    assert_has "$err" "--resume continues from the checkpoint in $cut"
    if [[ $mpi == mpich ]]; then
        strike STOP 0 "$cut/checkpoint" "${mpirun[@]}" 2 "${again[@]}" "${often[@]}" \
            --set run_deadline=3s
        assert_has "$err" "rank 0 has been silent for 3 s"
    fi
    newest=$cut/checkpoint
    [[ -e $newest ]] || newest+=.previous # the blow fell between two renames
    kept=$(sed -n '2{p;q}' "$newest" | jq .notes.steps)
    run 0 "${mpirun[@]}" 2 "$program" "${job[@]}" --out "$cut" --resume
    assert_equal "$kept true" "$(record "$cut" '[.sessions[].first_step] | "\(.[-1]) \(.[-1] > .[1] and .[1] > 0)"')"
    same_tables "$tmp/whole" "$cut"

    run 2 "${mpirun[@]}" 2 "$plain" "${job[@]}" --out "$tmp/refused"
    assert_has "$err" "built without MPI"
done

# The rest needs only one of the two.
[[ -n $installed ]] || skip "no MPI is installed"
use_mpi "$installed"

# Bad input is reported once.
run 2 "${mpirun[@]}" 3 "$program" "${job[@]}" --out "$tmp/refused" --set problem.L=7
assert_equal 1 "$(grep -c "7 is odd" "$err")"
run 2 "${mpirun[@]}" 1 "$program" "${job[@]}" --out "$tmp/refused" : \
    -np 1 "$program" "${job[@]}" --out "$tmp/refused" --set problem.seed=2
assert_has "$err" "rank 1 has other arguments"
# Open MPI would end the second rank as soon as the first has failed.
run 0 "${mpirun[@]}" 2 bash -c '! "$@"' - env MUCA_BENCH_MPI=no "$plain" simulate absent.yaml
assert_equal 2 "$(grep -c "cannot read absent.yaml" "$err")"
run 2 "${mpirun[@]}" 2 "$program" configs/quick.yaml --out "$tmp/refused"
assert_has "$err" "tune is for one"
SLURM_STEP_NUM_TASKS=2 run 2 "$plain" "${job[@]}" --out "$tmp/refused"
assert_has "$err" "built without MPI"
if [[ $installed == mpich && -x $BUILD/tests/muca-bench-openmpi ]]; then
    run 2 "${mpirun[@]}" 2 "$BUILD/tests/muca-bench-openmpi" "${job[@]}" --out "$tmp/refused"
    assert_has "$err" "Use that MPI's own mpirun"
else
    skip_part "a launcher of the wrong MPI needs both"
fi
assert test ! -e "$tmp/refused"

# Ranks that share their processors divide them.
share=$(($(nproc) / 2))
assert_equal $((share ? share : 1)) "$(record "$tmp/$installed-2" '.sessions[0].device.units')"

cudamuca=(cudamuca "${variant[@]}" -L 8 -W 250 -p 10000)
SLURM_NTASKS=2 run 0 "$plain" "${cudamuca[@]}" --out "$tmp/one"
run 0 "${mpirun[@]}" 3 "$program" "${cudamuca[@]}" --out "$tmp/three"
assert_has "$err" "on 3 devices"
assert diff -r -x stats.dat "$tmp/one" "$tmp/three"

run 2 "$program" scale "${small[@]}" --out "$tmp/refused"
assert_has "$err" "two devices or more"
# No run may reach the end of its production, however fast the machine is.
run 0 "${mpirun[@]}" 2 "$program" scale "${small[@]}" --set simulation.production=1e14 \
    --seconds 0.1 --rounds 1 --out "$tmp/scale"
brief=$(grep -c "took under a second" "$err" || true)
assert_equal "$(jq 'if .points[0].wall_s < 1 then 1 else 0 end' "$tmp/scale/scaling.json")" "$brief"
assert_equal "both,1,512 strong,2,512 weak,2,1024" \
    "$(tail -n +2 "$tmp/scale/tables/scaling.csv" | cut -d, -f1-3 | xargs)"
assert_equal true "$(jq '.points | (map(.steps) | unique | length == 1) and
    all(.kernel_s > 0 and .reduction_s > 0 and .kernel_s + .reduction_s < .wall_s)' \
    "$tmp/scale/scaling.json")"
assert_matches "$tmp/scale/report.html" 'Up to 2 devices ran, with [1-9][0-9]* cores or .* by the wall clock'
assert_has "$tmp/scale/report.html" 'The problem had L=8,'
if have gnuplot; then
    assert_equal 2 "$(grep -o '<img src="data:' "$tmp/scale/report.html" | wc -l)"
else
    skip_part "gnuplot is not installed"
fi
