#!/usr/bin/env bash
# spinglass through the commands: refusals, bond files, a cut run, and the costs of its settings.
source tests/support/simulate.sh

small=(spinglass dimensions=2 L=4 temperatures=4 walkers=40 share=1 lanes=2)
refuses "needs an even side" "${small[@]}" L=5
refuses "the limit in three dimensions is 64" "${small[@]}" dimensions=3 L=66
refuses "share: must be a power of two. Use 16 or 32" "${small[@]}" share=24
refuses "Use 32 or 16" "${small[@]}" bits=24
refuses "Use a multiple of swap_every, which is 4" "${small[@]}" swap_every=4
refuses "0.5 is listed twice" "${small[@]}" 'simulation.betas=[0.5,1,0.5]'
refuses "beta_min: the ladder has no length" "${small[@]}" simulation.beta_min=2
refuses "16 are too few for this precision" "${small[@]}" bits=16 walkers=512 'simulation.betas=[3]'

# withheld STATUS FAULT REMEDY: with the first word there are no values, and with the second there are.
withheld() {
    local words=("${small[@]}" 'simulation.betas=[4]' --no-figures)
    run 1 simulate_into "$tmp/$2" "${words[@]}" "$2"
    assert_matches "$tmp/$2/thermo.csv" "^4,0.25,,.*$1"
    assert_has "$err" "Set problem.${3%=*} to"
    run 0 simulate_into "$tmp/$3" "${words[@]}" "$3"
    assert_matches "$tmp/$3/thermo.csv" '^4,0.25,-1\.[2-4]'
}
withheld "too few independent samples" walkers=3 walkers=16
withheld "no hot end" helper_temperatures=0 helper_temperatures=auto
assert_equal "false false 1000 true" "$(record "$tmp/walkers=16" '[(.simulation | has("beta_min"),
    has("beta_max")), .problem.bond_seed, .problem.helper_temperatures > 1] | join(" ")')"

run 0 simulate_into "$tmp/one" "${small[@]}" walkers=1 'simulation.betas=[0.5]'
assert_has "$tmp/one/thermo.csv" "one sample: errors are thermal only"
assert_has "$tmp/one/report.html" "of one sample, so they leave out the disorder"

# An antiferromagnet, whose ground states break no bond.
bonds="$tmp/bonds é.txt"
for site in {0..15}; do
    echo "$site $((site / 4 * 4 + (site + 1) % 4)) -1"
    echo "$site $(((site + 4) % 16)) -1"
done >"$bonds"
sed '9s/-1/2/' "$bonds" >"$tmp/wrong"
refuses "$tmp/wrong:9: J is 2" "${small[@]}" "simulation.bonds=$tmp/wrong"
refuses "cannot read $tmp/absent" "${small[@]}" "simulation.bonds=$tmp/absent"
refuses "would make them the same chain. Use 1" "${small[@]}" share=2 "simulation.bonds=$bonds"

sample=("${small[@]}" "simulation.bonds=$bonds" 'simulation.betas=[0.2,0.4,0.7,4]'
    simulation.thermalisation=200 simulation.measurements=2000 simulation.lattices=1)
run 0 simulate_into "$tmp/whole" "${sample[@]}"
assert_has "$out" "lowest swap rate"
assert_has "$out" "round trips seen"
assert_matches "$tmp/whole/thermo.csv" '^4,0.25,-2,[1-9].*one sample.*errors are 95% bounds'
assert_equal false "$(record "$tmp/whole" '.problem | has("bond_seed")')"
assert_equal 41 "$(wc -l <"$tmp/whole/round_trips.csv")"
assert_equal -32 "$(columns "$tmp/whole/lowest.csv" E | sort -u)"
assert_has "$tmp/whole/report.html" "lattice 3 of the 4 in lattice.npy: walker 0, β = 4, E/N = -2."
if have gnuplot; then
    for figure in energy abs_q glass_binder swap_rate overlap lattice-3; do
        assert test -s "$tmp/whole/figures/$figure.svg"
    done
fi

