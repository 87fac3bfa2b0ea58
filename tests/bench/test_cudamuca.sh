#!/usr/bin/env bash
# The cudamuca command: its flags, its files, and its agreement with a run of the original.
source tests/support/simulate.sh

pin_fast
k20m=$PWD/../shared/data/k20m
cudamuca=("$MUCA_BENCH" cudamuca "${variant[@]}")

refused() {
    run 2 "$MUCA_BENCH" cudamuca --out "$tmp/refused" "${@:2}"
    assert_has "$err" "$1"
}
refused "-L is required" -W 256
refused "7 is odd" -L 7
refused "-p must be at least 100" -L 8 -p 99
refused "Use simulate" -L 8 --set simulation.target_error=0.1
refused "-i 99" -L 8 -i 99
refused "-i is '-5'" -L 8 -i -5
refused "-W is '0'" -L 8 -W 0
refused "11 is odd" -L 011 # not octal

# Without the weights, whose last bit depends on the maths library.
counts() {
    awk '/NITER = 3 / { exit } /^#/ { print; next } { print $1, $3 }' "$1"
}
if [[ -d $k20m ]]; then
    run 1 "${cudamuca[@]}" -L 16 -W 26624 --set simulation.max_iterations=3 --out "$tmp/k20m"
    assert_matches "$err" "did not converge.*start_from=$tmp/k20m/run_iterations.dat"
    assert cmp <(counts "$k20m/run_iterations.dat") <(counts "$tmp/k20m/run_iterations.dat")
    assert cmp <(sed -n '1,6p;8,10p' "$k20m/stats.dat") <(sed -n '1,6p;8,10p' "$tmp/k20m/stats.dat")
else
    skip_part "../shared/data/k20m is absent"
fi

mkdir "$tmp/here"
cd "$tmp/here"
run 0 "${cudamuca[@]}" -L8 -W256 -s 5 -p 1000000
assert_has "$out" "production run updates  JACK: 10000*WORKER"
assert_equal 102 "$(find . -mindepth 1 | wc -l)"
assert_has stats.dat "UPDATES PRODUCTION = 1000000"
assert_has stats.dat "after $(grep -c NITER run_iterations.dat) iterations"
assert_equal "Total Average total" "$(sed '1,/^Simulation finished/d' stats.dat | awk 'NR <= 3 { print $1 }' | xargs)"
assert_equal "63 2560000" "$(awk '{ sum += $3 } END { print NR, sum }' production099.dat)"

# Production's histogram and weights give the exact ln g, up to a constant.
run 0 "$MUCA_BENCH" exact 8 --ln
assert_true "$(awk 'NR == FNR { exact[$1] = $2; next } { H[$1] += $3; w[$1] = $2 } END {
    for (E in H) { d = log(H[E]) - w[E] - exact[E]; sum += d; squares += d * d }
    print sqrt(squares / 63 - (sum / 63)^2) }' "$out" production*.dat) < 0.02"

# Stopped in production and resumed, it writes the same files.
again=("${cudamuca[@]}" -L 8 -W 256 -s 5 -p 1000000 --out "$tmp/cut")
interrupt TERM "$tmp/cut/production000.dat" 0 "${again[@]}"
if ((status != 0)); then
    assert_has "$err" "stopped by SIGTERM"
    run 2 "${again[@]}"
    run 0 "${again[@]}" --resume
fi
assert diff -r -x stats.dat . "$tmp/cut"

# With -m the histogram spans all energies sooner.
spanned_after() {
    awk '/NITER/ { k = $3 } $1 == -128 && $3 > 0 { print k; exit }' "$1/run_iterations.dat"
}
run 0 "${cudamuca[@]}" -mL8 -W 256 -s 5 --out "$tmp/modified"
assert_has "$tmp/modified/stats.dat" "MODIFY = ON"
assert_true "$(spanned_after "$tmp/modified") < $(spanned_after .)"

run 0 "${cudamuca[@]}" -L 8 -W 256 --set simulation.start_from=run_iterations.dat --out "$tmp/warm"
assert_equal "$(tail -n 1 run_iterations.dat | cut -d ' ' -f 2)" \
    "$(sed -n 64p "$tmp/warm/run_iterations.dat" | cut -d ' ' -f 2)"

# -i counts the GPUs of the best one's platform, and so neither an integrated GPU of another nor
# the same card under a second runtime.
need_shim
cd "$OLDPWD"
pin work_group=64
second=(on_shim "intel-igpu,gfx1030-mesa,gfx1030,gfx1030-twin" "$MUCA_BENCH" cudamuca "${sets[@]}"
    -L 4 -W 64 --out "$tmp/second")
run 0 "${second[@]}" -i 1
assert_has "$err" "walkers on AMD Radeon RX 6800 XT (ROCm) #2"
run 2 "${second[@]}" -i 2
assert_has "$err" "the GPUs of ROCm are numbered 0 to 1"
