#!/usr/bin/env bash
# spinglass: every knob value on every runtime, the largest lattices, and the 3D transition.
source tests/support/spinglass.sh

# every_value WRAPPER KEY=VALUE...: of the problem.
every_value() {
    local setting settings=()
    for setting in swap_every=2 "${@:2}"; do
        settings+=(--set "problem.$setting")
    done
    run 0 "$1" "$MUCA_BENCH" verify --set workload=spinglass "${settings[@]}" --device any
    assert_matches "$out" " ok, 0 declined, 0 failed"
    assert test ! -s "$err"
}

runtimes=(env)
! have_intel || runtimes+=(on_intel)
for runtime in "${runtimes[@]}"; do
    every_value "$runtime" dimensions=2 L=10 temperatures=5 walkers=1100 share=1
    every_value "$runtime" dimensions=3 L=8 temperatures=2 walkers=1100 share=1024
    every_value "$runtime" dimensions=3 L=6 temperatures=3 walkers=600 share=32 bits=16 \
        update=heat_bath
done
if have oclgrind; then
    every_value racing dimensions=2 L=6 temperatures=2 walkers=3 share=32
else
    skip_part "Oclgrind is not installed"
fi

for size in 2:512 3:64; do
    choose "problem.dimensions=${size%:*}" "problem.L=${size#*:}" problem.temperatures=3 \
        problem.walkers=33 problem.share=32 tiles=16
    run 0 "$MUCA_BENCH" verify "${chosen[@]}" --device cpu
    assert_has "$out" "1 ok, 0 declined"
done

# The overlap's Binder ratio falls with L above T_c = 1.10, and does not below.
for L in 4 8; do
    choose problem.L=$L problem.walkers=4096 problem.share=128 lanes=16 \
        'simulation.betas=[0.6,0.66,0.72,0.79,0.86,0.93,1,1.08]' simulation.measurements=2000
    run 0 "$MUCA_BENCH" simulate configs/simulate-spinglass.yaml "${chosen[@]}" --device cpu \
        --no-figures --out "$tmp/$L"
done
paste -d, "$tmp/4/thermo.csv" "$tmp/8/thermo.csv" | LC_ALL=C awk -F, '
    NR == 1 { half = NF / 2; for (i = 1; i <= half; i++) if ($i == "glass_binder") at = i; next }
    {
        rise = ($(half + at) - $at) / sqrt($(at + 1)^2 + $(half + at + 1)^2)
        printf "beta %g: g(4) %.4f, g(8) %.4f, %+.1f errors\n", $1, $at, $(half + at), rise
        bad += $1 < 0.75 ? rise > -5 : $1 > 0.99 && rise < -2
    }
    END { exit bad || NR != 9 }' || fail "the Binder ratios do not meet near T_c"
