#!/usr/bin/env bash
# Four merged seeds halve the error of one and agree with Kaufman, by every method. The spin glass
# and the Potts model keep their own results.
source tests/support/simulate.sh

# four NAME WORKLOAD WORD...: simulate seeds 1 to 4, and merge them into $tmp/NAME.
four() {
    local seed
    for seed in 1 2 3 4; do
        run 0 simulate_into "$tmp/$1-$seed" "${@:2}" seed=$seed --no-figures
    done
    run 0 "$MUCA_BENCH" merge "$tmp/$1"-? --out "$tmp/$1" --no-figures
}

# rms EXPRESSION: of an expression in the columns of the standard input.
rms() {
    LC_ALL=C awk "{ sum += ($1)^2 } END { print sqrt(sum / NR) }"
}

# halves NAME FILE COLUMN: the merged error over the RMS of the runs', as the RMS over the rows.
halves() {
    local ratio folder index=0
    for folder in "$tmp/$1" "$tmp/$1"-?; do
        numbers "$folder/$2" "$3" >"$tmp/column-$index"
        index=$((index + 1))
    done
    # shellcheck disable=SC2016 # these are awk's
    ratio=$(paste "$tmp"/column-? | rms '2 * $1 / sqrt($2^2 + $3^2 + $4^2 + $5^2)')
    echo "$1: $3 is $ratio of one run's"
    assert_true "$ratio > 0.42 && $ratio < 0.58"
}

# kaufman NAME
kaufman() {
    local name sigmas
    for name in energy specific_heat; do
        halves "$1" thermo.csv ${name}_error
        # shellcheck disable=SC2016
        sigmas=$(paste <(numbers "$tmp/$1/thermo.csv" $name ${name}_error) \
            <(numbers "$tmp/$1/exact_thermo.csv" $name) | rms '($1 - $3) / $2')
        echo "$1: $name is $sigmas errors from Kaufman's"
        assert_true "$sigmas < 2.5"
    done
}

betas=(simulation.beta_min=0.2 simulation.beta_max=0.6 simulation.beta_points=9)
four canonical ising2d L=16 walkers=64 'simulation.betas=0.2..0.6 step 0.05'
kaufman canonical
four ladder dos-ising2d L=16 lanes=8 counts=own popcount=bytes simulation.target_error=none \
    simulation.production=2e9 "${betas[@]}"
kaufman ladder
four multicanonical muca-ising2d L=8 walkers=256 histogram=private lanes=8 depth=4 lattice=bits \
    simulation.target_error=none simulation.production=5e7 simulation.magnetisation=true "${betas[@]}"
kaufman multicanonical
halves multicanonical thermo.csv binder_error
four wang-landau wang-landau L=6 walkers=32 simulation.runs=32 simulation.target_error=none \
    simulation.final_ln_f=2e-5 "${betas[@]}"
kaufman wang-landau

four potts muca-potts2d L=6 q=10 walkers=256 simulation.target_error=none simulation.production=1e8
halves potts coexistence.csv interface_tension_error
assert_true "$(record "$tmp/potts" .results.coexistence.latent_heat.infinite) > 0.69"

glass=(spinglass dimensions=2 L=4 temperatures=3 share=1 lanes=2)
four glass "${glass[@]}" walkers=64
halves glass thermo.csv energy_error
assert_has "$tmp/glass/bonds.npy" "(256, 2, 4, 4"
assert_equal "$(seq 0 255)" "$(numbers "$tmp/glass/lowest.csv" sample)"
mean=$(numbers "$tmp/glass/samples.csv" energy | head -n 256 | awk '{ sum += $1 } END { printf "%.12f", sum / NR }')
assert_true "($mean - $(numbers "$tmp/glass/thermo.csv" energy | head -n 1))^2 < 1e-20"
total=$(numbers "$tmp/glass/overlap.csv" P width | awk '{ sum += $1 * $2 } END { print sum }')
assert_true "($total - 3)^2 < 1e-8"

# The same bonds are the same samples, unless the runs are of one sample.
run 0 simulate_into "$tmp/same-bonds" "${glass[@]}" walkers=64 seed=5 bond_seed=1 --no-figures
run 2 "$MUCA_BENCH" merge "$tmp/glass" "$tmp/same-bonds" --out "$tmp/refused"
assert_has "$err" "share their samples of the disorder"
four sample "${glass[@]}" walkers=1 bond_seed=7
assert_equal "one sample" "$(thermo "$tmp/sample" status | cut -d: -f1 | uniq)"
run 0 simulate_into "$tmp/other-sample" "${glass[@]}" walkers=1 seed=5 --no-figures
run 2 "$MUCA_BENCH" merge "$tmp/sample" "$tmp/other-sample" --out "$tmp/refused"
assert_has "$err" "their bonds differ"
run 2 "$MUCA_BENCH" merge "$tmp/glass" "$tmp/other-sample" --out "$tmp/refused"
assert_has "$err" "averages over the disorder"
