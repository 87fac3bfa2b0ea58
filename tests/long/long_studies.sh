#!/usr/bin/env bash
# The three shipped studies against exact and published values. KEEP names a folder that receives them.
# shellcheck disable=SC2016 # the $ in single quotes are for awk
source tests/support/lib.sh
runs=${KEEP:-$tmp}

study() {
    local began=$SECONDS
    run 0 "$MUCA_BENCH" simulate "configs/study-$1.yaml" --out "$runs/$1"
    echo "$1: $((SECONDS - began)) s"
}

# fitted STUDY QUANTITY TRUTH TOLERANCE
fitted() {
    local value error
    read -r value error < <(columns "$runs/$1/fits.csv" quantity chosen value error |
        awk -v name="$2" '$1 == name && $2 == 1 { print $3, $4 }')
    echo "$1: $2 is $value ± $error, against $3"
    assert_true "$value > $3 - $4 && $value < $3 + $4"
}

# kaufman L BETA...: rows of β, energy and specific heat.
kaufman() {
    local beta options=()
    for beta in "${@:2}"; do
        options+=(--beta "$beta")
    done
    "$MUCA_BENCH" exact "$1" "${options[@]}" | awk '!/^#/ { print $1, $2, $3 }'
}

# within WHAT: the standard input has deviations in units of their errors.
within() {
    local count rms most
    read -r count rms most < <(LC_ALL=C awk '{ s += $1^2; if ($1^2 > m) m = $1^2 } END { print NR, sqrt(s / NR), sqrt(m) }')
    echo "ising2d: $count $1 are $rms errors (RMS) from Kaufman's, and at most $most"
    assert_true "$count >= 10 && $rms < 1.6 && $most < 4"
}

study ising2d
fitted ising2d beta_c 0.440687 0.002
fitted ising2d nu 1 0.05
fitted ising2d gamma_over_nu 1.75 0.0525
fitted ising2d z 2.17 0.25
mapfile -t grid < <(LC_ALL=C seq 0.428 0.000005 0.442)
columns "$runs/ising2d/peaks.csv" quantity L beta beta_error value error | grep '^specific_heat' |
    while read -r _ L beta beta_error height error; do
        kaufman "$L" "${grid[@]}" | LC_ALL=C sort -g -k3 | tail -n 1 |
            LC_ALL=C awk "{ print ($beta - \$1) / $beta_error; print ($height - \$3) / $error }"
    done | within 'places and heights of peaks'
numbers "$runs/ising2d/reweighted.csv" L beta energy energy_error specific_heat specific_heat_error >"$tmp/curves"
for L in 16 24 32 48 64; do
    mapfile -t betas < <(awk -v L=$L '$1 == L { print $2 }' "$tmp/curves")
    paste <(grep "^$L " "$tmp/curves") <(kaufman $L "${betas[@]}") |
        LC_ALL=C awk '{ print ($3 - $8) / $4; print ($5 - $9) / $6 }'
done | within 'reweighted energies and specific heats'

study ising3d
fitted ising3d beta_c 0.221655 0.0005
fitted ising3d nu 0.630 0.0315
fitted ising3d gamma_over_nu 1.964 0.1

study potts2d
fitted potts2d beta_c 1.426062 0.001
fitted potts2d latent_heat 0.696049 0.0208
