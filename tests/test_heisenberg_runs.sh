#!/usr/bin/env bash
# heisenberg2d through the commands. tests/long_heisenberg.sh has every knob value on every runtime.
source tests/support/heisenberg.sh

small=(problem.L=48 problem.walkers=2)
hits=(problem.hits=3 problem.tile_width=8 problem.tile_height=6)

# passes WRAPPER SETTING...: one variant agrees with the reference.
passes() {
    choose "${small[@]}" "${@:2}"
    run 0 "$1" "$MUCA_BENCH" verify "${chosen[@]}"
    assert_has "$out" "1 ok, 0 declined"
}

passes env problem.precision=double lanes=4 depth=2 group_width=32 group_height=64
passes env problem.precision=fast layout=quads lanes=1 work_group=32 problem.rounds=7
passes env "${hits[@]}" layout=rows lanes=2 memory=local work_group=16
if have_intel; then
    passes on_intel problem.L=64 problem.precision=fast lanes=16 depth=4 memory=local
    passes on_intel "${hits[@]}" problem.precision=double layout=triples lanes=1 work_group=16
fi

if have oclgrind; then
    racing() { oclgrind --data-races "$@"; }
    for memory in global local; do
        passes racing problem.L=16 problem.walkers=1 problem.hits=2 problem.tile_width=4 \
            problem.tile_height=4 memory=$memory work_group=16 lanes=1
        assert test ! -s "$err"
    done
    passes racing problem.L=12 problem.walkers=1 memory=local work_group=16 lanes=2 group_height=8
    assert test ! -s "$err"
else
    skip_part "Oclgrind is not installed"
fi

# planted EDIT: an error in the kernel's maths must break the tolerance.
planted() {
    mkdir -p "$tmp/sources/kernels/heisenberg2d"
    sed "$1" kernels/heisenberg2d/maths.cl >"$tmp/sources/kernels/heisenberg2d/maths.cl"
    choose problem.L=96 problem.walkers=2 lanes=1
    MUCA_BENCH_SOURCES=$tmp/sources run 1 "$MUCA_BENCH" verify "${chosen[@]}"
    assert_matches "$out" "^wrong .*from the reference's"
}
planted 's/CIRCLE_TERMS 7/CIRCLE_TERMS 5/'
planted 's/LITERAL(0.69314718055994530942)/LITERAL(0.7)/'

refused() {
    choose "${@:2}"
    run 2 "$MUCA_BENCH" verify "${chosen[@]}"
    assert_has "$err" "$1"
}
refused "L: a checkerboard needs an even side" problem.L=33 lanes=1
refused "tile_width: several hits need an even number of tiles" problem.L=32 problem.hits=2

# The series.
simulate() {
    "$MUCA_BENCH" simulate configs/simulate-heisenberg2d.yaml --device cpu --no-figures \
        "${chosen[@]}" --out "$@"
}
choose problem.L=16 problem.walkers=32 problem.measure_every=2 'simulation.betas=[0,0.3,0.5]' \
    simulation.thermalisation=100 simulation.measurements=2000
run 0 simulate "$tmp/series"
assert_series "$tmp/series" 3e-4

# Speed against settings, with their costs.
choose problem.L=16 problem.walkers=8 problem.beta=0.3 problem.tile_width=8 problem.tile_height=8 \
    'problem.precision=[double,single]' 'problem.hits=[1,2]' lanes=1 layout=triples
run 0 "$MUCA_BENCH" configs/heisenberg2d.yaml "${chosen[@]}" --device cpu --set budget=1s --set floors=false \
    --set coverage=false --out "$tmp/tuned"
assert_has "$out" "Speed against the problem's settings"
assert_matches "$tmp/tuned/tables/settings.csv" \
    '^device,L,precision,hits,.*autocorrelation time in sweeps,.*deviation from the reference'
assert_equal 4 "$(awk -F, '{ deviation = $NF + 0 }
    /,double,/ && deviation > 0 && deviation < 1e-15 { count++ }
    /,single,/ && deviation > 1e-8 && deviation < 1e-6 { count++ }
    END { print count }' "$tmp/tuned/tables/settings.csv")"

need_shim
run 0 on_shim m1-max "$MUCA_BENCH" configs/heisenberg2d.yaml --dry-run
assert_matches "$err" "precision=double is skipped on .*cl_khr_fp64"
assert_has "$out" precision=single
assert_lacks "$out" precision=double
run 2 on_shim m1-max "$MUCA_BENCH" verify configs/heisenberg2d.yaml --set problem.precision=double
assert_has "$err" "nothing is left to run"
run 2 on_shim m1-max "$MUCA_BENCH" simulate configs/simulate-heisenberg2d.yaml \
    --set problem.precision=double --out "$tmp/refused"
assert_has "$err" "problem.precision: double needs cl_khr_fp64"
assert test ! -e "$tmp/refused"
