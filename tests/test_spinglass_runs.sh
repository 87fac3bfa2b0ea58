#!/usr/bin/env bash
# spinglass through the commands: refusals, bond files, a cut run, and the costs of its settings.
source tests/support/simulate.sh

small=(spinglass dimensions=2 L=4 temperatures=4 walkers=40 lanes=2)
refuses "needs an even side" "${small[@]}" L=5
refuses "the limit in three dimensions is 64" "${small[@]}" dimensions=3 L=66
refuses "share: must be a power of two. Use 16 or 32" "${small[@]}" share=24
refuses "Use 32 or 16" "${small[@]}" bits=24
refuses "Use a multiple of swap_every, which is 4" "${small[@]}" swap_every=4
refuses "0.5 is listed twice" "${small[@]}" 'simulation.betas=[0.5,1,0.5]'
refuses "beta_min: the ladder has no length" "${small[@]}" simulation.beta_min=2

# An antiferromagnet, whose ground states break no bond.
bonds="$tmp/bonds é.txt"
for site in {0..15}; do
    echo "$site $((site / 4 * 4 + (site + 1) % 4)) -1"
    echo "$site $(((site + 4) % 16)) -1"
done >"$bonds"
sed '9s/-1/2/' "$bonds" >"$tmp/wrong"
refuses "$tmp/wrong:9: J is 2" "${small[@]}" share=1 "simulation.bonds=$tmp/wrong"
refuses "cannot read $tmp/absent" "${small[@]}" share=1 "simulation.bonds=$tmp/absent"
refuses "would make them the same chain. Use 1" "${small[@]}" "simulation.bonds=$bonds"

sample=("${small[@]}" share=1 bits=16 "simulation.bonds=$bonds" 'simulation.betas=[0.2,0.4,0.7,4]'
    simulation.thermalisation=200 simulation.measurements=2000)
run 0 simulate_into "$tmp/whole" "${sample[@]}"
assert_has "$out" "lowest swap rate"
assert_has "$out" "round trips seen"
assert_has "$err" "at beta = 4, rounding to 16 bits"
assert_matches "$tmp/whole/thermo.csv" '^4,0.25,-2,0,0,0,1,0,16,0,1,0,'
assert_equal 41 "$(wc -l <"$tmp/whole/round_trips.csv")"
if have gnuplot; then
    for figure in energy abs_q glass_binder swap_rate; do
        assert test -s "$tmp/whole/figures/$figure.svg"
    done
fi

# A run that is cut goes on with another variant and without its bond file, to the same bits.
simulation "$tmp/cut" "${sample[@]}" simulation.checkpoint_every=0 --no-figures
interrupt TERM "$tmp/cut/checkpoint" 0.05 "${command[@]}"
assert_equal 1 "$status"
rm "$bonds"
run 0 simulate_into "$tmp/cut" "${sample[@]}" word=1 lanes=4 --no-figures --resume
for table in thermo swaps round_trips; do
    assert cmp "$tmp/whole/$table.csv" "$tmp/cut/$table.csv"
done
