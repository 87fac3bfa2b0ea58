#!/usr/bin/env bash
# heisenberg2d: every knob value on every runtime, the series to 10⁻⁴, and a resumed run.
source tests/support/heisenberg.sh

problem=(--set workload=heisenberg2d --set problem.walkers=2 --set problem.tile_height=4
    --set 'problem.hits=[1,2]')
every=("${problem[@]}" --set problem.L=64 --set 'problem.precision=[double,single,fast]')
run 0 "$MUCA_BENCH" verify "${every[@]}"
if have_intel; then
    run 0 on_intel "$MUCA_BENCH" verify "${every[@]}"
fi
if have oclgrind; then
    run 0 oclgrind --data-races "$MUCA_BENCH" verify "${problem[@]}" --set problem.L=32 \
        --set problem.tile_width=16
    assert test ! -s "$err"
else
    skip_part "Oclgrind is not installed"
fi

# simulate STATUS FOLDER SETTING...
simulate() {
    choose problem.L=32 problem.measure_every=2 'simulation.betas=[0.1,0.3,0.5]' \
        simulation.thermalisation=200 simulation.measurements=4000 problem.tile_width=16 \
        problem.tile_height=4 "${@:3}"
    run "$1" "$MUCA_BENCH" simulate configs/simulate-heisenberg2d.yaml --device cpu --no-figures \
        "${chosen[@]}" --out "$tmp/$2" --resume
}

for setting in precision=double precision=fast hits=3 precision=single; do
    simulate 0 "$setting" "problem.$setting"
    assert_series "$tmp/$setting" 1e-4
done

# Cut short, and taken up by another variant, a run gives the same results.
simulate 1 resumed lanes=1 layout=triples simulation.walltime=8s
simulate 0 resumed lanes=16
assert cmp "$tmp/precision=single/thermo.csv" "$tmp/resumed/thermo.csv"
