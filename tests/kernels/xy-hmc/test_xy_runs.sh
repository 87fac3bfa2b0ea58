#!/usr/bin/env bash
# xy-hmc through the commands. tests/long/long_xy_variants.sh has every knob value on every runtime.
source tests/support/variants.sh

# Between them, every knob value. An odd L leaves a quad, and 5 walkers a pack, partly filled.
verify pocl xy-hmc pinned L=16 walkers=5 storage=image packing=replicas lanes=4 work_group=16 \
    tile_width=16 tile_height=2
verify pocl xy-hmc pinned L=16 walkers=2 precision=double fusion=resident lanes=2 work_group=32 \
    tile_width=4 reduction=tree rounds=7
verify intel xy-hmc pinned L=32 walkers=2 precision=fast fusion=fused lanes=16 tile_width=256 \
    tile_height=32
tiny=(pinned walkers=1 leapfrog_steps=2)
verify oclgrind xy-hmc "${tiny[@]}" L=9 work_group=64 reduction=tree
verify oclgrind xy-hmc "${tiny[@]}" L=8 fusion=fused storage=image lanes=4 work_group=128
verify oclgrind xy-hmc "${tiny[@]}" L=8 fusion=resident lanes=8 work_group=256 tile_height=4
verify oclgrind xy-hmc "${tiny[@]}" L=8 fusion=resident work_group=512 tile_width=2 tile_height=8

# planted FILE EDIT TEXT: an error in the kernel must break the tolerance.
planted() {
    rm -rf "$tmp/sources"
    mkdir -p "$tmp/sources/${1%/*}"
    sed "$2" "$1" >"$tmp/sources/$1"
    choose xy-hmc pinned L=16 walkers=2 fusion=resident
    MUCA_BENCH_SOURCES=$tmp/sources run 1 "$MUCA_BENCH" verify configs/xy-hmc.yaml "${sets[@]}"
    assert_matches "$out" "^wrong .*$3"
}
planted kernels/xy-hmc/kernel.cl 's|kick / 2|kick / 2.1f|' "from the reference's"
planted kernels/xy-hmc/sums.cl 's/MB_XY_UNIT - change/MB_XY_UNIT + change/' "the margin"

refuses "problem.step_size: at beta = 4" xy-hmc step_size=0.4 'simulation.betas=[1, 4]'
refuses "step_size: at beta = 1.1199" xy-hmc step_size=0.9

# A step that is left too large gives no result, and the remedy gives one.
small=(L=16 walkers=16 measure_every=1 fusion=resident lanes=16 tile_width=256 tile_height=32
    'simulation.betas=[1.1]')
run 1 simulate_into "$tmp/stuck" xy-hmc "${small[@]}" step_size=0.55 simulation.acceptance=none \
    --no-figures
assert_has "$err" "too few trajectories are accepted. Leave out problem.step_size"
assert_equal " too few trajectories are accepted" "$(columns "$tmp/stuck/thermo.csv" energy status)"
run 0 simulate_into "$tmp/free" xy-hmc "${small[@]}"
assert_equal " ok" "$(columns "$tmp/free/thermo.csv" step_size_error status)"
assert_has "$tmp/free/report.html" "by hybrid Monte Carlo trajectories of 16 walkers"

need_shim
choose xy-hmc pinned L=16 storage=image lanes=4 work_group=64
run 1 on_shim mi300x "$MUCA_BENCH" verify configs/xy-hmc.yaml "${sets[@]}"
assert_matches "$out" "^declined .*no images"
run 2 on_shim m1-max "$MUCA_BENCH" verify configs/xy-hmc.yaml --set problem.precision=double
assert_has "$err" "cl_khr_fp64"
