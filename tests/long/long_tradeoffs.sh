#!/usr/bin/env bash
# Tables of speed against the settings that change a chain, each with its cost.
source tests/support/variants.sh

# tune WORKLOAD WORD...
tune() {
    choose "$@" pinned
    run 0 "$MUCA_BENCH" "configs/$1.yaml" "${sets[@]}" --device cpu --set budget=1s \
        --set floors=false --set coverage=false --out "$tmp/$1"
    assert_has "$out" "Speed against the problem's settings"
    table=$tmp/$1/tables/settings.csv
}

# costs NAME SETTING VALUE LOW HIGH: every row with that value has such a cost.
costs() {
    columns "$table" "$2" "$1" | LC_ALL=C awk -v value="$3" -v low="$4" -v high="$5" '
        $1 == value { rows++; bad += $2 !~ /^-?[0-9]/ || $2 < low || $2 > high }
        END { exit bad || !rows }' || fail "$1 at $2=$3 is not in $4..$5: $(<"$table")"
}

# One measurement in k sweeps cannot show less than k/2.
tune ising2d L=16 walkers=64 beta=0.2 'hits=[1,8]' tile_height=4
costs "autocorrelation time in sweeps" hits 1 0.4 3
costs "autocorrelation time in sweeps" hits 8 2.5 12

# Four bits round exp(-4) to 0.
tune potts2d L=16 walkers=8 q=3 beta=1 'bits=[4,32]'
costs "rounding of probabilities" bits 4 0.0183 0.0184
costs "rounding of probabilities" bits 32 1e-12 1.2e-10

# Samples have different bonds, so sharing numbers makes them alike, but not the same.
tune spinglass dimensions=2 L=4 temperatures=2 swap_every=1 walkers=64 'share=[1,64]'
costs "factor on the thermal variance" share 1 1 1
costs "factor on the thermal variance" share 64 2 32

tune heisenberg2d L=16 walkers=8 'precision=[double,single]'
costs "deviation from the reference" precision double 1e-17 1e-15
costs "deviation from the reference" precision single 1e-8 1e-6
