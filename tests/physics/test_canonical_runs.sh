#!/usr/bin/env bash
# Canonical runs through the command: what is withheld, the remedies, and extending a run.
source tests/support/variants.sh
source tests/support/simulate.sh
export POCL_MAX_PTHREAD_COUNT=1 # waking a second thread takes longer than these launches

# ising STATUS FOLDER WORD...
ising() {
    run "$1" simulate_into "$tmp/$2" ising2d L=8 walkers=16 --no-figures "${@:3}"
}

# assert_kaufman FOLDER: every row has the exact energy and specific heat, within its errors.
assert_kaufman() {
    local name value error exact
    for name in energy specific_heat; do
        while read -r value error exact; do
            assert_true "($value - $exact)^2 < (4 * $error)^2 && $error < 0.1"
        done < <(paste -d ' ' <(numbers "$tmp/$1/thermo.csv" $name ${name}_error) \
            <(numbers "$tmp/$1/exact_thermo.csv" $name))
    done
}

# follow_remedy: repeat the last simulation with the options that its message gave.
follow_remedy() {
    local options
    read -ra options < <(grep -m1 -oE -e '--resume( --set [a-z_.]+=[a-z0-9]+)+' "$err")
    run 0 "${command[@]}" "${options[@]}"
}

# Where no excitation is seen, the errors cover it. βN⟨m²⟩ is the hot phase's susceptibility.
ising 0 range 'simulation.betas=[0.2, 2.2, 100]'
assert_equal "ok" "$(thermo "$tmp/range" status | head -n 1)"
assert_equal "no excitation seen: errors are 95% bounds" "$(thermo "$tmp/range" status | tail -n 1)"
while read -r value error exact; do
    assert_true "$error > 0 && ($value - $exact)^2 < (4 * $error)^2"
done < <(paste -d ' ' <(numbers "$tmp/range/thermo.csv" specific_heat specific_heat_error) \
    <(numbers "$tmp/range/exact_thermo.csv" specific_heat))
read -r tau error hot m chi < <(thermo "$tmp/range" tau_energy{,_error} susceptibility_hot abs_m susceptibility)
assert_true "($tau - 0.556)^2 < (4 * $error)^2 && $error < 0.04"
assert_true "($hot - $chi - 0.2 * 64 * $m^2)^2 < 1e-20"

# The terminal does not round a tiny value to 0 ± 0: here C = 2β².
ising 0 tiny simulation.betas=1e-9
assert_matches "$out" ' (1\.9|2\.0)[0-9]*\([1-9][0-9]*\)e-18 '

# The record shows what ran.
ising 0 listed beta=0.9 'simulation.betas=[0.3]'
assert_equal "null 0.3" "$(record "$tmp/listed" '"\(.problem.beta) \(.simulation.betas[0])"')"

# A quench freezes some walkers in stripes. That row is empty, also in the figures.
quench=(ising2d L=8 walkers=16 'simulation.betas=[0.3, 5]')
run 1 simulate_into "$tmp/frozen" "${quench[@]}" simulation.start=random
assert_equal "5   the walkers are frozen" "$(thermo "$tmp/frozen" beta energy binder status | tail -n 1)"
assert_equal failed "$(record "$tmp/frozen" .status)"
assert_has "$tmp/frozen/report.html" "the walkers are frozen"
assert_has "$tmp/frozen/tables/thermo.csv" "the walkers are frozen"
assert_matches "$tmp/frozen/figures/energy.csv" '^5,,,-2$'
assert_has "$err" "Leave out simulation.start"
run 0 simulate_into "$tmp/thawed" "${quench[@]}" --no-figures
assert_kaufman thawed

# Lengths that are too short, and a cap that is too low.
ising 1 short 'simulation.betas=[0.44, 0.2]' simulation.thermalisation=10 simulation.measurements=50
assert_equal "the thermalisation is too short,ok" "$(thermo "$tmp/short" status | paste -sd ,)"
follow_remedy
assert_kaufman short
run 1 simulate_into "$tmp/capped" ising2d L=24 walkers=2 measure_every=1 'simulation.betas=[0.44]' \
    simulation.max_steps=5000 --no-figures
assert_true "$(record "$tmp/capped" .steps) <= 5000"
follow_remedy
assert_kaufman capped

# Four times the measurements cost three times the first production, and give the unbroken run.
one=('simulation.betas=[0.4]' simulation.thermalisation=200)
ising 0 longer "${one[@]}" simulation.measurements=300
before=$(thermo "$tmp/longer" energy_error)
ising 0 longer "${one[@]}" simulation.measurements=1200 --resume
assert_equal "3200 12200" "$(record "$tmp/longer" '"\(.sessions[-1].first_step) \(.steps)"')"
assert_true "$(thermo "$tmp/longer" energy_error) < 0.8 * $before"
ising 0 unbroken "${one[@]}" simulation.measurements=1200
for file in thermo.csv jackknife.csv series.csv series.npy; do
    assert cmp "$tmp"/{longer,unbroken}/$file
done
assert_equal "0.4 1200 10 ok" "$(columns "$tmp/longer/series.csv" beta measurements steps_apart status)"
assert_equal "64 1 false" "$(record "$tmp/longer" '[.results["sites", "related_walkers", "disordered"]] | join(" ")')"
read -r energy order < <(od -An -v -f -w8 -j128 "$tmp/longer/series.npy" |
    LC_ALL=C awk '{ e += $1; m += $2 } END { printf "%.12f %.12f\n", e / NR, m / NR }')
assert_true "($energy - $(thermo "$tmp/longer" energy))^2 + ($order - $(thermo "$tmp/longer" abs_m))^2 < 1e-14"

