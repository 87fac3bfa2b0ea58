#!/usr/bin/env bash
# heisenberg2d through the commands: planted errors, refusals, the series, and devices without fp64.
source tests/support/heisenberg.sh

# planted FILE EDIT: an error in the kernel's maths must break the tolerance.
planted() {
    local sources
    sources=$(mktemp -d -p "$tmp")
    mkdir -p "$sources/${1%/*}"
    sed "$2" "$1" >"$sources/$1"
    choose heisenberg2d pinned L=96 walkers=2
    MUCA_BENCH_SOURCES=$sources run 1 "$MUCA_BENCH" verify --set workload=heisenberg2d "${sets[@]}"
    assert_matches "$out" "^wrong .*from the reference's"
}
planted kernels/common/real.cl 's/CIRCLE_TERMS 7/CIRCLE_TERMS 5/'
planted kernels/common/real.cl 's/LITERAL(0.69314718055994530942)/LITERAL(0.7)/'
planted kernels/heisenberg2d/maths.cl 's/old.axis\[a\] = fma(along.*/old.axis[a] += 0 * along;/'

refuses "L: a checkerboard needs an even side" heisenberg2d L=33
refuses "tile_width: 32 does not tile L = 32" heisenberg2d L=32 hits=2
refuses "Make L a multiple of 4" heisenberg2d L=30 hits=2

run 0 simulate_into "$tmp/series" heisenberg2d layout=planes lanes=8 L=16 walkers=32 measure_every=2 \
    'simulation.betas=[0,0.3,0.5]' simulation.thermalisation=100 simulation.measurements=2000 \
    --no-figures
assert_series "$tmp/series" 3e-4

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