# A damaged array costs only its pictures.
cp -r "$tmp/whole" "$tmp/damaged"
sed -i '$d' "$tmp/damaged/lattice.csv"
PATH=/nonexistent run 0 "$MUCA_BENCH" report "$tmp/damaged"
assert_has "$err" "lattice.csv does not describe"
assert_lacks "$tmp/damaged/report.html" "in lattice.npy"

# A run that is cut resumes with another variant and without its bond file, to the same bits.
simulation "$tmp/cut" "${sample[@]}" simulation.checkpoint_every=0 --no-figures
interrupt TERM "$tmp/cut/checkpoint" 0.05 "${command[@]}"
assert_equal 1 "$status"
rm "$bonds"
run 0 simulate_into "$tmp/cut" "${sample[@]}" word=1 lanes=4 --no-figures --resume
for file in {thermo,swaps,round_trips,overlap,samples,lowest,lattice}.csv {lowest_spins,bonds,lattice}.npy; do
    assert cmp "$tmp/whole/$file" "$tmp/cut/$file"
done
assert cmp "$tmp"/{whole,cut}/series.npy

# A ladder that gains temperatures keeps its bonds, and its results until it has better ones.
longer=("$tmp/cut" "${sample[@]}" 'simulation.betas=[0.3,0.4,0.7,3,4]' --no-figures --resume)
run 2 simulate_into "${longer[@]}" 'simulation.betas=[0.3,0.4,0.7,4]'
assert_has "$err" "a ladder can change only if it gains temperatures"
run 0 simulate_into "${longer[@]}"
assert_equal "0.2 0.3 0.4 0.7 3 4" "$(thermo "$tmp/cut" beta | paste -sd' ')"
for table in thermo overlap samples; do
    assert_equal "" "$(grep -vxFf "$tmp/cut/$table.csv" "$tmp/whole/$table.csv" || true)"
done
assert_equal "$(columns "$tmp/whole/lowest.csv" first_step)" "$(columns "$tmp/cut/lowest.csv" first_step)"
assert_matches "$tmp/cut/thermo.csv" '^3,0.3+,-(2|1.9999)'
run 0 simulate_into "${longer[@]}" simulation.measurements=4000
assert_equal "1 2 2 2 2 2" "$(thermo "$tmp/cut" production_steps | awk '{ print $1 / 20000 }' | paste -sd' ')"

# So does one of format 1, which had no helpers.
cp -r tests/data/formats/simulation-1/spinglass "$tmp/first"
gunzip "$tmp/first/checkpoint.gz"
run 1 "$MUCA_BENCH" simulate "$tmp/first/config.yaml" --out "$tmp/first" --resume --no-figures
assert_has "$err" "overlap.csv lacks 1 of 1 temperatures"
assert_has "$err" "sought in only 0 of"
assert test -s "$tmp/first/samples.csv" -a ! -e "$tmp/first/overlap.csv" -a ! -e "$tmp/first/lowest.csv"
run 0 "$MUCA_BENCH" simulate "$tmp/first/config.yaml" --out "$tmp/first" --resume --no-figures \
    --set problem.temperatures=4 --set simulation.thermalisation=auto --set simulation.measurements=auto
assert_equal "0.5 0.67 0.83 1" "$(thermo "$tmp/first" beta | awk '{ print int($1 * 100 + 0.5) / 100 }' | paste -sd' ')"

# A checkpoint without overlaps and lowest energies gains them as it goes on.
cp -r tests/data/formats/glass-2 "$tmp/second"
gunzip "$tmp/second/checkpoint.gz"
choose spinglass pinned lanes=2
second=("$MUCA_BENCH" simulate "$tmp/second/config.yaml" --out "$tmp/second" --resume --no-figures "${sets[@]}")
run 0 "${second[@]}" --set simulation.measurements=300
assert_has "$err" "overlap.csv lacks 2 of 2 temperatures"
assert_has "$err" "sought in only 100 of 400 rounds"
run 0 "${second[@]}" --set simulation.measurements=400
assert_lacks "$err" "overlap.csv"
assert_equal "35 17" "$(wc -l <"$tmp/second/overlap.csv") $(wc -l <"$tmp/second/lowest.csv")"