# An unchanged file is left alone, and the part of one that a kill has left is removed.
touch -t 200001010000 "$tmp"/unbroken/series.{csv,npy,npy.part-Ab3dEf} "$tmp/unbroken/mine.part-Ab3dEf"
ising 0 unbroken "${one[@]}" --resume
assert_equal "mine.part-Ab3dEf series.csv series.npy" \
    "$(find "$tmp/unbroken" -mtime +1000 -printf '%P\n' | sort | paste -sd ' ')"

# A finished run's series can be thinned or removed.
ising 0 unbroken "${one[@]}" simulation.series_mib=0.05 --resume
assert_equal "300 40" "$(columns "$tmp/unbroken/series.csv" measurements steps_apart)"
ising 0 unbroken "${one[@]}" simulation.series_mib=0 --resume
assert test ! -e "$tmp/unbroken/series.npy" -a ! -e "$tmp/unbroken/series.csv"
ising 2 longer "${one[@]}" simulation.measurements=1199 --resume
assert_has "$err" "has taken 1200 already"
ising 2 longer "${one[@]}" simulation.thermalisation=100 --resume
assert_has "$err" "has made 200 steps"

# More temperatures, in any place. Those that ran keep their rows, and then gain measurements too.
ising 0 longer "${one[@]}" 'simulation.betas=[0.3, 0.4, 0.5]' --resume
assert_has "$err" "simulation.measurements=1200, as its checkpoint recorded"
assert_equal $((3 * 12200)) "$(record "$tmp/longer" .steps)"
assert_equal "$(sed -n 2p "$tmp/unbroken/thermo.csv")" "$(sed -n 3p "$tmp/longer/thermo.csv")"
ising 0 longer "${one[@]}" 'simulation.betas=[0.3, 0.4, 0.5]' simulation.measurements=1500 --resume
assert_equal $((3 * 15200 + 2 * 200)) "$(record "$tmp/longer" .steps)"
assert_kaufman longer
ising 2 longer "${one[@]}" 'simulation.betas=[0.3, 0.5]' --resume
assert_has "$err" "beta = 0.4, which has lost its place"

# Lattices that are carried from one temperature to the next pass through all of them again.
anneal=(simulation.restart=false simulation.thermalisation=200)
ising 0 anneal "${anneal[@]}" 'simulation.betas=[0.3, 0.4]' simulation.measurements=100 \
    simulation.series_mib=100
ising 2 anneal "${anneal[@]}" 'simulation.betas=[0.3, 0.35, 0.4]' --resume
assert_has "$err" "only at the end"
ising 0 anneal "${anneal[@]}" 'simulation.betas=[0.3, 0.4, 0.5]' simulation.measurements=200 --resume
assert_equal $((3 * 2200 + 200)) "$(record "$tmp/anneal" .steps)"
assert_has "$err" "simulation.series_mib=100.0, as its checkpoint recorded"
assert_kaufman anneal

# A stop writes the series of the temperature that is under way.
simulation "$tmp/stopped" ising2d L=8 walkers=16 --no-figures "${one[@]}" simulation.measurements=1e9 \
    simulation.checkpoint_every=0.05s
interrupt TERM "$tmp/stopped/series.csv" 0.02 "${command[@]}"
assert_equal 1 "$status"
assert_equal "$((($(record "$tmp/stopped" .steps) - 200) / 10)) under way" \
    "$(columns "$tmp/stopped/series.csv" measurements status)"

# Checkpoints of format 1 keep their samples and their settings, wherever they were stopped.
earlier() {
    mkdir -p "$tmp/$2"
    [[ -e $tmp/$2/config.yaml ]] || {
        cp "tests/data/formats/canonical-1/$2"/* "$tmp/$2"
        gunzip "$tmp/$2/checkpoint.gz"
    }
    run "$1" "$MUCA_BENCH" simulate "$tmp/$2/config.yaml" --out "$tmp/$2" --device cpu --resume \
        --no-figures "${@:3}"
}
earlier 0 defaults
assert_equal "$(columns tests/data/formats/canonical-1/defaults/thermo.csv energy | cut -c1-12)" \
    "$(thermo "$tmp/defaults" energy | cut -c1-12)"
assert_equal "22000 1000 1000 ordered" \
    "$(record "$tmp/defaults" '[.steps, .simulation["thermalisation", "measurements", "start"]] | join(" ")')"
assert test -s "$tmp/defaults/jackknife.csv" -a ! -e "$tmp/defaults/series.npy"
earlier 0 defaults --set simulation.measurements=1500
assert_equal "500 ok,500 ok" "$(columns "$tmp/defaults/series.csv" measurements status | paste -sd ,)"
assert_equal $((22000 + 2 * 5000 + 1000)) "$(record "$tmp/defaults" .steps)"
assert_kaufman defaults
earlier 0 measuring
assert_equal "13060 33000" "$(record "$tmp/measuring" '"\(.sessions[1].first_step) \(.steps)"')"
assert_kaufman measuring
earlier 0 thermalising
assert_equal 40000 "$(record "$tmp/thermalising" .steps)"
assert_kaufman thermalising
earlier 0 adapting --set=knobs.{fusion=resident,lanes=16,tile_width=256,tile_height=32}
read -r energy error acceptance < <(thermo "$tmp/adapting" energy{,_error} acceptance)
assert_true "($energy + 2 * 0.155087)^2 < (4 * $error)^2 && $acceptance > 0.7"
assert_equal 2400 "$(record "$tmp/adapting" '.steps + 400 * (1 - .problem.measure_every)')"

# Their wrong rows are not printed as the equilibrium again.
earlier 1 inverting
assert_equal " the walkers are frozen" "$(thermo "$tmp/inverting" energy status)"
earlier 0 metastable
assert_has "$tmp/metastable/thermo.csv" ",ordered branch only"
