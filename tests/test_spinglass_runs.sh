#!/usr/bin/env bash
# spinglass through the commands. tests/long_spinglass.sh has every knob value on every runtime.
source tests/support/spinglass.sh

# passes WRAPPER SETTING...: one variant agrees with the reference, and the runtime says nothing.
passes() {
    choose problem.L=6 problem.dimensions=2 problem.temperatures=3 problem.swap_every=2 \
        problem.walkers=70 "${@:2}"
    run 0 "$1" "$MUCA_BENCH" verify "${chosen[@]}" --device any
    assert_has "$out" "1 ok, 0 declined"
    assert test ! -s "$err"
}

passes env problem.dimensions=3 problem.L=8 problem.share=512 problem.walkers=530 word=64 lanes=8
passes env problem.share=4 problem.bits=16 problem.rounds=7 word=1 lanes=16 tiles=4 order=dealt
passes env problem.L=8 problem.share=8 problem.temperatures=1 work_group=32 home=local
if have_intel; then
    passes on_intel problem.dimensions=3 problem.share=64 problem.update=heat_bath lanes=4 home=local
    passes on_intel problem.L=16 problem.temperatures=4 word=64 work_group=64 tiles=16 order=dealt
fi
if have oclgrind; then
    passes racing problem.share=16 problem.walkers=33 work_group=32 home=local order=dealt
    passes racing problem.dimensions=3 problem.L=4 problem.share=128 problem.temperatures=2 \
        word=64 lanes=2 work_group=32 tiles=4
else
    skip_part "Oclgrind is not installed"
fi

small=(problem.dimensions=2 problem.L=4 problem.temperatures=4 problem.walkers=40 lanes=2)
simulate() {
    choose "${small[@]}" "${@:2}"
    "$MUCA_BENCH" simulate configs/simulate-spinglass.yaml --device cpu --out "$1" "${chosen[@]}" \
        "${options[@]}"
}
options=()

refused() {
    run 2 simulate "$tmp/refused" "${@:2}"
    assert_has "$err" "$1"
    assert test ! -e "$tmp/refused"
}
refused "needs an even side" problem.L=5
refused "the limit in three dimensions is 64" problem.dimensions=3 problem.L=66
refused "share: must be a power of two. Use 16 or 32" problem.share=24
refused "Use 32 or 16" problem.bits=24
refused "Use a multiple of swap_every, which is 4" problem.swap_every=4
refused "0.5 is listed twice" 'simulation.betas=[0.5,1,0.5]'
refused "beta_min: the ladder has no length" simulation.beta_min=2

# An antiferromagnet, whose ground states break no bond.
bonds="$tmp/bonds é.txt"
for site in {0..15}; do
    echo "$site $((site / 4 * 4 + (site + 1) % 4)) -1"
    echo "$site $(((site + 4) % 16)) -1"
done >"$bonds"
sed '9s/-1/2/' "$bonds" >"$tmp/wrong"
refused "$tmp/wrong:9: J is 2" problem.share=1 "simulation.bonds=$tmp/wrong"
refused "cannot read $tmp/absent" problem.share=1 "simulation.bonds=$tmp/absent"
refused "would make them the same chain. Use 1" "simulation.bonds=$bonds"

sample=(problem.share=1 "simulation.bonds=$bonds" 'simulation.betas=[0.2,0.4,0.7,4]'
    simulation.thermalisation=200 simulation.measurements=300)
run 0 simulate "$tmp/whole" "${sample[@]}"
assert_has "$out" "lowest swap rate"
assert_has "$out" "round trips seen"
assert_matches "$tmp/whole/thermo.csv" '^4,0.25,-2,0,0,0,1,0,16,0,1,0,'
assert_equal 41 "$(wc -l <"$tmp/whole/round_trips.csv")"
if have gnuplot; then
    for figure in energy abs_q glass_binder swap_rate; do
        assert test -s "$tmp/whole/figures/$figure.svg"
    done
fi

# A run that is cut goes on with another variant and without its bond file, to the same bits.
options=(--no-figures)
run 1 simulate "$tmp/cut" "${sample[@]}" simulation.walltime=1s
assert_has "$err" "stopped by the walltime"
rm "$bonds"
options+=(--resume)
run 0 simulate "$tmp/cut" "${sample[@]}" word=1 lanes=4
for table in thermo swaps round_trips; do
    assert cmp "$tmp/whole/$table.csv" "$tmp/cut/$table.csv"
done
